// The `CSS` namespace.

/** @param {Api} api */
(api) => {
  'use strict';

  /** Splits a condition into its words and its groups in parentheses. @param {string} text */
  function termsOf(text) {
    const terms = [''];
    let depth = 0;
    for (const token of text.match(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|./gs) ?? []) {
      depth += Number(token === '(') - Number(token === ')');
      if (depth > 0 || token.trim()) terms[terms.length - 1] += token;
      if (depth === 0 && (token === ')' || !token.trim())) terms.push('');
    }
    return terms.filter(Boolean);
  }

  /** @param {string} property @param {string} value */
  const isDeclaration = (property, value) => value.trim() !== '' && api.isValidStyle(property, value);

  /** @param {string} term @returns {boolean} */
  function holdsInParentheses(term) {
    const [, name, inner] = /^([\w-]*)\((.*)\)$/s.exec(term) ?? [];
    if (name?.toLowerCase() === 'selector') return api.serializeSelectors(inner, false) !== null;
    return name === '' && holds(inner);
  }

  /** https://drafts.csswg.org/css-conditional-3/#at-supports @param {string} condition */
  function holds(condition) {
    const [, property, value] = /^\s*([\w-]+)\s*:(.*?)(?:!\s*important\s*)?$/is.exec(condition) ?? [];
    if (property) return isDeclaration(property, value);
    const terms = termsOf(condition);
    if (terms[0]?.toLowerCase() === 'not') return terms.length === 2 && !holdsInParentheses(terms[1]);
    const operands = terms.filter((_, index) => index % 2 === 0);
    const operators = new Set(terms.filter((_, index) => index % 2 === 1).map((word) => word.toLowerCase()));
    const [operator = 'and', other] = operators;
    if (other || terms.length % 2 === 0) return false;
    if (operator === 'or') return operands.some(holdsInParentheses);
    return operator === 'and' && operands.every(holdsInParentheses);
  }

  /** @param {string} character */
  function escaped(character) {
    if (character === '\0') return '\ufffd';
    return /[!-/:-~ ]/.test(character) ? `\\${character}` : `\\${character.charCodeAt(0).toString(16)} `;
  }

  /** https://drafts.csswg.org/cssom/#serialize-an-identifier @param {string} text */
  const escapeIdentifier = (text) => `${text}`.replace(/^-$|(?<=^-?)\d|[^\w\u0080-\uffff-]/g, escaped);

  const paintWorklet = api.paintWorklet();

  class CSS {
    static get paintWorklet() {
      return paintWorklet;
    }

    /** @param {string} text A property, or with no value a condition. @param {string} [value] */
    static supports(text, value = undefined) {
      return value === undefined ? holds(`${text}`) : isDeclaration(`${text}`, `${value}`);
    }

    /** @param {string} text */
    static escape(text) {
      return escapeIdentifier(text);
    }
  }
  api.define(CSS, { isNamespace: true });

  return { CSS, escapeIdentifier };
};
