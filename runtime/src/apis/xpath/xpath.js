// https://dom.spec.whatwg.org/#xpath

/** @param {Api} api */
(api) => {
  'use strict';
  const { toBoolean, toNumber, toText } = api.xpathValues;
  const TYPES = `ANY NUMBER STRING BOOLEAN UNORDERED_NODE_ITERATOR ORDERED_NODE_ITERATOR UNORDERED_NODE_SNAPSHOT
    ORDERED_NODE_SNAPSHOT ANY_UNORDERED_NODE FIRST_ORDERED_NODE`.split(/\s+/);
  const [ITERATORS, SNAPSHOTS, SINGLES] = [4, 6, 8].map((first) => [first, first + 1]);

  class XPathResult {
    #given = 0;
    #version = api.treeVersion();

    /** @param {XPathValue} value @param {number} type */
    constructor(value, type) {
      const convert = [undefined, toNumber, toText, toBoolean][type];
      if (type > 3 && type < TYPES.length && !Array.isArray(value)) {
        throw new TypeError('The result is not a node set, and therefore cannot be converted to the desired type.');
      }
      /** @type {any} */
      this.value = convert ? convert(value) : value;
      this.resultType =
        type && type < TYPES.length ? type : ['number', 'string', 'boolean', 'object'].indexOf(typeof value) + 1;
    }

    /** @param {number[]} types @param {string} what */
    #valueAs(types, what) {
      if (!types.includes(this.resultType)) throw new TypeError(`The result type is not ${what}.`);
      return this.value;
    }

    get numberValue() {
      return this.#valueAs([1], 'a number');
    }

    get stringValue() {
      return this.#valueAs([2], 'a string');
    }

    get booleanValue() {
      return this.#valueAs([3], 'a boolean');
    }

    get singleNodeValue() {
      return this.#valueAs(SINGLES, 'a single node')[0] ?? null;
    }

    get invalidIteratorState() {
      return ITERATORS.includes(this.resultType) && this.#version !== api.treeVersion();
    }

    get snapshotLength() {
      return this.#valueAs(SNAPSHOTS, 'a snapshot').length;
    }

    iterateNext() {
      const nodes = this.#valueAs(ITERATORS, 'an iterator');
      if (this.invalidIteratorState) {
        throw new api.DOMException('The document has mutated since the result was returned.', 'InvalidStateError');
      }
      return nodes[this.#given++] ?? null;
    }

    /** @param {number} index */
    snapshotItem(index) {
      return this.#valueAs(SNAPSHOTS, 'a snapshot')[index >>> 0] ?? null;
    }
  }
  api.define(XPathResult, {
    constants: Object.fromEntries(TYPES.map((name, value) => [`${name}_TYPE`, value])),
    readonly: ['resultType'],
  });

  /** What it throws is reported, and then the prefix is unknown. @param {any} resolver @param {string} prefix */
  function resolve(resolver, prefix) {
    try {
      const found = typeof resolver === 'function' ? resolver(prefix) : resolver.lookupNamespaceURI(prefix);
      return found === null || found === undefined ? undefined : `${found}`;
    } catch (error) {
      api.reportError(error);
      return undefined;
    }
  }

  class XPathExpression {
    /** @param {string} expression @param {unknown} resolver */
    constructor(expression, resolver = null) {
      const text = `${expression}`;
      if (resolver !== null && Object(resolver) !== resolver) throw new TypeError('The resolver is not an object.');
      this.steps = api.compileXPath(text, (prefix) => {
        const namespace = resolver === null ? undefined : resolve(resolver, prefix);
        if (namespace !== undefined) return namespace;
        throw new api.DOMException(`The string '${text}' contains unresolvable namespaces.`, 'NamespaceError');
      });
    }

    /** @param {Node} node */
    evaluate(node, type = 0) {
      requireNode(node);
      if (api.is(node, 'DocumentType') || api.is(node, 'DocumentFragment')) {
        const message = `The node provided is '${node.nodeName}', which is not a valid context node type.`;
        throw new api.DOMException(message, 'NotSupportedError');
      }
      return new XPathResult(this.steps({ node, position: 1, size: 1 }), type & 0xffff);
    }
  }
  api.define(XPathExpression);

  /** @param {unknown} node */
  function requireNode(node) {
    if (!api.is(node, 'Node')) throw new TypeError("The parameter is not of type 'Node'.");
    return node;
  }

  class XPathEvaluator {
    /** @param {string} expression @param {unknown} resolver */
    createExpression(expression, resolver = null) {
      return new XPathExpression(expression, resolver);
    }

    /** @param {Node} node */
    createNSResolver(node) {
      return requireNode(node);
    }

    /** @param {string} expression @param {Node} node @param {unknown} resolver */
    evaluate(expression, node, resolver = null, type = 0) {
      return new XPathExpression(expression, requireNode(node) && resolver).evaluate(node, type);
    }
  }
  api.define(XPathEvaluator, { isConstructible: true });

  const shared = new XPathEvaluator();
  /** @param {'createExpression' | 'createNSResolver' | 'evaluate'} name */
  const ofDocument =
    (name) =>
    (/** @type {Document} */ _, /** @type {unknown[]} */ ...args) =>
      Reflect.apply(shared[name], shared, args);

  return {
    XPathEvaluator,
    XPathExpression,
    XPathResult,
    createExpression: ofDocument('createExpression'),
    createNSResolver: ofDocument('createNSResolver'),
    evaluate: ofDocument('evaluate'),
  };
};
