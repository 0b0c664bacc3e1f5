// https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface

/** @param {Api} api */
(api) => {
  'use strict';
  /** Each list, with what its listeners were last told. @type {Map<MediaQueryList, boolean>} */
  const lists = new Map();

  class MediaQueryList extends api.EventTarget {
    #media;

    /** @param {string} query */
    constructor(query) {
      super();
      const { media, matches } = api.evaluateMedia(query);
      this.#media = media;
      lists.set(this, matches);
    }

    get media() {
      return this.#media;
    }

    get matches() {
      return api.evaluateMedia(this.#media).matches;
    }

    /** @param {EventListener} listener */
    addListener(listener) {
      this.addEventListener('change', listener);
    }

    /** @param {EventListener} listener */
    removeListener(listener) {
      this.removeEventListener('change', listener);
    }
  }
  api.addHandlers(MediaQueryList, 'change');

  // Only the viewport can change an answer.
  const viewport = () => `${api.viewport().width} ${api.viewport().height} ${devicePixelRatio}`;
  let lastViewport = viewport();
  api.atMediaQueryStage(function* () {
    if (lastViewport === (lastViewport = viewport())) return;
    for (const [list, before] of lists) {
      const { media, matches } = list;
      lists.set(list, matches);
      if (matches !== before) yield [list, api.event('change', 'MediaQueryListEvent', { media, matches })];
    }
  });

  return { MediaQueryList, matchMedia: (/** @type {string} */ query) => new MediaQueryList(query) };
};
