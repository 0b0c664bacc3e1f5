// The parts of a rule that script can edit in place: its declarations and its media queries.

/** @param {Api} api */
(api) => {
  'use strict';

  /** https://drafts.csswg.org/cssom/#css-declaration-blocks */
  class Declarations {
    /** Those of an element of no tree. */
    #known = api.document.createElement('div').style;
    /** Properties that the style engine does not know, though a browser may. @type {Map<string, string>} */
    #unknown = new Map();
    style;

    /** @param {string[]} written @param {object} rule @param {() => void} changed */
    constructor(written, rule, changed) {
      const known = this.#known;
      known.cssText = written.join(';');
      for (const declaration of written) {
        const [, name, value] = /^((?:-webkit-)?[a-z][a-z-]*)\s*:\s*(.+?)\s*;?$/s.exec(declaration) ?? [];
        if (name && !(name in known)) this.#unknown.set(name, value.replace(/url\(\s*([^"'()\s]+)\s*\)/g, 'url("$1")'));
      }
      /** @type {<T>(key: string | symbol, edit: () => T) => T} */
      const watched = (key, edit) => {
        if ('keyword' in rule && rule.keyword === 'font-face') {
          api.noteLack('a change to a `@font-face` rule');
        }
        const before = this.text;
        if (key === 'cssText') this.#unknown.clear();
        const result = edit();
        if (this.text !== before) changed();
        return result;
      };
      const [unknown, text] = [this.#unknown, () => this.text];
      this.style = api.disguise(/** @type {any} */ (known), {
        get(style, key) {
          if (key === 'parentRule') return api.wrap(rule);
          if (key === 'cssText') return text();
          if (key === 'getPropertyValue') return (/** @type {string} */ name) => unknown.get(name) ?? style[key](name);
          const dashed = String(key).replace(/[A-Z]/g, '-$&').toLowerCase();
          if (unknown.has(dashed)) return unknown.get(dashed);
          if (key !== 'setProperty' && key !== 'removeProperty') return style[key];
          return (/** @type {unknown[]} */ ...args) => watched(key, () => style[key](...args));
        },
        set: (style, key, value) => watched(key, () => Reflect.set(style, key, value)),
      });
    }

    get text() {
      const unknown = Array.from(this.#unknown, ([name, value]) => `${name}: ${value};`);
      return [this.#known.cssText, ...unknown].join(' ').trim();
    }
  }

  /** @param {string} text */
  const queriesIn = (text) => (text.trim() ? api.evaluateMedia(text).media.split(', ') : []);

  /** https://drafts.csswg.org/cssom/#the-medialist-interface */
  class MediaList {
    #read;
    #write;

    /** @param {() => string} read @param {(text: string) => void} write */
    constructor(read, write) {
      this.#read = read;
      this.#write = write;
    }

    get #queries() {
      return queriesIn(this.#read());
    }

    get mediaText() {
      return this.#queries.join(', ');
    }

    set mediaText(text) {
      this.#write(queriesIn(`${text ?? ''}`).join(', '));
    }

    get length() {
      return this.#queries.length;
    }

    /** @param {number} index */
    item(index) {
      return this._item(index) ?? null;
    }

    /** @param {number} index */
    _item(index) {
      return this.#queries[index];
    }

    /** @param {string} query */
    appendMedium(query) {
      const added = queriesIn(`${query}`);
      if (added.length === 1 && !this.#queries.includes(added[0])) this.#write([...this.#queries, ...added].join(', '));
    }

    /** @param {string} query */
    deleteMedium(query) {
      const [unwanted] = queriesIn(`${query}`);
      if (!this.#queries.includes(unwanted)) throw new api.DOMException(`'${query}' is not listed.`, 'NotFoundError');
      this.#write(this.#queries.filter((other) => other !== unwanted).join(', '));
    }

    toString() {
      return this.mediaText;
    }
  }
  api.define(MediaList);

  /** @type {Api['createMediaList']} */
  const createMediaList = (read, write) => new MediaList(read, write);

  return { Declarations, MediaList, createMediaList };
};
