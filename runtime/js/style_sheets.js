// Style sheets as lists of rules. A rule keeps its text as it was written.
// https://drafts.csswg.org/cssom/#css-style-sheets

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  /** @type {Record<string, number>} */
  const TYPES = { import: 3, media: 4, 'font-face': 5, page: 6, keyframes: 7, namespace: 10, supports: 12 };
  /** @type {WeakMap<Element, {sheet: CSSStyleSheet, source: string | false}>} */
  const owned = new WeakMap();
  /** @type {Map<Node, CSSStyleSheet[]>} */
  const adopted = new Map();
  /** @type {WeakMap<CSSStyleSheet, {rules: CSSRule[], owner: Element, isOpaque?: boolean, disabled: boolean}>} */
  const states = new WeakMap();

  const textOf = (/** @type {CSSStyleSheet} */ sheet) => (sheet.disabled ? '' : states.get(sheet).rules.map((it) => it.cssText).join('\n'));
  const applyAdopted = (/** @type {Node} */ root) => api.adoptSheets(root, adopted.get(root).map(textOf));

  /** @param {CSSStyleSheet} sheet */
  function changed(sheet) {
    const { owner, isOpaque } = states.get(sheet);
    if (owner && !isOpaque) api.editSheet(owner, textOf(sheet));
    for (const [root, sheets] of adopted) if (sheets.includes(sheet)) applyAdopted(root);
  }

  class CSSRule {
    /** @param {string} text @param {CSSStyleSheet} sheet */
    constructor(text, sheet) {
      this.cssText = text;
      this.parentStyleSheet = sheet;
    }

    get type() {
      return this.cssText.startsWith('@') ? (TYPES[/^@([\w-]*)/.exec(this.cssText)[1]] ?? 0) : 1;
    }
  }
  Object.assign(CSSRule, { STYLE_RULE: 1, IMPORT_RULE: 3, MEDIA_RULE: 4, FONT_FACE_RULE: 5, KEYFRAMES_RULE: 7, SUPPORTS_RULE: 12 });

  class CSSStyleRule extends CSSRule {
    get selectorText() {
      return this.cssText.split('{')[0].trim();
    }

    /** The declarations of an element of no tree, each change to which is written back. */
    get style() {
      const { style } = api.document.createElement('div');
      style.cssText = this.cssText.slice(this.cssText.indexOf('{') + 1).replace(/}$/, '');
      let written = style.cssText;
      const saved = (/** @type {any} */ result) => {
        if (written !== (written = style.cssText)) {
          this.cssText = `${this.selectorText} { ${written} }`;
          changed(this.parentStyleSheet);
        }
        return result;
      };
      return new Proxy(/** @type {any} */ (style), {
        get: (it, key) => (typeof it[key] === 'function' ? (/** @type {unknown[]} */ ...args) => saved(it[key](...args)) : it[key]),
        set: (it, key, value) => saved(Reflect.set(it, key, value)),
      });
    }
  }

  /** @param {string} css @param {CSSStyleSheet} sheet */
  const rulesOf = (css, sheet) => api.splitRules(css).map((text) => new (text.startsWith('@') ? CSSRule : CSSStyleRule)(text, sheet));

  class CSSStyleSheet {
    constructor() {
      const rules = /** @type {CSSRule[]} */ ([]);
      states.set(this, { rules: Object.defineProperty(rules, 'item', { value: (/** @type {number} */ index) => rules[index] ?? null }), owner: null, disabled: false });
    }

    get ownerNode() {
      return states.get(this).owner;
    }

    get href() {
      return /** @type {HTMLLinkElement} */ (this.ownerNode)?.href ?? null;
    }

    get disabled() {
      return states.get(this).disabled;
    }

    set disabled(value) {
      states.get(this).disabled = Boolean(value);
      changed(this);
    }

    get cssRules() {
      if (states.get(this).isOpaque) throw new DOMException('The sheet is from another origin, or from outside the root.', 'SecurityError');
      return states.get(this).rules;
    }

    get rules() {
      return this.cssRules;
    }

    /** @param {string} text */
    insertRule(text, index = 0) {
      const rules = rulesOf(text, this);
      if (rules.length !== 1 || !/^@|{/.test(rules[0].cssText)) throw new DOMException(`Failed to parse the rule '${text}'.`, 'SyntaxError');
      this.#splice(index, 0, ...rules);
      return index;
    }

    /** @param {number} index */
    deleteRule(index) {
      this.#splice(index, 1);
    }

    /** @param {string} css */
    replaceSync(css) {
      if (this.ownerNode) throw new DOMException('Only a constructed sheet can be replaced.', 'NotAllowedError');
      this.#splice(0, this.cssRules.length, ...rulesOf(css, this));
    }

    /** @param {string} css */
    replace(css) {
      return Promise.try(() => (this.replaceSync(css), this));
    }

    /** @param {number} index @param {number} count @param {CSSRule[]} rules */
    #splice(index, count, ...rules) {
      if (!(index >= 0 && index + count <= this.cssRules.length)) throw new DOMException(`The index ${index} is out of range.`, 'IndexSizeError');
      this.cssRules.splice(index, count, ...rules);
      changed(this);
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
      owned.set(owner, { source, sheet: sheetOfText(source || '') });
      Object.assign(states.get(owned.get(owner).sheet), { owner, isOpaque: source === false });
    }
    return owned.get(owner).sheet;
  }

  /** @param {Document} root */
  const styleSheets = (root) => [...root.querySelectorAll('style, link')].map(sheet).filter(Boolean);

  /** @param {Node} root @param {Iterable<CSSStyleSheet>} [given] */
  function adoptedStyleSheets(root, given) {
    const sheets = given ? [...given] : (adopted.get(root) ?? []);
    if (!sheets.every((it) => it instanceof CSSStyleSheet)) throw new TypeError("A value is not of type 'CSSStyleSheet'.");
    adopted.set(root, sheets);
    if (given) applyAdopted(root);
    return new Proxy(sheets, { set: (it, key, value) => (Reflect.set(it, key, value), applyAdopted(root), true) });
  }

  const CSS = {
    [Symbol.toStringTag]: 'CSS',
    /** @param {string} text A property, or with no value a condition of one declaration. @param {string} [value] */
    supports(text, value) {
      const [, property = text, given = value] = (value === undefined && /^\s*\(?\s*([\w-]+)\s*:(.*?)\s*$/s.exec(`${text}`.replace(/^\s*\((.*)\)\s*$/s, '$1'))) || [];
      return given !== undefined && api.isValidStyle(property, given);
    },
    /** https://drafts.csswg.org/cssom/#serialize-an-identifier @param {string} text */
    escape(text) {
      const escaped = (/** @type {string} */ it) => (it === '\0' ? '\ufffd' : /[!-/:-~ ]/.test(it) ? `\\${it}` : `\\${it.charCodeAt(0).toString(16)} `);
      return `${text}`.replace(/^-$|(?<=^-?)\d|[^\w\u0080-\uffff-]/g, escaped);
    },
  };

  return { CSS, CSSRule, CSSStyleRule, CSSStyleSheet, adoptedStyleSheets, sheet, sheetOfText, styleSheets };
};
