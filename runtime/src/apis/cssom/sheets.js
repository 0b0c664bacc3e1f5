// Style sheets. The renderer is given a sheet's whole text again after each change.
// https://drafts.csswg.org/cssom/#css-style-sheets

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  /** @type {WeakMap<Element, {sheet: CSSStyleSheet, source: string | false}>} */
  const owned = new WeakMap();
  /** Each root's sheets, and the view of them that script has. @type {Map<Node, CSSStyleSheet[][]>} */
  const adopted = new Map();
  /** @type {WeakMap<Node, object>} */
  const lists = new WeakMap();
  /**
   * @typedef {object} State
   * @property {RuleList} rules
   * @property {Element} owner
   * @property {boolean} disabled
   * @property {string} media That of a constructed sheet. Any other's is its owner's attribute.
   * @property {{mediaText: string}} [mediaList]
   * @property {boolean} [isOpaque]
   */
  /** @type {WeakMap<CSSStyleSheet, State>} */
  const states = new WeakMap();

  /** Null stands for text that script may not read. @param {CSSStyleSheet} sheet */
  function textOf(sheet) {
    const { disabled, isOpaque, media, rules } = states.get(sheet);
    if (disabled || isOpaque) return disabled ? '' : null;
    return media ? `@media ${media} { ${rules.source} }` : rules.source;
  }

  const applyAdopted = (/** @type {Node} */ root) => api.adoptSheets(root, adopted.get(root)[0].map(textOf));

  /** @param {CSSStyleSheet} sheet */
  function changed(sheet) {
    const { owner } = states.get(sheet);
    if (owner && owned.get(owner).sheet === sheet) api.editSheet(owner, textOf(sheet));
    for (const [root, [sheets]] of adopted) if (sheets.includes(sheet)) applyAdopted(root);
  }

  /** @param {CSSStyleSheet} sheet */
  function rulesOf(sheet) {
    const { isOpaque, rules } = states.get(sheet);
    if (!isOpaque) return rules;
    throw new DOMException('The sheet is from another origin, or from outside the root.', 'SecurityError');
  }

  class CSSStyleSheet {
    /** @param {CSSStyleSheetInit} [options] */
    constructor(options) {
      const rules = new api.Rules({ sheet: this, rule: null, context: 'top', changed: () => changed(this) });
      states.set(this, { rules, owner: null, disabled: Boolean(options?.disabled), media: `${options?.media ?? ''}` });
      if (options?.baseURL !== undefined) api.noteLack("a style sheet's baseURL");
    }

    get type() {
      return 'text/css';
    }

    get ownerNode() {
      return states.get(this).owner;
    }

    get href() {
      return this.ownerNode?.localName === 'link' ? /** @type {HTMLLinkElement} */ (this.ownerNode).href : null;
    }

    get title() {
      return this.ownerNode?.getAttribute('title') || null;
    }

    /** @returns {any} */
    get media() {
      const state = states.get(this);
      const write = (/** @type {string} */ text) => {
        if (state.owner) return state.owner.setAttribute('media', text);
        state.media = text;
        return changed(this);
      };
      return (state.mediaList ??= new api.MediaQueries(() => state.owner?.getAttribute('media') ?? state.media, write));
    }

    set media(text) {
      this.media.mediaText = text;
    }

    get disabled() {
      return states.get(this).disabled;
    }

    set disabled(value) {
      states.get(this).disabled = Boolean(value);
      changed(this);
    }

    get cssRules() {
      return rulesOf(this).items;
    }

    get rules() {
      return rulesOf(this).items;
    }

    /** @param {string} text */
    insertRule(text, index = 0) {
      const isRefused = !this.ownerNode && /^\s*@import/i.test(text);
      if (isRefused) throw new DOMException('A constructed sheet cannot import.', 'SyntaxError');
      return rulesOf(this).insert(text, index);
    }

    /** @param {number} index */
    deleteRule(index) {
      rulesOf(this).delete(index);
    }

    addRule(selector = 'undefined', block = 'undefined', index = this.cssRules.length) {
      rulesOf(this).insert(`${selector} { ${block} }`, index);
      return -1;
    }

    removeRule(index = 0) {
      rulesOf(this).delete(index);
    }

    /** @param {string} css */
    replaceSync(css) {
      if (this.ownerNode) throw new DOMException('Only a constructed sheet can be replaced.', 'NotAllowedError');
      rulesOf(this).replace(`${css}`, false);
      changed(this);
    }

    /** @param {string} css */
    replace(css) {
      return Promise.try(() => (this.replaceSync(css), this));
    }
  }

  /** @param {string} css */
  function sheetOfText(css) {
    const made = new CSSStyleSheet();
    made.replaceSync(css);
    return made;
  }

  /** @param {Element} owner */
  function sheet(owner) {
    const source = api.sheetSource(owner);
    if (source === null) return null;
    if (owned.get(owner)?.source !== source) {
      const made = new CSSStyleSheet();
      rulesOf(made).replace(source || '', true);
      Object.assign(states.get(made), { owner, isOpaque: source === false });
      owned.set(owner, { source, sheet: made });
    }
    return owned.get(owner).sheet;
  }

  /** Of a `<style>`. It sets if it is given a value. @param {Element} owner @param {unknown[]} given */
  function disabled(owner, ...given) {
    const own = sheet(owner);
    if (own && given.length) own.disabled = Boolean(given[0]);
    return own?.disabled ?? false;
  }

  /** https://drafts.csswg.org/cssom/#the-stylesheetlist-interface @param {Document} root */
  function styleSheets(root) {
    const current = () => [...root.querySelectorAll('style, link')].map(sheet).filter(Boolean);
    const members = {
      get length() {
        return current().length;
      },
      item: (/** @type {number} */ index) => current()[index] ?? null,
      [Symbol.iterator]: () => current().values(),
      [Symbol.toStringTag]: 'StyleSheetList',
    };
    const holderOf = (/** @type {string | symbol} */ key) => (/^\d+$/.test(String(key)) ? current() : members);
    const traps = /** @type {ProxyHandler<object>} */ ({
      get: (_, key) => Reflect.get(holderOf(key), key),
      has: (_, key) => key in holderOf(key),
      ownKeys: () => Object.keys(current()),
      getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(holderOf(key), key),
    });
    if (!lists.has(root)) lists.set(root, new Proxy(members, traps));
    return lists.get(root);
  }

  /** @param {unknown} given */
  function adoptable(given) {
    if (!(given instanceof CSSStyleSheet)) throw new TypeError("A value is not of type 'CSSStyleSheet'.");
    if (given.ownerNode) throw new DOMException('Only a constructed sheet can be adopted.', 'NotAllowedError');
    return given;
  }

  /** @param {Node} root @param {Iterable<CSSStyleSheet>} [given] */
  function adoptedStyleSheets(root, given) {
    if (!adopted.has(root)) {
      const list = /** @type {CSSStyleSheet[]} */ ([]);
      /** @type {ProxyHandler<CSSStyleSheet[]>['set']} */
      const set = (_, key, value) => {
        Reflect.set(list, key, key === 'length' ? value : adoptable(value));
        api.adoptSheets(root, list.filter(Boolean).map(textOf));
        return true;
      };
      adopted.set(root, [list, new Proxy(list, { set })]);
    }
    const [sheets, view] = adopted.get(root);
    if (given) {
      sheets.splice(0, Infinity, ...Array.from(given, adoptable));
      applyAdopted(root);
    }
    return view;
  }

  return { CSSStyleSheet, adoptedStyleSheets, disabled, sheet, sheetOfText, styleSheets };
};
