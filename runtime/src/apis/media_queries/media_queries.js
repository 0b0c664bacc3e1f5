// https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface

/** @param {Api} api */
(api) => {
  'use strict';
  /** Each list, with what its listeners were last told. @type {Map<MediaQueryList, boolean>} */
  const lists = new Map();

  class MediaQueryList {
    /** @param {string} query */
    constructor(query) {
      const { media, matches } = api.evaluateMedia(query);
      this.media = media;
      lists.set(this, matches);
    }

    get matches() {
      return api.evaluateMedia(this.media).matches;
    }

    /** @param {EventListener} listener */
    addListener(listener) {
      api.addEventListener.call(api.wrap(this), 'change', listener);
    }

    /** @param {EventListener} listener */
    removeListener(listener) {
      api.removeEventListener.call(api.wrap(this), 'change', listener);
    }
  }
  api.define(MediaQueryList, { readonly: ['media'], handlers: ['change'] });

  // Only the viewport and the user's preferences can change an answer.
  const viewport = () =>
    `${api.viewport().width} ${api.viewport().height} ${api.pixelRatio()} ${api.changesOfPreferences()}`;
  let lastViewport = viewport();
  api.atMediaQueryStage(function* () {
    if (lastViewport === (lastViewport = viewport())) return;
    for (const [list, before] of lists) {
      const { media, matches } = list;
      lists.set(list, matches);
      if (matches !== before) yield [api.wrap(list), api.event('change', 'MediaQueryListEvent', { media, matches })];
    }
  });

  return { MediaQueryList, matchMedia: (/** @type {string} */ query) => new MediaQueryList(query) };
};
