// The screen is as large as the viewport, unless a test runner says otherwise.
// https://drafts.csswg.org/cssom-view/#the-screen-interface

/** @param {Api} api */
(api) => {
  'use strict';

  class Screen {
    availLeft = 0;
    availTop = 0;
    colorDepth = 24;
    pixelDepth = 24;

    get width() {
      return (api.emulatedScreen() ?? api.viewport()).width;
    }
    get height() {
      return (api.emulatedScreen() ?? api.viewport()).height;
    }
    get availWidth() {
      return this.width;
    }
    get availHeight() {
      return this.height;
    }
  }
  api.define(Screen, { readonly: ['availLeft', 'availTop', 'colorDepth', 'pixelDepth'] });

  /** Nothing zooms, so it is the layout viewport. https://drafts.csswg.org/cssom-view/#visualviewport */
  class VisualViewport {
    offsetLeft = 0;
    offsetTop = 0;
    scale = 1;

    get pageLeft() {
      return api.document.scrollingElement?.scrollLeft ?? 0;
    }

    get pageTop() {
      return api.document.scrollingElement?.scrollTop ?? 0;
    }

    get width() {
      return api.viewport().width;
    }

    get height() {
      return api.viewport().height;
    }
  }
  api.define(VisualViewport, {
    readonly: ['offsetLeft', 'offsetTop', 'scale'],
    handlers: ['resize', 'scroll', 'scrollend'],
  });

  const visualViewport = new VisualViewport();
  api.atVisualViewportStage(function* () {
    yield [api.wrap(visualViewport), api.event('resize')];
  });

  return { Screen, VisualViewport, screen: new Screen(), visualViewport };
};
