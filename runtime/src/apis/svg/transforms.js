// https://svgwg.org/svg2-draft/coords.html#InterfaceSVGTransform

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMMatrix } = api;
  const { addFields, cellOf, create, finite, format, holding, numbersIn } = api.svgValues;
  /** @typedef {{name: string, numbers: number[]}} Transform */

  const plain = (/** @type {DOMMatrix2DInit} */ { a, b, c, d, e, f }) => ({ a, b, c, d, e, f });
  const matrixOf = (/** @type {DOMMatrix2DInit} */ values) => create(SVGMatrix, holding(plain(values)));
  const full = (/** @type {object} */ matrix) => DOMMatrix.fromMatrix(matrix);

  class SVGMatrix {
    constructor() {
      throw new TypeError('Illegal constructor');
    }

    inverse() {
      const inverse = full(this).inverse();
      if (Number.isNaN(inverse.a)) throw new api.DOMException('The matrix is not invertible.', 'InvalidStateError');
      return matrixOf(inverse);
    }

    multiply(/** @type {DOMMatrix} */ other) {
      return matrixOf(full(this).multiply(other));
    }
    translate(/** @type {number} */ x, /** @type {number} */ y) {
      return matrixOf(full(this).translate(x, y));
    }
    scale(/** @type {number} */ factor) {
      return matrixOf(full(this).scale(factor));
    }
    scaleNonUniform(/** @type {number} */ x, /** @type {number} */ y) {
      return matrixOf(full(this).scale(x, y));
    }
    rotate(/** @type {number} */ angle) {
      return matrixOf(full(this).rotate(angle));
    }
    flipX() {
      return matrixOf(full(this).flipX());
    }
    flipY() {
      return matrixOf(full(this).flipY());
    }
    skewX(/** @type {number} */ angle) {
      return matrixOf(full(this).skewX(angle));
    }
    skewY(/** @type {number} */ angle) {
      return matrixOf(full(this).skewY(angle));
    }
  }
  addFields(SVGMatrix, 'a b c d e f', finite);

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
  /** @type {WeakMap<object, object>} */
  const matrices = new WeakMap();

  /** @param {object} transform @param {string} name @param {number[]} numbers */
  function set(transform, name, ...numbers) {
    cellOf(transform, SVGTransform).set({ name, numbers: numbers.map(finite).map(Math.fround) });
  }

  class SVGTransform {
    constructor() {
      throw new TypeError('Illegal constructor');
    }

    get type() {
      return NAMES.indexOf(cellOf(this, SVGTransform).get().name) + 1;
    }

    get angle() {
      const { name, numbers } = cellOf(this, SVGTransform).get();
      return /rotate|skew/.test(name) ? numbers[0] : 0;
    }

    get matrix() {
      const get = () => plain(evaluate(cellOf(this, SVGTransform).get()));
      if (!matrices.has(this)) matrices.set(this, create(SVGMatrix, { get, set: (values) => this.setMatrix(values) }));
      return matrices.get(this);
    }

    setMatrix(/** @type {DOMMatrix2DInit} */ matrix) {
      cellOf(this, SVGTransform).set(fromMatrix(matrix));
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
  ['unknown', ...NAMES].forEach((name, value) => {
    const constant = { [`SVG_TRANSFORM_${name.toUpperCase()}`]: value };
    for (const holder of [SVGTransform, SVGTransform.prototype]) Object.assign(holder, constant);
  });

  /** @param {DOMMatrix2DInit} [matrix] */
  const createSVGTransformFromMatrix = (matrix) => create(SVGTransform, holding(fromMatrix(matrix)));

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

  /** @type {SvgListType['addMembers']} */
  function addMembers(prototype, condense) {
    prototype.createSVGTransformFromMatrix = createSVGTransformFromMatrix;
    // Deviation: as in Chromium, the attribute keeps its text.
    prototype.consolidate = function consolidate() {
      if (!this.length) return null;
      const product = [...this].reduce((all, { matrix }) => all.multiply(matrix), new DOMMatrix());
      condense(this, createSVGTransformFromMatrix(product));
      return this[0];
    };
  }

  /** @type {SvgListType<Transform>} */
  const TRANSFORMS = {
    name: 'SVGTransformList',
    Kind: SVGTransform,
    parse,
    serialize: (transforms) => transforms.map(serialize).join(' '),
    addMembers,
  };

  return {
    SVGMatrix,
    SVGTransform,
    createSVGTransformFromMatrix,
    svgTransforms: { TRANSFORMS, matrixOf },
    createSVGMatrix: () => matrixOf(new DOMMatrix()),
    createSVGTransform: () => createSVGTransformFromMatrix(),
  };
};
