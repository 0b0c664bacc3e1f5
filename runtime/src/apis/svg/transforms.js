// https://svgwg.org/svg2-draft/coords.html#InterfaceSVGTransform

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMMatrix } = api;
  const { List, defineList } = api.svgLists;
  const { Value, addFields, constantsOf, finite, format, holding, numbersIn } = api.svgValues;
  /** @typedef {{name: string, numbers: number[]}} Transform */

  const plain = (/** @type {DOMMatrix2DInit} */ { a, b, c, d, e, f }) => ({ a, b, c, d, e, f });
  const matrixOf = (/** @type {DOMMatrix2DInit} */ values) => new SVGMatrix(holding(plain(values)));
  const full = (/** @type {object} */ matrix) => api.matrixFrom(matrix);

  class SVGMatrix extends Value {
    get #full() {
      return full(this.cell.get());
    }

    inverse() {
      const inverse = this.#full.inverse();
      if (Number.isNaN(inverse.a)) throw new api.DOMException('The matrix is not invertible.', 'InvalidStateError');
      return matrixOf(inverse);
    }

    multiply(/** @type {DOMMatrix} */ other) {
      return matrixOf(this.#full.multiply(other));
    }
    translate(/** @type {number} */ x, /** @type {number} */ y) {
      return matrixOf(this.#full.translate(x, y));
    }
    scale(/** @type {number} */ factor) {
      return matrixOf(this.#full.scale(factor));
    }
    scaleNonUniform(/** @type {number} */ x, /** @type {number} */ y) {
      return matrixOf(this.#full.scale(x, y));
    }
    rotate(/** @type {number} */ angle) {
      return matrixOf(this.#full.rotate(angle));
    }
    flipX() {
      return matrixOf(this.#full.flipX());
    }
    flipY() {
      return matrixOf(this.#full.flipY());
    }
    skewX(/** @type {number} */ angle) {
      return matrixOf(this.#full.skewX(angle));
    }
    skewY(/** @type {number} */ angle) {
      return matrixOf(this.#full.skewY(angle));
    }
  }
  addFields(SVGMatrix, 'a b c d e f', finite);
  api.define(SVGMatrix);

  /**
   * In the order of their type numbers: how many numbers each takes, and what it does to a matrix.
   * @type {Record<string, [number[], (matrix: DOMMatrix, numbers: number[]) => DOMMatrix]>}
   */
  const FUNCTIONS = {
    matrix: [[6], (_, numbers) => new DOMMatrix(numbers)],
    translate: [[1, 2], (matrix, [x, y]) => matrix.translate(x, y)],
    scale: [[1, 2], (matrix, [x, y]) => matrix.scale(x, y)],
    rotate: [[1, 3], (matrix, [angle, x = 0, y = 0]) => matrix.translate(x, y).rotate(angle).translate(-x, -y)],
    skewX: [[1], (matrix, [angle]) => matrix.skewX(angle)],
    skewY: [[1], (matrix, [angle]) => matrix.skewY(angle)],
  };
  const NAMES = Object.keys(FUNCTIONS);

  const evaluate = (/** @type {Transform} */ { name, numbers }) => FUNCTIONS[name][1](new DOMMatrix(), numbers);
  /** @param {DOMMatrix2DInit} [matrix] @returns {Transform} */
  const fromMatrix = (matrix) => ({ name: 'matrix', numbers: Object.values(plain(full(matrix))) });

  /** @param {SvgValue} transform @param {string} name @param {number[]} numbers */
  function set(transform, name, ...numbers) {
    transform.cell.set({ name, numbers: numbers.map(finite).map(Math.fround) });
  }

  class SVGTransform extends Value {
    /** @type {SVGMatrix} */
    #matrix;

    get type() {
      return NAMES.indexOf(this.cell.get().name) + 1;
    }

    get angle() {
      const { name, numbers } = this.cell.get();
      return /rotate|skew/.test(name) ? numbers[0] : 0;
    }

    get matrix() {
      const get = () => plain(evaluate(this.cell.get()));
      return (this.#matrix ??= new SVGMatrix({ get, set: (values) => this.setMatrix(values) }));
    }

    setMatrix(/** @type {DOMMatrix2DInit} */ matrix) {
      this.cell.set(fromMatrix(matrix));
    }
    setTranslate(/** @type {number} */ x, /** @type {number} */ y) {
      set(this, 'translate', x, y);
    }
    setScale(/** @type {number} */ x, /** @type {number} */ y) {
      set(this, 'scale', x, y);
    }
    setSkewX(/** @type {number} */ angle) {
      set(this, 'skewX', angle);
    }
    setSkewY(/** @type {number} */ angle) {
      set(this, 'skewY', angle);
    }

    /** @param {number} angle @param {number} x @param {number} y */
    setRotate(angle, x, y) {
      set(this, 'rotate', angle, x, y);
    }
  }
  api.define(SVGTransform, { constants: constantsOf('SVG_TRANSFORM_', NAMES.join(' ')) });

  /** @param {DOMMatrix2DInit} [matrix] */
  const createSVGTransformFromMatrix = (matrix) => new SVGTransform(holding(fromMatrix(matrix)));

  /** @param {Transform} transform */
  function serialize({ name, numbers }) {
    const [first, second = name === 'scale' ? first : 0, third] = numbers;
    if (name === 'translate' || name === 'scale') return `${name}(${format(first, second)})`;
    return `${name}(${name === 'rotate' && !second && !third ? format(first) : format(...numbers)})`;
  }

  /** One fault makes the whole list invalid. @param {string} text */
  function parse(text) {
    const CALL = /(\w+)\s*\(([\s\d.,eE+-]*)\)/g;
    const transforms = Array.from(text.matchAll(CALL), ([, name, numbers]) => ({ name, numbers: numbersIn(numbers) }));
    /** @param {Transform} transform */
    const isValid = ({ name, numbers }) => NAMES.includes(name) && FUNCTIONS[name][0].includes(numbers.length);
    return transforms.every(isValid) && /^[\s,]*$/.test(text.replace(CALL, '')) ? transforms : [];
  }

  class SVGTransformList extends List {
    /** @param {Cell} cell */
    constructor(cell) {
      super(SVGTransform, cell);
    }

    /** @param {DOMMatrix2DInit} matrix */
    createSVGTransformFromMatrix(matrix) {
      return createSVGTransformFromMatrix(matrix);
    }

    /** Deviation: as in Chromium, the attribute keeps its text. */
    consolidate() {
      if (!this.length) return null;
      const matrices = Array.from({ length: this.length }, (_, index) => evaluate(this._item(index).cell.get()));
      const product = matrices.reduce((all, matrix) => all.multiply(matrix), new DOMMatrix());
      this._condense(createSVGTransformFromMatrix(product));
      return this._item(0);
    }
  }
  defineList(SVGTransformList, 'SVGTransform');

  /** @type {SvgType<Transform[]>} */
  const TRANSFORMS = { Kind: SVGTransformList, parse, serialize: (transforms) => transforms.map(serialize).join(' ') };

  return {
    SVGMatrix,
    SVGTransform,
    createSVGTransformFromMatrix,
    svgTransforms: { TRANSFORMS, matrixOf },
    createSVGMatrix: () => matrixOf(new DOMMatrix()),
    createSVGTransform: () => createSVGTransformFromMatrix(),
  };
};
