// XPath's four types, and its library of functions.
// https://www.w3.org/TR/xpath-10/#corelib

/** @param {Api} api */
(api) => {
  'use strict';
  const { AXES, inDocumentOrder } = api.xpathAxes;
  const XML = 'http://www.w3.org/XML/1998/namespace';
  const NUMBER = /^[ \t\r\n]*-?(\d+\.?\d*|\.\d+)[ \t\r\n]*$/;

  /** @param {Node} node */
  const textOf = (node) => (api.is(node, 'Document') ? node.documentElement : node)?.textContent ?? '';

  /** Deviation: as in Chromium, a number has six digits at most, and may have an exponent. @param {number} number */
  function numberAsText(number) {
    if (!Number.isFinite(number) || number === 0) return `${number}`;
    const text = number.toPrecision(6);
    return text.includes('e') ? text : `${Number(text)}`;
  }

  /** @param {XPathValue} value @returns {string} */
  function toText(value) {
    if (Array.isArray(value)) return value.length ? textOf(value[0]) : '';
    return typeof value === 'number' ? numberAsText(value) : `${value}`;
  }

  /** @param {XPathValue} value */
  function toNumber(value) {
    if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
    return NUMBER.test(toText(value)) ? Number(toText(value)) : NaN;
  }

  /** @param {XPathValue} value */
  const toBoolean = (value) => Boolean(Array.isArray(value) ? value.length : value);

  /** @param {XPathValue} value */
  function toNodes(value) {
    if (Array.isArray(value)) return value;
    throw new api.DOMException('Type conversion failed while evaluating the expression.', 'SyntaxError');
  }

  /**
   * https://www.w3.org/TR/xpath-10/#booleans
   * @param {string} operator @param {XPathValue} left @param {XPathValue} right @returns {boolean}
   */
  function compare(operator, left, right) {
    const hasBoolean = typeof left === 'boolean' || typeof right === 'boolean';
    if (Array.isArray(left)) {
      return hasBoolean
        ? compare(operator, left.length > 0, right)
        : left.some((it) => compare(operator, textOf(it), right));
    }
    if (Array.isArray(right)) {
      return hasBoolean
        ? compare(operator, left, right.length > 0)
        : right.some((it) => compare(operator, left, textOf(it)));
    }
    if (operator === '=' || operator === '!=') {
      const hasNumber = typeof left === 'number' || typeof right === 'number';
      const convert = hasBoolean ? toBoolean : hasNumber ? toNumber : toText;
      return (convert(left) === convert(right)) === (operator === '=');
    }
    const [low, high] = (operator.startsWith('<') ? [left, right] : [right, left]).map(toNumber);
    return operator.endsWith('=') ? low <= high : low < high;
  }

  /** @param {string} text */
  const wordsOf = (text) => text.match(/[^ \t\r\n]+/g) ?? /** @type {string[]} */ ([]);

  /** @param {XPathContext} context @param {XPathValue} value */
  function id({ node }, value) {
    const root = /** @type {Document} */ (node.getRootNode());
    const scope = 'getElementById' in root ? root : node.ownerDocument;
    const names = (Array.isArray(value) ? value.map(textOf) : [toText(value)]).flatMap(wordsOf);
    return inDocumentOrder(names.map((name) => scope.getElementById(name)).filter(Boolean));
  }

  /** @param {XPathContext} context @param {XPathValue} wanted */
  function lang({ node }, wanted) {
    const lower = (/** @type {string} */ text) => text.replace(/[A-Z]/g, (it) => it.toLowerCase());
    const own = AXES.get('ancestor-or-self')(node)
      .map((it) => (api.is(it, 'Element') ? it.getAttributeNS(XML, 'lang') : null))
      .find((it) => it !== null);
    return own !== undefined && `${lower(own)}-`.startsWith(`${lower(toText(wanted))}-`);
  }

  /** @param {XPathContext} _ @param {XPathValue} text @param {XPathValue} from @param {XPathValue} [length] */
  function substring(_, text, from, length) {
    const first = Math.round(toNumber(from));
    const end = length === undefined ? Infinity : first + Math.round(toNumber(length));
    return first < end ? toText(text).slice(Math.max(first, 1) - 1, Math.max(end, 1) - 1) : '';
  }

  /** @param {string} text @param {string} from @param {string} to */
  const translate = (text, from, to) =>
    text.replace(/[^]/g, (unit) => (from.includes(unit) ? to.charAt(from.indexOf(unit)) : unit));

  /** @typedef {(context: XPathContext, ...args: XPathValue[]) => XPathValue} Steps */
  /**
   * With no argument, it takes the context's node.
   * @param {(...texts: string[]) => XPathValue} steps @returns {Steps}
   */
  const ofTexts =
    (steps) =>
    ({ node }, ...args) =>
      steps(...(args.length ? args : [[node]]).map(toText));
  /** @param {(number: number) => number} steps @returns {Steps} */
  const ofNumber =
    (steps) =>
    ({ node }, value = [node]) =>
      steps(toNumber(value));
  /** @param {(node: any) => string | null} steps @returns {Steps} */
  const ofNode =
    (steps) =>
    ({ node }, value = [node]) =>
      (toNodes(value).length && steps(toNodes(value)[0])) || '';
  /** @param {any} node */
  const localName = (node) => (api.is(node, 'ProcessingInstruction') ? node.target : node.localName);

  /** @type {Api['xpathValues']['FUNCTIONS']} */
  const FUNCTIONS = new Map([
    ['last', [0, 0, ({ size }) => size]],
    ['position', [0, 0, ({ position }) => position]],
    ['count', [1, 1, (_, nodes) => toNodes(nodes).length]],
    ['id', [1, 1, id]],
    ['local-name', [0, 1, ofNode(localName)]],
    ['namespace-uri', [0, 1, ofNode((node) => node.namespaceURI)]],
    ['name', [0, 1, ofNode((node) => (node.prefix ? `${node.prefix}:${node.localName}` : localName(node)))]],
    ['string', [0, 1, ofTexts((text) => text)]],
    ['concat', [2, Infinity, ofTexts((...texts) => texts.join(''))]],
    ['starts-with', [2, 2, ofTexts((text, part) => text.startsWith(part))]],
    ['contains', [2, 2, ofTexts((text, part) => text.includes(part))]],
    ['substring-before', [2, 2, ofTexts((text, part) => text.substring(0, text.indexOf(part)))]],
    [
      'substring-after',
      [2, 2, ofTexts((text, part) => (text.includes(part) ? text.slice(text.indexOf(part) + part.length) : ''))],
    ],
    ['substring', [2, 3, substring]],
    ['string-length', [0, 1, ofTexts((text) => text.length)]],
    ['normalize-space', [0, 1, ofTexts((text) => wordsOf(text).join(' '))]],
    ['translate', [3, 3, ofTexts(translate)]],
    ['boolean', [1, 1, (_, value) => toBoolean(value)]],
    ['not', [1, 1, (_, value) => !toBoolean(value)]],
    ['true', [0, 0, () => true]],
    ['false', [0, 0, () => false]],
    ['lang', [1, 1, lang]],
    ['number', [0, 1, ofNumber((number) => number)]],
    ['sum', [1, 1, (_, nodes) => toNodes(nodes).reduce((sum, node) => sum + toNumber([node]), 0)]],
    ['floor', [1, 1, ofNumber(Math.floor)]],
    ['ceiling', [1, 1, ofNumber(Math.ceil)]],
    ['round', [1, 1, ofNumber(Math.round)]],
  ]);

  return { xpathValues: { FUNCTIONS, compare, toBoolean, toNodes, toNumber, toText } };
};
