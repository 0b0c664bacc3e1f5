// https://drafts.csswg.org/css-font-loading/#fontface-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;

  /** @param {string} property */
  const oneOrTwo = (property) => (/** @type {string} */ value) =>
    api.isValidStyle(property, value) ||
    (/^\S+ \S+$/.test(value) && value.split(' ').every((it) => api.isValidStyle(property, it)));
  const matching = (/** @type {RegExp} */ form) => (/** @type {string} */ value) => form.test(value);
  const isOverride = matching(/^(normal|[\d.]+%)$/i);

  /**
   * Each one's name in CSS, its default, and its test.
   * @type {Record<string, [string, string, (value: string) => boolean]>}
   */
  const DESCRIPTORS = {
    ascentOverride: ['ascent-override', 'normal', isOverride],
    descentOverride: ['descent-override', 'normal', isOverride],
    display: ['font-display', 'auto', matching(/^(auto|block|swap|fallback|optional)$/i)],
    featureSettings: ['font-feature-settings', 'normal', oneOrTwo('font-feature-settings')],
    lineGapOverride: ['line-gap-override', 'normal', isOverride],
    sizeAdjust: ['size-adjust', '100%', matching(/^[\d.]+%$/)],
    stretch: ['font-stretch', 'normal', oneOrTwo('font-stretch')],
    style: ['font-style', 'normal', oneOrTwo('font-style')],
    unicodeRange: ['unicode-range', 'U+0-10FFFF', matching(/^(\s*u\+[\da-f?]+(-[\da-f]+)?\s*(,|$))+$/i)],
    variant: ['font-variant', 'normal', matching(/^(normal|small-caps)$/i)],
    weight: ['font-weight', 'normal', oneOrTwo('font-weight')],
  };
  const SOURCE = /(url|local)\(\s*(?:"(.*?)"|'(.*?)'|(.*?))\s*\)/gis;

  /** @param {string} value */
  const unparsed = (value) => new DOMException(`'${value}' could not be parsed.`, 'SyntaxError');

  class FontFace {
    /** @type {FontFaceLoadStatus} */
    status = 'unloaded';
    /** @type {Record<string, string>} */
    descriptors = {};
    isConnected = false;
    /** @type {FaceState['sets']} */
    sets = new Set();
    /** @type {string[]} */
    urls = [];
    /** @type {BufferSource} */
    #bytes;
    /** @type {unknown} */
    #installed;
    /** @type {DOMException} */
    #error;
    /**
     * It is made when it is asked for, so that a failure which nobody awaits is no unhandled rejection.
     * @type {PromiseWithResolvers<unknown>}
     */
    #loaded;
    #family;

    /** @param {string} family @param {any} source @param {unknown} [descriptors] */
    constructor(family, source, descriptors = undefined) {
      this.#family = `${family}`;
      const given = api.dictionary(descriptors);
      for (const [name, [, usual, isValid]] of Object.entries(DESCRIPTORS)) {
        const value = `${given[name] ?? usual}`.trim();
        if (!isValid(value)) this.#settle(unparsed(value));
        this.descriptors[name] = isValid(value) ? value : usual;
      }
      if (this.#error) return;
      if (ArrayBuffer.isView(source) || api.is(source, 'ArrayBuffer')) {
        // Deviation: Chromium reads the bytes at once.
        this.#take(
          api.structuredClone(/** @type {BufferSource} */ (source)),
          new DOMException('Invalid font data in ArrayBuffer.', 'SyntaxError'),
        );
        return;
      }
      const sources = Array.from(`${source}`.matchAll(SOURCE));
      if (!sources.length) this.#settle(unparsed(source));
      if (sources.length && sources.every((it) => it[1] === 'local')) api.noteLack('a font by `local()`');
      this.urls = sources.filter((it) => it[1] !== 'local').map((it) => it[2] ?? it[3] ?? it[4]);
    }

    get family() {
      return this.#family;
    }

    set family(family) {
      this.#family = `${family}`;
    }

    get loaded() {
      if (!this.#loaded) {
        this.#loaded = Promise.withResolvers();
        this.#keepPromise();
      }
      return this.#loaded.promise;
    }

    #keepPromise() {
      if (this.status === 'loaded') this.#loaded?.resolve(api.wrap(this));
      if (this.status === 'error') this.#loaded?.reject(this.#error);
    }

    /** @param {FontFaceLoadStatus} status */
    #become(status) {
      this.status = status;
      this.#keepPromise();
      this.sets.forEach((set) => set._noteStatus(this));
    }

    /** @param {DOMException} [error] */
    #settle(error) {
      this.#error = error;
      this.#become(error ? 'error' : 'loaded');
    }

    /** @param {BufferSource} bytes @param {DOMException} error */
    #take(bytes, error) {
      if (bytes && api.isFont(bytes)) this.#bytes = bytes;
      this.#settle(this.#bytes ? undefined : error);
    }

    /** @param {string[]} urls */
    #fetch([url, ...others]) {
      /** @param {Bytes} [bytes] */
      const then = (bytes) => {
        if (others.length && !(bytes && api.isFont(bytes))) return this.#fetch(others);
        return this.#take(bytes, new DOMException('A network error occurred.', 'NetworkError'));
      };
      if (url === undefined) api.queueTask('font loading', 'failure of a font', then);
      else api.fetchFont(url, then);
    }

    load() {
      if (this.status === 'unloaded') {
        this.#become('loading');
        this.#fetch(this.urls);
      }
      return this.loaded;
    }

    /** One that is not loading is left for layout to fetch, if that finds a use for it. */
    _install() {
      const source = this.status === 'unloaded' ? this.urls[0] : this.#bytes;
      if (this.isConnected || !source || source === this.#installed) return;
      this.#installed = source;
      const family = this.#family.replace(/^(["'])(.*)\1$/s, '$2');
      const all = Object.entries(this.descriptors).map(([name, value]) => `${DESCRIPTORS[name][0]}:${value}`);
      const { weight, style } = this.descriptors;
      api.addFont(source, family, weight, style, `font-family:${JSON.stringify(family)};${all.join(';')}`);
    }
  }
  for (const [name, [, , isValid]] of Object.entries(DESCRIPTORS)) {
    Object.defineProperty(FontFace.prototype, name, {
      get() {
        return this.descriptors[name];
      },
      set(value) {
        if (!isValid(`${value}`)) throw unparsed(value);
        this.descriptors[name] = `${value}`;
      },
    });
  }
  api.define(FontFace, { isConstructible: true, readonly: ['status'], promises: ['load', 'loaded'] });

  /** @type {Api['faceOfRule']} */
  function faceOfRule(block, base) {
    const pairs = api.splitRules(block).map((it) => /^([\w-]+)\s*:\s*(.*?)\s*;?$/s.exec(it) ?? ['']);
    const written = new Map(pairs.map(([, name, value]) => [name?.toLowerCase(), value]));
    if (!written.has('font-family') || !written.has('src')) return null;
    const valid = Object.entries(DESCRIPTORS).filter(
      ([, [name, , isValid]]) => written.has(name) && isValid(written.get(name)),
    );
    const descriptors = Object.fromEntries(valid.map(([member, [name]]) => [member, written.get(name)]));
    const face = new FontFace(
      written.get('font-family').replace(/^(["'])(.*)\1$/s, '$2'),
      written.get('src'),
      descriptors,
    );
    return Object.assign(face, { isConnected: true, urls: face.urls.map((it) => api.resolveURL(it, base) ?? it) });
  }

  return { FontFace, faceOfRule };
};
