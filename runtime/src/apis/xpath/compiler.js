// Parses an expression, and makes each of its parts a function of the context.
// https://www.w3.org/TR/xpath-10/#section-Expressions

/** @param {Api} api */
(api) => {
  'use strict';
  const { AXES, inDocumentOrder } = api.xpathAxes;
  const { FUNCTIONS, compare, toBoolean, toNodes, toNumber } = api.xpathValues;
  const HTML = 'http://www.w3.org/1999/xhtml';
  const NAME = '[\\p{L}\\p{Nl}_][\\p{L}\\p{M}\\p{Nl}\\p{Nd}_.-]*';
  const TOKEN = new RegExp(
    `"[^"]*"|'[^']*'|\\d+\\.?\\d*|\\.\\d+|${NAME}(:(${NAME}|\\*))?|\\.\\.|::|//|[!<>]=|[^ \\t\\r\\n]`,
    'gu',
  );
  const IS_NAME = /^[\p{L}\p{Nl}_]/u;
  /** The types of node that each test passes. @type {Map<string, number[]>} */
  const NODE_TYPES = new Map([
    ['comment', [8]],
    ['node', [1, 2, 3, 4, 7, 8, 9, 10, 11]],
    ['processing-instruction', [7]],
    ['text', [3, 4]],
  ]);

  /** @typedef {(left: XPathSteps, right: XPathSteps, operator: string) => XPathSteps} Joining */
  /** @type {Joining} */
  const comparing = (left, right, operator) => (it) => compare(operator, left(it), right(it));
  /** @param {(left: number, right: number) => number} steps @returns {Joining} */
  const arithmetic = (steps) => (left, right) => (it) => steps(toNumber(left(it)), toNumber(right(it)));

  /** From those that bind least. @type {Record<string, Joining>[]} */
  const OPERATORS = [
    { or: (left, right) => (it) => toBoolean(left(it)) || toBoolean(right(it)) },
    { and: (left, right) => (it) => toBoolean(left(it)) && toBoolean(right(it)) },
    { '=': comparing, '!=': comparing },
    { '<': comparing, '<=': comparing, '>': comparing, '>=': comparing },
    { '+': arithmetic((a, b) => a + b), '-': arithmetic((a, b) => a - b) },
    { '*': arithmetic((a, b) => a * b), div: arithmetic((a, b) => a / b), mod: arithmetic((a, b) => a % b) },
  ];

  /** @typedef {(nodes: Node[]) => Node[]} PathStep */
  /** @param {Node[]} nodes @param {XPathSteps} predicate */
  const filter = (nodes, predicate) =>
    nodes.filter((node, index) => {
      const value = predicate({ node, position: index + 1, size: nodes.length });
      return typeof value === 'number' ? value === index + 1 : toBoolean(value);
    });

  /** @param {string} axis @param {(node: Node) => boolean} test @param {XPathSteps[]} predicates @returns {PathStep} */
  function locationStep(axis, test = () => true, predicates = []) {
    const [along, isReverse] = [AXES.get(axis), /^(ancestor|preceding)/.test(axis)];
    return (nodes) => {
      const found = nodes.flatMap((node) => predicates.reduce(filter, along(node).filter(test)));
      if (nodes.length > 1) return inDocumentOrder(found);
      return isReverse ? found.reverse() : found;
    };
  }

  /**
   * https://html.spec.whatwg.org/multipage/infrastructure.html#interactions-with-xpath-and-xslt
   * @param {string} axis @param {string | null} namespace @param {string} name @returns {(node: any) => boolean}
   */
  function nameTest(axis, namespace, name) {
    const [type, lower] = [axis === 'attribute' ? 2 : 1, name.replace(/[A-Z]/g, (it) => it.toLowerCase())];
    return (node) => {
      if (node.nodeType !== type) return false;
      if (name === '*') return namespace === null || node.namespaceURI === namespace;
      const isInHTML = node.ownerDocument.contentType === 'text/html';
      if (isInHTML && (type === 1 ? node : node.ownerElement)?.namespaceURI === HTML) {
        return node.localName === lower && (node.namespaceURI === namespace || (type === 1 && namespace === null));
      }
      return node.localName === name && node.namespaceURI === namespace && !(isInHTML && type === 1 && !namespace);
    };
  }

  class Parser {
    #at = 0;

    /** @param {string} text @param {(prefix: string) => string} namespaceOf */
    constructor(text, namespaceOf) {
      this.text = text;
      this.namespaceOf = namespaceOf;
      /** @type {string[]} */
      this.tokens = text.match(TOKEN) ?? [];
    }

    #peek(ahead = 0) {
      return this.tokens[this.#at + ahead] ?? '';
    }

    #take() {
      return this.tokens[this.#at++] ?? '';
    }

    /** @param {string} token */
    #accept(token) {
      return this.#peek() === token && Boolean(++this.#at);
    }

    /** @param {unknown} condition */
    #require(condition) {
      if (!condition)
        throw new api.DOMException(`The string '${this.text}' is not a valid XPath expression.`, 'SyntaxError');
    }

    whole() {
      const steps = this.#expression();
      this.#require(this.#at === this.tokens.length);
      return steps;
    }

    /** @returns {XPathSteps} */
    #expression(level = 0) {
      if (level === OPERATORS.length) return this.#unary();
      let steps = this.#expression(level + 1);
      while (Object.hasOwn(OPERATORS[level], this.#peek())) {
        const operator = this.#take();
        steps = OPERATORS[level][operator](steps, this.#expression(level + 1), operator);
      }
      return steps;
    }

    /** @returns {XPathSteps} */
    #unary() {
      if (this.#accept('-')) {
        const operand = this.#unary();
        return (it) => -toNumber(operand(it));
      }
      const paths = [this.#path()];
      while (this.#accept('|')) paths.push(this.#path());
      return paths.length === 1 ? paths[0] : (it) => inDocumentOrder(paths.flatMap((path) => toNodes(path(it))));
    }

    /** @returns {XPathSteps} */
    #path() {
      const isAbsolute = this.#peek().startsWith('/');
      /** @type {XPathSteps} */
      const root = ({ node }) => AXES.get('ancestor-or-self')(node).slice(-1);
      const startsStep = (/** @type {string} */ token) => IS_NAME.test(token) || ['.', '..', '@', '*'].includes(token);
      if (this.#peek() === '/' && !startsStep(this.#peek(1))) return this.#take() && root;
      const start = isAbsolute ? root : this.#filtered();
      const steps = start ? [] : [this.#step()];
      while (this.#peek().startsWith('/')) {
        if (this.#take() === '//') steps.push(locationStep('descendant-or-self'));
        steps.push(this.#step());
      }
      if (!steps.length) return start;
      return (it) => steps.reduce((nodes, step) => step(nodes), start ? toNodes(start(it)) : [it.node]);
    }

    /** Undefined if a location path comes next. @returns {XPathSteps | undefined} */
    #filtered() {
      const primary = this.#primary();
      const predicates = primary ? this.#predicates() : [];
      return predicates.length ? (it) => predicates.reduce(filter, toNodes(primary(it))) : primary;
    }

    /** @returns {XPathSteps | undefined} */
    #primary() {
      const token = this.#peek();
      if (this.#accept('(')) {
        const inner = this.#expression();
        this.#require(this.#accept(')'));
        return inner;
      }
      if (/^(['"].|\.?\d)/s.test(token)) {
        const value = /^['"]/.test(this.#take()) ? token.slice(1, -1) : Number(token);
        return () => value;
      }
      // No variable can be given a value.
      if (this.#accept('$')) {
        this.#require(IS_NAME.test(this.#take()));
        return () => '';
      }
      return IS_NAME.test(token) && this.#peek(1) === '(' && !NODE_TYPES.has(token) ? this.#call() : undefined;
    }

    /** @returns {XPathSteps} */
    #call() {
      const [fewest, most, steps] = FUNCTIONS.get(this.#take()) ?? [];
      /** @type {XPathSteps[]} */
      const args = [];
      for (this.#take(); !this.#accept(')'); args.push(this.#expression())) {
        this.#require(!args.length || this.#accept(','));
      }
      this.#require(fewest <= args.length && args.length <= most);
      return (it) => steps(it, ...args.map((arg) => arg(it)));
    }

    #step() {
      if (this.#accept('.')) return locationStep('self');
      if (this.#accept('..')) return locationStep('parent');
      let axis = 'child';
      if (this.#accept('@')) axis = 'attribute';
      else if (this.#peek(1) === '::') [axis] = [this.#take(), this.#take()];
      this.#require(AXES.has(axis));
      return locationStep(axis, this.#test(axis), this.#predicates());
    }

    /** @param {string} axis @returns {(node: Node) => boolean} */
    #test(axis) {
      const token = this.#take();
      this.#require(token === '*' || IS_NAME.test(token));
      if (NODE_TYPES.has(token) && this.#accept('(')) {
        const hasTarget = token === 'processing-instruction' && /^['"]./s.test(this.#peek());
        const [target, types] = [hasTarget && this.#take().slice(1, -1).trim(), NODE_TYPES.get(token)];
        this.#require(this.#accept(')'));
        return (node) => types.includes(node.nodeType) && (!target || node.nodeName === target);
      }
      const [name, prefix] = token.split(':').reverse();
      return nameTest(axis, prefix ? this.namespaceOf(prefix) : null, name);
    }

    #predicates() {
      const predicates = [];
      while (this.#accept('[')) {
        predicates.push(this.#expression());
        this.#require(this.#accept(']'));
      }
      return predicates;
    }
  }

  /** @type {Api['compileXPath']} */
  const compileXPath = (text, namespaceOf) => new Parser(text, namespaceOf).whole();

  return { compileXPath };
};
