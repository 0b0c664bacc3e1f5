// https://drafts.csswg.org/css-font-loading/#FontFaceSet-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException, document } = api;

  /** @param {string} name */
  const plain = (name) =>
    name
      .trim()
      .replace(/^(["'])(.*)\1$/s, '$2')
      .toLowerCase();
  const ignore = () => {};

  /** @param {FaceState} face @param {string} text */
  function covers(face, text) {
    const ranges = Array.from(face.descriptors.unicodeRange.matchAll(/\+([\da-f?]+)(?:-([\da-f]+))?/gi));
    /** @param {number} point */
    const has = (point) =>
      ranges.some(
        ([, from, to = from]) =>
          point >= Number(`0x${from.replaceAll('?', '0')}`) && point <= Number(`0x${to.replaceAll('?', 'f')}`),
      );
    return Array.from(text).some((it) => has(it.codePointAt(0)));
  }

  /** How far a face is from a style and a weight. @param {FaceState} face @param {string} font */
  function distance({ descriptors }, font) {
    const [isSlanted, hasSlant] = [font, descriptors.style].map((it) => /(^|\s)(italic|oblique)\b/i.test(it));
    const weightOf = (/** @type {string} */ word) => Number(word) || (/^bold/i.test(word) ? 700 : 400);
    const wanted = weightOf(/(?:^|\s)(bold|\d+)\s/i.exec(font)?.[1] ?? '');
    const [least, most = least] = descriptors.weight.split(' ').map(weightOf);
    return (isSlanted === hasSlant ? 0 : 1000) + Math.max(least - wanted, wanted - most, 0);
  }

  class FontFaceSet {
    /** @type {Set<FaceState>} */
    #added = new Set();
    /** By the text of each rule. @type {Map<string, FaceState>} */
    #connected = new Map();
    /** @type {Set<FaceState>} */
    #loading = new Set();
    /** Those that have loaded or failed since the last event. @type {FaceState[]} */
    #ended = [];
    #isBusy = false;
    /** @type {PromiseWithResolvers<unknown>} */
    #ready;
    #isReady = false;

    get #faces() {
      const rules = (document ? api.sheetTexts() : []).flatMap(([text, base]) =>
        api
          .splitRules(text)
          .filter((it) => /^@font-face/i.test(it))
          .map((rule) => [rule, base]),
      );
      const old = this.#connected;
      this.#connected = new Map();
      for (const [rule, base] of rules) {
        const face = old.get(rule) ?? api.faceOfRule(rule.slice(rule.indexOf('{') + 1).replace(/}$/, ''), base);
        if (face?.sets.add(this)) this.#connected.set(rule, face);
      }
      return [...this.#connected.values(), ...this.#added];
    }

    /** @param {FaceState} face */
    _noteStatus(face) {
      face._install();
      if (face.status === 'loading') {
        this.#loading.add(face);
        if (this.#isReady) [this.#ready, this.#isReady] = [undefined, false];
        if (!this.#isBusy) this.#queue('`loading` event', () => this.#fire('loading'));
        this.#isBusy = true;
      } else if (this.#loading.delete(face)) {
        this.#ended.push(face);
        this.#queueEnd();
      }
    }

    /** @param {string} name @param {() => Steps} steps */
    #queue(name, steps) {
      api.queueTask('font loading', name, steps);
    }

    /** @param {string} type @param {FaceState[]} faces @returns {Generator<Step>} */
    *#fire(type, faces = []) {
      yield [api.wrap(this), api.event(type, 'FontFaceSetLoadEvent', { fontfaces: faces.map(api.wrap) })];
    }

    #queueEnd() {
      this.#queue('end of font loading', () => this.#end());
    }

    /** https://drafts.csswg.org/css-font-loading/#switch-the-fontfaceset-to-loaded @returns {Steps} */
    *#end() {
      if (this.#ready) this.#loadThoseInUse();
      if (this.#loading.size) return;
      const [ended, wasBusy] = [this.#ended.splice(0), this.#isBusy];
      const failed = ended.filter((it) => it.status === 'error');
      this.#isBusy = false;
      if (wasBusy)
        for (const step of this.#fire(
          'loadingdone',
          ended.filter((it) => it.status === 'loaded'),
        ))
          yield step;
      if (failed.length) for (const step of this.#fire('loadingerror', failed)) yield step;
      if (this.#loading.size || (document && document.readyState !== 'complete')) return;
      this.#isReady = Boolean(this.#ready);
      this.#ready?.resolve(api.wrap(this));
    }

    /** A browser does this as it lays out. */
    #loadThoseInUse() {
      const unloaded = document ? this.#faces.filter((it) => it.status === 'unloaded') : [];
      const used = new Set(unloaded.length ? api.familiesInUse().split(',').map(plain) : []);
      for (const face of unloaded) if (used.has(plain(face.family))) promiseThen(face.load(), ignore, ignore);
    }

    /**
     * https://drafts.csswg.org/css-font-loading/#find-the-matching-font-faces
     * @param {string} font @param {string} text
     */
    #matching(font, text) {
      const families = api.familiesIn(font);
      if (!families) throw new DOMException(`Could not resolve '${font}' as a font.`, 'SyntaxError');
      const faces = this.#faces;
      return families.split(',').flatMap((family) => {
        const named = faces.filter((it) => plain(it.family) === plain(family));
        const least = Math.min(...named.map((it) => distance(it, font)));
        return named.filter((it) => distance(it, font) === least && covers(it, text));
      });
    }

    get ready() {
      this.#loadThoseInUse();
      if (this.#ready) return this.#ready.promise;
      this.#ready = Promise.withResolvers();
      if (document && document.readyState !== 'complete') {
        api.addEventListener.call(document.defaultView, 'load', () => this.#queueEnd(), { once: true });
      } else if (!this.#isBusy) {
        this.#isReady = true;
        this.#ready.resolve(api.wrap(this));
      }
      return this.#ready.promise;
    }

    get status() {
      return this.#isBusy ? 'loading' : 'loaded';
    }

    get size() {
      return this.#faces.length;
    }

    /** @param {FaceState} face */
    add(face) {
      if (face.isConnected) return this;
      this.#added.add(face);
      face.sets.add(this);
      this._noteStatus(face);
      return this;
    }

    /** @param {FaceState} face */
    has(face) {
      return this.#faces.includes(face);
    }

    /** @param {FaceState} face */
    delete(face) {
      if (!this.#added.delete(face)) return false;
      face.sets.delete(this);
      if (face.status === 'loaded') api.noteLack('the removal of a font that has loaded');
      if (this.#loading.delete(face)) this.#queueEnd();
      return true;
    }

    clear() {
      this.#added.forEach((face) => this.delete(face));
    }

    /** @param {string} font */
    check(font, text = ' ') {
      return this.#matching(`${font}`, `${text}`).every((it) => it.status === 'loaded');
    }

    /** @param {string} font */
    load(font, text = ' ') {
      const faces = this.#matching(`${font}`, `${text}`);
      return new Promise((resolve, reject) => {
        let left = faces.length;
        const finish = () => left-- <= 1 && resolve(faces.map(api.wrap));
        if (!left) finish();
        faces.forEach((face) => promiseThen(face.load(), finish, reject));
      });
    }

    values() {
      return this.#faces.map(api.wrap).values();
    }

    keys() {
      return this.values();
    }

    entries() {
      return this.#faces.map((it) => [api.wrap(it), api.wrap(it)]).values();
    }

    /** @param {Function} callback @param {unknown} [self] */
    forEach(callback, self = undefined) {
      for (const face of this.#faces.map(api.wrap)) callback.call(self, face, face, api.wrap(this));
    }
  }
  api.define(FontFaceSet, {
    handlers: ['loading', 'loadingdone', 'loadingerror'],
    iterator: 'values',
    promises: ['load', 'ready'],
    takes: { FontFace: ['add', 'delete', 'has'], Function: ['forEach'] },
  });

  const own = new FontFaceSet();

  return { FontFaceSet, fonts: () => own };
};
