// Style sheets. Once script edits or adopts one, the renderer has a copy of its rules, which follows each change.
// https://drafts.csswg.org/cssom/#css-style-sheets

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  /** @type {WeakMap<Element, {sheet: CSSStyleSheet, source: string | false}>} */
  const owned = new WeakMap();
  /** Each root's sheets, and the view of them that script has. Both hold wrappers. @type {WeakMap<Node, object[][]>} */
  const adopted = new WeakMap();
  /** @type {WeakMap<Node, StyleSheetList>} */
  const lists = new WeakMap();

  const sourcesOf = (/** @type {RuleList['items']} */ rules) => rules.map((rule) => rule._source);

  /** @param {Node} root */
  function applyAdopted(root) {
    const sheets = adopted.get(root)[0].filter(Boolean);
    api.adoptSheets(
      root,
      sheets.map((sheet) => api.unwrap(sheet, 'CSSStyleSheet')._text),
    );
  }

  class StyleSheet {
    /** @type {Element} */
    owner = null;
    /** The `@import` rule that has brought it. @type {{parentStyleSheet: any, media: any}} */
    ownerRule = null;
    /** @type {string} */
    href = null;
    isDisabled = false;
    /** That of a constructed sheet. Any other's is its owner's. */
    ownMedia = '';
    /** @type {{mediaText: string}} */
    #mediaList;

    /** Called when it has been disabled or enabled, or given other media. */
    _changeSettings() {}

    get type() {
      return 'text/css';
    }

    /** @returns {Element} */
    get ownerNode() {
      const { owner } = this;
      return owner && Object.is(sheet(owner), this) ? owner : null;
    }

    get parentStyleSheet() {
      return this.ownerRule?.parentStyleSheet ?? null;
    }

    get title() {
      return (this.owner?.getRootNode() === api.document && this.owner.getAttribute('title')) || null;
    }

    /** @returns {any} */
    get media() {
      const read = () => this.owner?.getAttribute('media') ?? this.ownMedia;
      const write = (/** @type {string} */ text) => {
        if (this.owner) return this.owner.setAttribute('media', text);
        this.ownMedia = text;
        return this._changeSettings();
      };
      return (this.#mediaList ??= this.ownerRule?.media ?? api.createMediaList(read, write));
    }

    set media(text) {
      this.media.mediaText = text;
    }

    get disabled() {
      return this.isDisabled;
    }

    set disabled(value) {
      this.isDisabled = Boolean(value);
      this._changeSettings();
    }
  }
  api.define(StyleSheet, { readonly: ['href'] });

  class CSSStyleSheet extends StyleSheet {
    #isOpaque = false;
    #rules = api.createRuleList({
      sheet: () => this,
      rule: null,
      context: 'top',
      changed: (index, count, rules) => this.#splice(index, count, rules),
    });
    /** @type {object | undefined} */
    #text;

    /** @param {CSSStyleSheetInit} [options] */
    constructor(options = undefined) {
      super();
      this.isDisabled = Boolean(options?.disabled);
      this.ownMedia = `${options?.media ?? ''}`;
      if (options?.baseURL !== undefined) api.noteLack("a style sheet's baseURL");
    }

    /** @param {string | false} source False if script may not read it. @param {Partial<StyleSheet>} fields */
    static _loaded(source, fields) {
      const made = new CSSStyleSheet();
      made.#rules._replace(source || '', true);
      made.#isOpaque = source === false;
      return Object.assign(made, fields);
    }

    get _isConstructed() {
      return !this.owner && !this.ownerRule;
    }

    get _text() {
      if (!this.#text) {
        this.#text = api.createSheetText();
        api.setSheetMedia(this.#text, this.isDisabled ? null : this.ownMedia);
        api.spliceSheet(this.#text, 0, 0, sourcesOf(this.#rules.items));
      }
      return this.#text;
    }

    /** @type {RuleOwner['changed']} */
    #splice(index, count, rules) {
      if (this.#text) api.spliceSheet(this.#text, index, count, sourcesOf(rules));
      this.#tellOwner();
    }

    _changeSettings() {
      if (this.#text) api.setSheetMedia(this.#text, this.isDisabled ? null : this.ownMedia);
      this.#tellOwner();
    }

    #tellOwner() {
      const { owner } = this;
      if (this.ownerRule) api.noteLack('a change to an imported style sheet');
      if (owner && owned.get(owner).sheet === this)
        api.editSheet(owner, this.#isOpaque && !this.isDisabled ? null : this._text);
    }

    get cssRules() {
      if (!this.#isOpaque) return this.#rules;
      throw new DOMException('The sheet is from another origin, or from outside the root.', 'SecurityError');
    }

    get rules() {
      return this.cssRules;
    }

    /** @param {string} text */
    insertRule(text, index = 0) {
      const isRefused = this._isConstructed && /^\s*@import/i.test(text);
      if (isRefused) throw new DOMException('A constructed sheet cannot import.', 'SyntaxError');
      return this.cssRules._insert(text, index);
    }

    /** @param {number} index */
    deleteRule(index) {
      this.cssRules._delete(index);
    }

    addRule(selector = 'undefined', block = 'undefined', index = this.cssRules.length) {
      this.cssRules._insert(`${selector} { ${block} }`, index);
      return -1;
    }

    removeRule(index = 0) {
      this.cssRules._delete(index);
    }

    /** @param {string} css */
    replaceSync(css) {
      if (!this._isConstructed) throw new DOMException('Only a constructed sheet can be replaced.', 'NotAllowedError');
      const count = this.#rules.length;
      this.#rules._replace(`${css}`, false);
      this.#splice(0, count, this.#rules.items);
    }

    /** @param {string} css */
    replace(css) {
      return Promise.try(() => (this.replaceSync(css), api.wrap(this)));
    }
  }
  api.define(CSSStyleSheet, { isConstructible: true, readonly: ['ownerRule'], promises: ['replace'] });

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
      const href = api.is(owner, 'HTMLLinkElement') ? owner.href : null;
      owned.set(owner, { source, sheet: CSSStyleSheet._loaded(source, { owner, href }) });
    }
    return owned.get(owner).sheet;
  }

  /** @type {Api['importedSheet']} */
  function importedSheet(ownerRule) {
    const href = api.resolveURL(ownerRule.href, ownerRule.parentStyleSheet?.href ?? undefined);
    const source = api.importSource(`${href}`);
    return source === null ? null : CSSStyleSheet._loaded(source, { ownerRule, href });
  }

  /** Of a `<style>`. It sets if it is given a value. @param {Element} owner @param {unknown[]} given */
  function disabled(owner, ...given) {
    const own = sheet(owner);
    if (own && given.length) own.disabled = Boolean(given[0]);
    return own?.disabled ?? false;
  }

  /** https://drafts.csswg.org/cssom/#the-stylesheetlist-interface */
  class StyleSheetList {
    #root;

    /** @param {Document} root */
    constructor(root) {
      this.#root = root;
    }

    get #sheets() {
      return [...this.#root.querySelectorAll('style, link')].map(sheet).filter(Boolean);
    }

    get length() {
      return this.#sheets.length;
    }

    /** @param {number} index */
    item(index) {
      return this._item(index >>> 0) ?? null;
    }

    /** @param {number} index */
    _item(index) {
      return this.#sheets[index];
    }
  }
  api.define(StyleSheetList);

  /** @param {Document} root */
  function styleSheets(root) {
    if (!lists.has(root)) lists.set(root, new StyleSheetList(root));
    return lists.get(root);
  }

  /** @param {object} given */
  function adoptable(given) {
    const state = api.unwrap(given, 'CSSStyleSheet');
    if (!state) throw new TypeError("A value is not of type 'CSSStyleSheet'.");
    // Another realm's is an instance of that realm's class.
    if (state instanceof CSSStyleSheet && state._isConstructed) return given;
    throw new DOMException('Only a sheet that was constructed for this document can be adopted.', 'NotAllowedError');
  }

  /** @param {Node} root @param {Iterable<object>} [given] */
  function adoptedStyleSheets(root, given) {
    if (!adopted.has(root)) {
      const list = /** @type {object[]} */ ([]);
      /** @type {ProxyHandler<object[]>['set']} */
      const set = (_, key, value) => {
        Reflect.set(list, key, key === 'length' ? value : adoptable(value));
        applyAdopted(root);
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

  return {
    CSSStyleSheet,
    StyleSheet,
    StyleSheetList,
    adoptedStyleSheets,
    disabled,
    importedSheet,
    sheet,
    sheetOfText,
    styleSheets,
  };
};
