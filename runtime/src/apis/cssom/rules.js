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
    MARGIN_RULE: 9,
    NAMESPACE_RULE: 10,
    COUNTER_STYLE_RULE: 11,
    SUPPORTS_RULE: 12,
    FONT_FEATURE_VALUES_RULE: 14,
  };
  /** All up to the first brace that is in no string or comment. */
  const PRELUDE = /^(?:[^{"'\\/]+|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\*.*?\*\/|\/)*/s;
  const isRule = (/** @type {string} */ item) => !item.startsWith('--') && item[PRELUDE.exec(item)[0].length] === '{';

  class CSSRule {
    /** @type {RuleDeclarations} */
    #declarations;
    /** @type {CSSRuleList} */
    #rules;
    /** The one that it is in. @type {CSSRuleList} */
    list;

    /** @param {RuleOwner} owner @param {{keyword: string, prelude: string, block?: string, written: string}} parts */
    constructor(owner, { keyword, prelude, block, written }) {
      /** Null once the rule has been removed. */
      this.owner = owner;
      this.context = owner.context;
      this.keyword = keyword;
      this.prelude = prelude;
      this.block = block;
      /** Undefined once the rule has been edited. */
      this.written = written;
    }

    /** @returns {string} */
    get cssText() {
      // The queries are parsed only when they are asked for, since that starts the style engine.
      if (this instanceof CSSMediaRule) this.prelude = this.conditionText;
      return this.#serialize((child) => child.cssText);
    }

    /** The standard has it do nothing. */
    set cssText(_text) {}

    get parentRule() {
      return this.owner?.rule ?? null;
    }

    get parentStyleSheet() {
      return this.owner?.sheet() ?? null;
    }

    get type() {
      const { keyword, context } = this;
      if (this instanceof CSSNestedDeclarations) return 0;
      const name = keyword.replace('-webkit-', '') || (context === 'keyframes' ? 'keyframe' : 'style');
      return /** @type {Record<string, number>} */ (TYPES)[`${name.toUpperCase().replaceAll('-', '_')}_RULE`] ?? 0;
    }

    _changed() {
      this.written = undefined;
      this.owner?.changed(this.list.items.indexOf(this), 1, [this]);
    }

    /** @param {string} prelude Null if script gave an invalid one, which is ignored. */
    _setPrelude(prelude) {
      if (prelude === null) return;
      this.prelude = prelude;
      this._changed();
    }

    #parseBlock() {
      const items = api.splitRules(this.block);
      const hasDeclarations = !this.keyword || 'style' in this;
      const firstRule = !hasDeclarations ? 0 : items.findIndex(isRule);
      const leading = items.splice(0, firstRule < 0 ? Infinity : firstRule);
      const { keyword } = this;
      this.#declarations = hasDeclarations ? new api.Declarations(leading, this, () => this._changed()) : undefined;
      this.#rules = new CSSRuleList({
        sheet: () => this.parentStyleSheet,
        rule: this,
        context: keyword.endsWith('keyframes') ? 'keyframes' : keyword ? this.context : 'nested',
        changed: () => this._changed(),
      });
      this.#rules._fill(items);
    }

    get _declarations() {
      if (!this.#rules) this.#parseBlock();
      return this.#declarations;
    }

    get _rules() {
      if (!this.#rules) this.#parseBlock();
      return this.#rules;
    }

    /** https://drafts.csswg.org/cssom/#serialize-a-css-rule @param {(rule: CSSRule) => string} textOf */
    #serialize(textOf) {
      const { keyword, prelude } = this;
      const rule = /** @type {unknown} */ (this);
      if (rule instanceof CSSNestedDeclarations) return this._declarations.text;
      if (this.block === undefined) return `@${keyword} ${prelude};`;
      const hasRules = rule instanceof CSSGroupingRule || rule instanceof CSSKeyframesRule;
      if (keyword && !hasRules && !('style' in this)) return this.written.replace(/\s+/g, ' ');
      const head = keyword === 'media' ? `@media ${prelude}` : `${keyword && `@${keyword}`} ${prelude}`.trim();
      const [declarations, children] = [this._declarations?.text, this._rules.items.map(textOf)];
      if ('style' in this && !children.length) return declarations ? `${head} { ${declarations} }` : `${head} { }`;
      const lines = [declarations, ...children].filter(Boolean).map((line) => `\n  ${line}`);
      return `${head} {${rule instanceof CSSKeyframesRule ? ' ' : ''}${lines.join('')}\n}`;
    }

    /** For the renderer. @returns {string} */
    get _source() {
      return this.written ?? this.#serialize((child) => child._source);
    }
  }
  /** An at-rule's, by its name in CSS. @param {CSSRule} rule @param {string} name */
  const descriptorOf = (rule, name) =>
    api
      .splitRules(rule.block)
      .map((it) => /^([\w-]+)\s*:\s*(.*?)\s*;?$/s.exec(it))
      .findLast((it) => it?.[1] === name)?.[2];
  api.define(CSSRule, { constants: TYPES });

  class CSSGroupingRule extends CSSRule {
    get cssRules() {
      return this._rules;
    }

    /** @param {string} text */
    insertRule(text, index = 0) {
      return this._rules._insert(text, index);
    }

    /** @param {number} index */
    deleteRule(index) {
      this._rules._delete(index);
    }
  }

  /** @param {string} text @param {RuleOwner['context']} context */
  function selectorsOf(text, context) {
    const selectors = api.serializeSelectors(text, context === 'nested');
    return context === 'nested' && selectors && !selectors.includes('&') ? `& ${selectors}` : selectors;
  }

  class CSSStyleRule extends CSSGroupingRule {
    get selectorText() {
      return this.prelude;
    }

    set selectorText(text) {
      this._setPrelude(selectorsOf(`${text}`, this.context));
    }
  }

  class CSSNestedDeclarations extends CSSRule {}
  class CSSFontFaceRule extends CSSRule {}

  class CSSPageRule extends CSSGroupingRule {
    get selectorText() {
      return this.prelude;
    }

    set selectorText(text) {
      this._setPrelude(pageSelectorOf(`${text}`));
    }
  }

  /** Null if it is invalid. @param {string} text */
  function pageSelectorOf(text) {
    const [, name, sides] = /^\s*([\w-]*)((?::(?:left|right|first|blank))*)\s*$/i.exec(text) ?? [];
    return name === undefined ? null : name + sides.toLowerCase();
  }

  class CSSConditionRule extends CSSGroupingRule {
    /** @returns {string} */
    get conditionText() {
      return this instanceof CSSMediaRule ? this.media.mediaText : this.prelude;
    }
  }

  class CSSSupportsRule extends CSSConditionRule {}

  class CSSContainerRule extends CSSConditionRule {
    get containerName() {
      return /^(?!not\b)[\w-]+(?=\s|$)/i.exec(this.prelude)?.[0] ?? '';
    }

    get containerQuery() {
      return this.prelude.slice(this.containerName.length).trim();
    }
  }

  class CSSLayerBlockRule extends CSSGroupingRule {
    get name() {
      return this.prelude;
    }
  }

  class CSSLayerStatementRule extends CSSRule {
    get nameList() {
      return Object.freeze(this.prelude.split(/\s*,\s*/));
    }
  }

  class CSSScopeRule extends CSSGroupingRule {
    get start() {
      return /^\((.*?)\)(\s*to\s*\(|$)/s.exec(this.prelude)?.[1] ?? null;
    }

    get end() {
      return /\bto\s*\((.*)\)$/s.exec(this.prelude)?.[1] ?? null;
    }
  }

  class CSSStartingStyleRule extends CSSGroupingRule {}

  class CSSPropertyRule extends CSSRule {
    get name() {
      return this.prelude;
    }

    get syntax() {
      return descriptorOf(this, 'syntax')?.slice(1, -1) ?? '';
    }

    get inherits() {
      return descriptorOf(this, 'inherits') === 'true';
    }

    get initialValue() {
      return descriptorOf(this, 'initial-value') ?? null;
    }
  }

  class CSSCounterStyleRule extends CSSRule {
    get name() {
      return this.prelude;
    }
  }
  for (const name of 'additiveSymbols fallback negative pad prefix range speakAs suffix symbols system'.split(' ')) {
    Object.defineProperty(CSSCounterStyleRule.prototype, name, {
      get() {
        return descriptorOf(this, name.replace(/[A-Z]/, '-$&').toLowerCase()) ?? '';
      },
      set(_value) {
        api.noteLack('a change to a `@counter-style` rule');
      },
    });
  }

  class CSSMediaRule extends CSSConditionRule {
    /** @type {{mediaText: string}} */
    #media;

    /** @returns {any} */
    get media() {
      return (this.#media ??= api.createMediaList(
        () => this.prelude,
        (text) => this._setPrelude(text),
      ));
    }

    set media(text) {
      this.media.mediaText = text;
    }
  }

  const IMPORT_URL = /^(?:url\(\s*)?(?:"(.*?)"|'(.*?)'|([^\s)]*))(?:\s*\))?/is;

  const IMPORT_CONDITIONS = /^\s*(layer\b(?:\((.*?)\))?)?\s*(?:supports\(((?:[^()]|\([^()]*\))*)\))?\s*(.*)$/is;

  class CSSImportRule extends CSSRule {
    /** @type {{mediaText: string}} */
    #media;
    /** @type {object} */
    #sheet;

    get #conditions() {
      return IMPORT_CONDITIONS.exec(this.prelude.replace(IMPORT_URL, ''));
    }

    get href() {
      return IMPORT_URL.exec(this.prelude).slice(1).join('');
    }

    get layerName() {
      return this.#conditions[1] ? (this.#conditions[2] ?? '') : null;
    }

    get supportsText() {
      return this.#conditions[3] ?? null;
    }

    /** @returns {any} */
    get media() {
      const rest = () => this.prelude.slice(0, this.prelude.length - this.#conditions[4].length).trim();
      return (this.#media ??= api.createMediaList(
        () => this.#conditions[4],
        (text) => this._setPrelude(`${rest()} ${text}`.trim()),
      ));
    }

    set media(text) {
      this.media.mediaText = text;
    }

    /** @returns {object} */
    get styleSheet() {
      return (this.#sheet ??= api.importedSheet(this));
    }
  }

  const NAMESPACE = /^(?:([^\s"'(]+)\s+)?(.*)$/s;

  class CSSNamespaceRule extends CSSRule {
    get prefix() {
      return NAMESPACE.exec(this.prelude)[1] ?? '';
    }

    get namespaceURI() {
      return IMPORT_URL.exec(NAMESPACE.exec(this.prelude)[2]).slice(1).join('');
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
      return this.prelude;
    }

    set keyText(text) {
      if (keysOf(`${text}`) === null) throw new DOMException(`The key '${text}' is invalid.`, 'SyntaxError');
      this._setPrelude(keysOf(`${text}`));
    }
  }

  for (const { prototype } of [CSSStyleRule, CSSNestedDeclarations, CSSKeyframeRule, CSSFontFaceRule, CSSPageRule]) {
    Object.defineProperty(prototype, 'style', {
      get() {
        return this._declarations.style;
      },
      set(text) {
        this.style.cssText = text;
      },
    });
  }

  class CSSKeyframesRule extends CSSRule {
    get name() {
      return this.prelude.replace(/^(["'])(.*)\1$/s, '$2');
    }

    set name(name) {
      const isReserved = /^(default|inherit|initial|none|revert(-layer)?|unset)$/i.test(name);
      this._setPrelude(isReserved ? `"${name}"` : api.escapeIdentifier(name));
    }

    get cssRules() {
      return this._rules;
    }

    get length() {
      return this.cssRules.length;
    }

    /** @param {number} index */
    _item(index) {
      return this._rules.items[index];
    }

    /** An invalid one is ignored. @param {string} text */
    appendRule(text) {
      this._rules._fill(api.splitRules(`${text}`).slice(0, 1));
      this._changed();
    }

    /** @param {string} keys */
    findRule(keys) {
      return this._rules.items.findLast((rule) => rule.prelude === keysOf(`${keys}`)) ?? null;
    }

    /** @param {string} keys */
    deleteRule(keys) {
      if (this.findRule(keys)) this._rules._delete(this._rules.items.indexOf(this.findRule(keys)));
    }
  }

  /** Each after the one that it extends. */
  const KINDS = {
    CSSGroupingRule,
    CSSConditionRule,
    CSSContainerRule,
    CSSCounterStyleRule,
    CSSFontFaceRule,
    CSSImportRule,
    CSSKeyframeRule,
    CSSKeyframesRule,
    CSSLayerBlockRule,
    CSSLayerStatementRule,
    CSSMediaRule,
    CSSNamespaceRule,
    CSSNestedDeclarations,
    CSSPageRule,
    CSSPropertyRule,
    CSSScopeRule,
    CSSStartingStyleRule,
    CSSStyleRule,
    CSSSupportsRule,
  };
  Object.values(KINDS).forEach((Kind) => api.define(/** @type {typeof CSSRule} */ (Kind)));

  /** The at-rules that a browser keeps, by their keywords. @type {Map<string, typeof CSSRule>} */
  const AT_RULES = new Map(
    Object.entries({
      'font-face': CSSFontFaceRule,
      import: CSSImportRule,
      media: CSSMediaRule,
      supports: CSSSupportsRule,
      keyframes: CSSKeyframesRule,
      '-webkit-keyframes': CSSKeyframesRule,
      container: CSSContainerRule,
      layer: CSSLayerBlockRule,
      scope: CSSScopeRule,
      'starting-style': CSSStartingStyleRule,
      'counter-style': CSSCounterStyleRule,
      'font-feature-values': CSSRule,
      'font-palette-values': CSSRule,
      function: CSSRule,
      namespace: CSSNamespaceRule,
      page: CSSPageRule,
      'position-try': CSSRule,
      property: CSSPropertyRule,
      'view-transition': CSSRule,
    }),
  );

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
      return new (isKeyframe ? CSSKeyframeRule : CSSStyleRule)(owner, { keyword: '', prelude, block, written });
    }
    const keyword = name.toLowerCase();
    const isStatement = block === undefined;
    const Kind = isStatement && keyword === 'layer' ? CSSLayerStatementRule : AT_RULES.get(keyword);
    if (!Kind || (keyword !== 'layer' && isStatement !== ['import', 'namespace'].includes(keyword))) return null;
    const asUrl = (/** @type {string[]} */ ...found) => `url("${found.slice(1, 4).join('')}")`;
    const [, prefix, address] = NAMESPACE.exec(rest);
    /** @type {Record<string, () => string>} */
    const rewrites = {
      import: () => rest.replace(IMPORT_URL, asUrl),
      namespace: () => `${prefix ?? ''} ${address.replace(IMPORT_URL, asUrl)}`.trim(),
      page: () => pageSelectorOf(rest),
    };
    const prelude = Object.hasOwn(rewrites, keyword) ? rewrites[keyword]() : rest;
    return prelude === null ? null : new Kind(owner, { keyword, prelude, block, written });
  }

  /** The order in which rules must stand. @param {CSSRule} rule */
  const rankOf = ({ keyword }) => (keyword === 'import' ? 0 : keyword === 'namespace' ? 1 : 2);

  /** https://drafts.csswg.org/cssom/#the-cssrulelist-interface */
  class CSSRuleList {
    /** @type {CSSRule[]} */
    items = [];
    #owner;

    /** @param {RuleOwner} owner */
    constructor(owner) {
      this.#owner = owner;
    }

    get length() {
      return this.items.length;
    }

    /** @param {number} index */
    item(index) {
      return this.items[index >>> 0] ?? null;
    }

    /** @param {number} index */
    _item(index) {
      return this.items[index];
    }

    /** Appends the valid rules, and each run of declarations among nested ones. @param {string[]} items */
    _fill(items) {
      const owner = this.#owner;
      const isDeclaration = (/** @type {string} */ item) => owner.context === 'nested' && !isRule(item);
      for (let start = 0, end = 1; start < items.length; start = end++) {
        while (isDeclaration(items[start]) && end < items.length && isDeclaration(items[end])) end++;
        const block = `${items.slice(start, end).join(';')};`;
        const parts = { keyword: '', prelude: '', block, written: block };
        const rule = isDeclaration(items[start])
          ? /\w/.test(block) && new CSSNestedDeclarations(owner, parts)
          : parseRule(items[start], owner);
        if (rule) this.items.push(Object.assign(rule, { list: this }));
      }
    }

    /** https://drafts.csswg.org/cssom/#insert-a-css-rule @param {string} text @param {number} given */
    _insert(text, given) {
      const index = this.#checked(given, this.items.length);
      const [first, extra] = api.splitRules(`${text}`);
      const rule = first === undefined || extra !== undefined ? null : parseRule(first, this.#owner);
      if (!rule) throw new DOMException(`Failed to parse the rule '${text}'.`, 'SyntaxError');
      const rank = rankOf(rule);
      const [before, after] = rank < 2 ? [this.items.slice(0, index), this.items[index]] : [[], this.items[index]];
      const isLayers = (/** @type {CSSRule} */ it) => it instanceof CSSLayerStatementRule;
      const isLate = (rank < 2 && this.#owner.rule) || before.some((it) => rankOf(it) > rank && !isLayers(it));
      if (isLate || (after && rankOf(after) < rank && !isLayers(rule))) {
        throw new DOMException('Imports, and then namespaces, must come before other rules.', 'HierarchyRequestError');
      }
      this.#checkNamespace(rule);
      this.items.splice(index, 0, Object.assign(rule, { list: this }));
      this.#owner.changed(index, 0, [rule]);
      return index;
    }

    /** @param {number} given */
    _delete(given) {
      const index = this.#checked(given, this.items.length - 1);
      this.#checkNamespace(this.items[index]);
      this.items.splice(index, 1)[0].owner = null;
      this.#owner.changed(index, 1, []);
    }

    /** @param {string} css @param {boolean} keepsImports */
    _replace(css, keepsImports) {
      for (const rule of this.items.splice(0)) rule.owner = null;
      this._fill(api.splitRules(css).filter((item) => keepsImports || !/^@import/i.test(item)));
    }

    /** @param {CSSRule} rule */
    #checkNamespace(rule) {
      if (rule instanceof CSSNamespaceRule && this.items.some((it) => rankOf(it) === 2)) {
        throw new DOMException('The namespaces cannot change once there are other rules.', 'InvalidStateError');
      }
    }

    /** @param {number} given @param {number} last */
    #checked(given, last) {
      if (given >>> 0 > last) throw new DOMException(`The index ${given} is out of range.`, 'IndexSizeError');
      return given >>> 0;
    }
  }
  api.define(CSSRuleList);

  /** @type {Api['createRuleList']} */
  const createRuleList = (owner) => new CSSRuleList(owner);

  return { ...KINDS, CSSRule, CSSRuleList, createRuleList };
};
