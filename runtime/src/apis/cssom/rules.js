// Rules, and lists of them. A rule's block is parsed when script first looks into it.
// https://drafts.csswg.org/cssom/#css-rules

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  const TYPES = {
    STYLE_RULE: 1,
    CHARSET_RULE: 2,
    IMPORT_RULE: 3,
    MEDIA_RULE: 4,
    FONT_FACE_RULE: 5,
    PAGE_RULE: 6,
    KEYFRAMES_RULE: 7,
    KEYFRAME_RULE: 8,
    NAMESPACE_RULE: 10,
    COUNTER_STYLE_RULE: 11,
    SUPPORTS_RULE: 12,
  };
  /** All up to the first brace that is in no string or comment. */
  const PRELUDE = /^(?:[^{"'\\/]+|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\*.*?\*\/|\/)*/s;
  const isRule = (/** @type {string} */ item) => !item.startsWith('--') && item[PRELUDE.exec(item)[0].length] === '{';

  /** What stands behind a rule. */
  class State {
    /** @type {RuleDeclarations} */
    #declarations;
    /** @type {Rules} */
    #rules;
    /** @type {{mediaText: string}} */
    media;

    /**
     * @param {CSSRule} rule @param {RuleOwner} owner
     * @param {{keyword: string, prelude: string, block?: string, written: string}} parts
     */
    constructor(rule, owner, { keyword, prelude, block, written }) {
      this.rule = rule;
      /** Null once the rule has been removed. */
      this.owner = owner;
      this.context = owner.context;
      this.keyword = keyword;
      this.prelude = prelude;
      this.block = block;
      /** Undefined once the rule has been edited. */
      this.written = written;
    }

    changed() {
      this.written = undefined;
      this.owner?.changed();
    }

    /** @param {string} prelude Null if script gave an invalid one, which is ignored. */
    setPrelude(prelude) {
      if (prelude === null) return;
      this.prelude = prelude;
      this.changed();
    }

    #parseBlock() {
      const items = api.splitRules(this.block);
      const firstRule = this.keyword ? 0 : items.findIndex(isRule);
      const leading = items.splice(0, firstRule < 0 ? Infinity : firstRule);
      const { rule, keyword } = this;
      this.#declarations = keyword ? undefined : new api.Declarations(leading, rule, () => this.changed());
      this.#rules = new Rules({
        get sheet() {
          return rule.parentStyleSheet;
        },
        rule,
        context: keyword.endsWith('keyframes') ? 'keyframes' : keyword ? this.context : 'nested',
        changed: () => this.changed(),
      });
      this.#rules.fill(items);
    }

    get declarations() {
      if (!this.#rules) this.#parseBlock();
      return this.#declarations;
    }

    get rules() {
      if (!this.#rules) this.#parseBlock();
      return this.#rules;
    }

    /** https://drafts.csswg.org/cssom/#serialize-a-css-rule @param {(rule: CSSRule) => string} textOf */
    serialize(textOf) {
      const { rule, keyword, prelude } = this;
      if (rule instanceof CSSNestedDeclarations) return this.declarations.text;
      if (rule instanceof CSSImportRule) return `@import ${prelude};`;
      if (keyword && !(rule instanceof CSSGroupingRule || rule instanceof CSSKeyframesRule)) return this.written;
      const head = keyword ? `@${keyword} ${prelude}`.trim() : prelude;
      const [declarations, children] = [this.declarations?.text, this.rules.items.map(textOf)];
      if (!keyword && !children.length) return declarations ? `${head} { ${declarations} }` : `${head} { }`;
      const lines = [declarations, ...children].filter(Boolean).map((line) => `\n  ${line}`);
      return `${head} {${rule instanceof CSSKeyframesRule ? ' ' : ''}${lines.join('')}\n}`;
    }
  }

  /** @type {WeakMap<object, State>} */
  const states = new WeakMap();
  /** @param {CSSRule} rule @returns {string} */
  const sourceOf = (rule) => states.get(rule).written ?? states.get(rule).serialize(sourceOf);

  class CSSRule {
    constructor() {
      throw new TypeError('Illegal constructor');
    }

    /** @returns {string} */
    get cssText() {
      return states.get(this).serialize((child) => child.cssText);
    }

    /** The standard has it do nothing. */
    set cssText(_text) {}

    get parentRule() {
      return states.get(this).owner?.rule ?? null;
    }

    get parentStyleSheet() {
      return states.get(this).owner?.sheet ?? null;
    }

    get type() {
      const { keyword, context } = states.get(this);
      if (this instanceof CSSNestedDeclarations) return 0;
      const name = keyword.replace('-webkit-', '') || (context === 'keyframes' ? 'keyframe' : 'style');
      return /** @type {Record<string, number>} */ (TYPES)[`${name.toUpperCase().replace('-', '_')}_RULE`] ?? 0;
    }
  }
  for (const holder of [CSSRule, CSSRule.prototype]) Object.assign(holder, TYPES);

  class CSSGroupingRule extends CSSRule {
    get cssRules() {
      return states.get(this).rules.items;
    }

    /** @param {string} text */
    insertRule(text, index = 0) {
      return states.get(this).rules.insert(text, index);
    }

    /** @param {number} index */
    deleteRule(index) {
      states.get(this).rules.delete(index);
    }
  }

  /** @param {string} text @param {RuleOwner['context']} context */
  function selectorsOf(text, context) {
    const selectors = api.serializeSelectors(text, context === 'nested');
    return context === 'nested' && selectors && !selectors.includes('&') ? `& ${selectors}` : selectors;
  }

  class CSSStyleRule extends CSSGroupingRule {
    get selectorText() {
      return states.get(this).prelude;
    }

    set selectorText(text) {
      states.get(this).setPrelude(selectorsOf(`${text}`, states.get(this).context));
    }
  }

  class CSSNestedDeclarations extends CSSRule {}
  class CSSFontFaceRule extends CSSRule {}

  class CSSSupportsRule extends CSSGroupingRule {
    get conditionText() {
      return states.get(this).prelude;
    }
  }

  class CSSMediaRule extends CSSGroupingRule {
    get conditionText() {
      return this.media.mediaText;
    }

    /** @returns {any} */
    get media() {
      const state = states.get(this);
      return (state.media ??= new api.MediaQueries(
        () => state.prelude,
        (text) => state.setPrelude(text),
      ));
    }

    set media(text) {
      this.media.mediaText = text;
    }

    /** The queries are parsed only when they are asked for, since that starts the style engine. */
    get cssText() {
      states.get(this).prelude = this.conditionText;
      return super.cssText;
    }

    set cssText(text) {
      super.cssText = text;
    }
  }

  const IMPORT_URL = /^(?:url\(\s*)?(?:"(.*?)"|'(.*?)'|([^\s)]*))(?:\s*\))?/is;

  class CSSImportRule extends CSSRule {
    get href() {
      return IMPORT_URL.exec(states.get(this).prelude).slice(1).join('');
    }
  }

  /** Null if it is invalid. @param {string} text */
  function keysOf(text) {
    const keys = text.split(',').map((key) =>
      key
        .trim()
        .toLowerCase()
        .replace(/^from$/, '0%')
        .replace(/^to$/, '100%'),
    );
    const percentages = keys.map((key) => Number(/([\d.]+)%$/.exec(key)?.[1]));
    if (!percentages.every((percentage) => percentage >= 0 && percentage <= 100)) return null;
    return keys.map((key, index) => key.replace(/[\d.]+%$/, `${percentages[index]}%`)).join(', ');
  }

  class CSSKeyframeRule extends CSSRule {
    get keyText() {
      return states.get(this).prelude;
    }

    set keyText(text) {
      if (keysOf(`${text}`) === null) throw new DOMException(`The key '${text}' is invalid.`, 'SyntaxError');
      states.get(this).setPrelude(keysOf(`${text}`));
    }
  }

  for (const { prototype } of [CSSStyleRule, CSSNestedDeclarations, CSSKeyframeRule]) {
    Object.defineProperty(prototype, 'style', {
      get() {
        return states.get(this).declarations.style;
      },
      set(text) {
        this.style.cssText = text;
      },
      enumerable: true,
      configurable: true,
    });
  }

  class CSSKeyframesRule extends CSSRule {
    get name() {
      return states.get(this).prelude;
    }

    set name(name) {
      states.get(this).setPrelude(api.CSS.escape(name));
    }

    /** @returns {CSSKeyframeRule[]} */
    get cssRules() {
      return states.get(this).rules.items;
    }

    get length() {
      return this.cssRules.length;
    }

    /** An invalid one is ignored. @param {string} text */
    appendRule(text) {
      states.get(this).rules.fill(api.splitRules(`${text}`).slice(0, 1));
      states.get(this).changed();
    }

    /** @param {string} keys */
    findRule(keys) {
      return this.cssRules.findLast((rule) => rule.keyText === keysOf(`${keys}`)) ?? null;
    }

    /** @param {string} keys */
    deleteRule(keys) {
      if (this.findRule(keys)) states.get(this).rules.delete(this.cssRules.indexOf(this.findRule(keys)));
    }
  }

  /** The at-rules that a browser keeps, by their keywords. @type {Map<string, Function>} */
  const AT_RULES = new Map(
    Object.entries({
      'font-face': CSSFontFaceRule,
      import: CSSImportRule,
      media: CSSMediaRule,
      supports: CSSSupportsRule,
      keyframes: CSSKeyframesRule,
      '-webkit-keyframes': CSSKeyframesRule,
      container: CSSGroupingRule,
      layer: CSSGroupingRule,
      scope: CSSGroupingRule,
      'starting-style': CSSGroupingRule,
      'counter-style': CSSRule,
      'font-feature-values': CSSRule,
      'font-palette-values': CSSRule,
      function: CSSRule,
      namespace: CSSRule,
      page: CSSRule,
      'position-try': CSSRule,
      property: CSSRule,
      'view-transition': CSSRule,
    }),
  );

  /** @param {Function} Kind @param {RuleOwner} owner @param {ConstructorParameters<typeof State>[2]} parts */
  function createRule(Kind, owner, parts) {
    const rule = Object.create(Kind.prototype);
    states.set(rule, new State(rule, owner, parts));
    return /** @type {CSSRule} */ (rule);
  }

  /** Null if it is invalid. @param {string} text @param {RuleOwner} owner */
  function parseRule(text, owner) {
    const [head] = PRELUDE.exec(text);
    const block = text[head.length] === '{' ? text.slice(head.length + 1).replace(/}$/, '') : undefined;
    // A rule that the end of its text closes would swallow the next one.
    const written = block === undefined ? text.replace(/;?\s*$/, ';') : `${head}{${block}}`;
    const [, name, rest] = /^@([\w-]*)\s*(.*?)\s*;?\s*$/s.exec(head) ?? [];
    if (name === undefined) {
      const isKeyframe = owner.context === 'keyframes';
      const prelude = isKeyframe ? keysOf(head) : selectorsOf(head.replace(/^<!--/, ''), owner.context);
      if (prelude === null || block === undefined) return null;
      return createRule(isKeyframe ? CSSKeyframeRule : CSSStyleRule, owner, { keyword: '', prelude, block, written });
    }
    const keyword = name.toLowerCase();
    const isStatement = block === undefined;
    const Kind = isStatement && keyword === 'layer' ? CSSRule : AT_RULES.get(keyword);
    if (!Kind || (keyword !== 'layer' && isStatement !== ['import', 'namespace'].includes(keyword))) return null;
    const asUrl = (/** @type {string[]} */ ...found) => `url("${found.slice(1, 4).join('')}")`;
    const prelude = keyword === 'import' ? rest.replace(IMPORT_URL, asUrl) : rest;
    return createRule(Kind, owner, { keyword, prelude, block, written });
  }

  /** https://drafts.csswg.org/cssom/#the-cssrulelist-interface */
  class Rules {
    /** @type {any[]} */
    items = Object.defineProperty([], 'item', { value: (/** @type {number} */ index) => this.items[index] ?? null });
    #owner;

    /** @param {RuleOwner} owner */
    constructor(owner) {
      this.#owner = owner;
    }

    get source() {
      return this.items.map(sourceOf).join('\n');
    }

    /** Appends the valid rules, and each run of declarations among nested ones. @param {string[]} items */
    fill(items) {
      const owner = this.#owner;
      const isDeclaration = (/** @type {string} */ item) => owner.context === 'nested' && !isRule(item);
      for (let start = 0, end = 1; start < items.length; start = end++) {
        while (isDeclaration(items[start]) && end < items.length && isDeclaration(items[end])) end++;
        const block = `${items.slice(start, end).join(';')};`;
        const parts = { keyword: '', prelude: '', block, written: block };
        const rule = isDeclaration(items[start])
          ? /\w/.test(block) && createRule(CSSNestedDeclarations, owner, parts)
          : parseRule(items[start], owner);
        if (rule) this.items.push(rule);
      }
    }

    /** https://drafts.csswg.org/cssom/#insert-a-css-rule @param {string} text @param {number} given */
    insert(text, given) {
      const index = this.#checked(given, this.items.length);
      const [first, extra] = api.splitRules(`${text}`);
      const rule = first === undefined || extra !== undefined ? null : parseRule(first, this.#owner);
      if (!rule) throw new DOMException(`Failed to parse the rule '${text}'.`, 'SyntaxError');
      const mayLead = (/** @type {CSSRule} */ other) => states.get(other).block === undefined;
      const isMisplaced =
        rule instanceof CSSImportRule
          ? this.#owner.rule || !this.items.slice(0, index).every(mayLead)
          : !mayLead(rule) && this.items[index] instanceof CSSImportRule;
      if (isMisplaced) throw new DOMException('Imports must come before other rules.', 'HierarchyRequestError');
      this.items.splice(index, 0, rule);
      this.#owner.changed();
      return index;
    }

    /** @param {number} given */
    delete(given) {
      const [rule] = this.items.splice(this.#checked(given, this.items.length - 1), 1);
      states.get(rule).owner = null;
      this.#owner.changed();
    }

    /** @param {string} css @param {boolean} keepsImports */
    replace(css, keepsImports) {
      for (const rule of this.items.splice(0)) states.get(rule).owner = null;
      this.fill(api.splitRules(css).filter((item) => keepsImports || !/^@import/i.test(item)));
    }

    /** @param {number} given @param {number} last */
    #checked(given, last) {
      if (given >>> 0 > last) throw new DOMException(`The index ${given} is out of range.`, 'IndexSizeError');
      return given >>> 0;
    }
  }

  return {
    CSSFontFaceRule,
    CSSGroupingRule,
    CSSImportRule,
    CSSKeyframeRule,
    CSSKeyframesRule,
    CSSMediaRule,
    CSSRule,
    CSSStyleRule,
    CSSSupportsRule,
    Rules,
  };
};
