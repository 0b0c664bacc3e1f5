// The screen is as large as the viewport.
// https://drafts.csswg.org/cssom-view/#the-screen-interface

/** @param {Api} api */
(api) => {
  'use strict';

  class Screen {
    colorDepth = 24;
    pixelDepth = 24;

    get width() {
      return api.viewport().width;
    }
    get height() {
      return api.viewport().height;
    }
    get availWidth() {
      return this.width;
    }
    get availHeight() {
      return this.height;
    }
  }
  api.define(Screen, { readonly: ['colorDepth', 'pixelDepth'] });

  return { screen: new Screen() };
};
