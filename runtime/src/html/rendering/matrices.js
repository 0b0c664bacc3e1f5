// https://drafts.fxtf.org/geometry/#DOMMatrix

/** @param {Api} api */
(api) => {
  'use strict';
  /** Where the six values of a 2D matrix stand among the sixteen. */
  const PLANE = { a: 0, b: 1, c: 4, d: 5, e: 12, f: 13 };
  const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const CELLS = IDENTITY.map((_, index) => `m${(index >> 2) + 1}${(index & 3) + 1}`);
  const SIDE = [0, 1, 2, 3];
  const radians = (/** @type {number} */ degrees) => (degrees * Math.PI) / 180;

  /** @param {number[]} six */
  const fromPlane = ([a, b, c, d, e, f]) => [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e, f, 0, 1];
  /** @param {number[]} all */
  const toPlane = (all) => Object.values(PLANE).map((index) => all[index]);
  const isFlat = (/** @type {number[]} */ all) => fromPlane(toPlane(all)).every((it, index) => it === all[index]);

  /** @param {number[]} left @param {number[]} right A matrix, or one column. */
  function product(left, right) {
    return right.map((_, at) => SIDE.reduce((sum, k) => sum + left[k * 4 + (at & 3)] * right[(at & 12) + k], 0));
  }

  /** @param {any} [init] */
  function valuesOf(init) {
    const all = IDENTITY.slice();
    for (const [name, index] of Object.entries(PLANE)) all[index] = init?.[name] ?? all[index];
    return all.map((value, index) => Number(init?.[CELLS[index]] ?? value));
  }

  /** @param {string | Iterable<number>} init */
  function parse(init) {
    const given = typeof init === 'string' ? api.parseTransform(init || 'none') : [...init].map(Number);
    if (!given) throw new api.DOMException(`Failed to parse '${init}'.`, 'SyntaxError');
    if (given.length !== 6 && given.length !== 16) throw new TypeError('A matrix has 6 or 16 elements.');
    return given.length === 6 ? fromPlane(given) : given;
  }

  /** @param {number[]} all */
  const translate = (all, x = 0, y = 0, z = 0) => product(all, [...IDENTITY.slice(0, 12), +x, +y, +z, 1]);

  /** @param {number[]} all */
  function scale(all, x = 1, y = x, z = 1, left = 0, top = 0, front = 0) {
    const scaled = product(translate(all, left, top, front), [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1]);
    return translate(scaled, -left, -top, -front);
  }

  /** https://drafts.csswg.org/css-transforms-2/#Rotate3dDefined @param {number[]} all */
  function rotateAxisAngle(all, across = 0, down = 0, out = 0, angle = 0) {
    const length = Math.hypot(across, down, out);
    if (!length || angle === 0) return all;
    const [x, y, z] = [across / length, down / length, out / length];
    const exact = (/** @type {number} */ value) => (angle % 90 ? value : Math.round(value));
    const [cos, sin] = [exact(Math.cos(radians(angle))), exact(Math.sin(radians(angle)))];
    const diagonal = (/** @type {number} */ part) => part * part + cos * (1 - part * part);
    const rest = 1 - cos;
    return product(all, [
      diagonal(x),
      x * y * rest + z * sin,
      x * z * rest - y * sin,
      0,
      x * y * rest - z * sin,
      diagonal(y),
      y * z * rest + x * sin,
      0,
      x * z * rest + y * sin,
      y * z * rest - x * sin,
      diagonal(z),
      0,
      0,
      0,
      0,
      1,
    ]);
  }

  /** By cofactors. A matrix with no inverse gives NaN throughout. @param {number[]} all */
  function inverse(all) {
    /** @param {number} column @param {number} row */
    function cofactor(column, row) {
      const [a, b, c, d, e, f, g, h, i] = all.filter((_, at) => at >> 2 !== column && (at & 3) !== row);
      return (a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)) * ((column + row) % 2 ? -1 : 1);
    }
    const determinant = SIDE.reduce((sum, row) => sum + all[row] * cofactor(0, row), 0) || NaN;
    return all.map((_, at) => cofactor(at & 3, at >> 2) / determinant + 0);
  }

  /** What each makes of a matrix. @type {Record<string, (all: number[], ...args: any[]) => number[]>} */
  const OPERATIONS = {
    inverse,
    rotateAxisAngle,
    scale,
    translate,
    multiply: (all, other) => product(all, valuesOf(other)),
    scale3d: (all, factor = 1, ...origin) => scale(all, factor, factor, factor, ...origin),
    skewX: (all, angle = 0) => product(all, fromPlane([1, 0, Math.tan(radians(angle)), 1, 0, 0])),
    skewY: (all, angle = 0) => product(all, fromPlane([1, Math.tan(radians(angle)), 0, 1, 0, 0])),
    rotateFromVector: (all, x = 0, y = 0) => rotateAxisAngle(all, 0, 0, 1, (Math.atan2(y, x) * 180) / Math.PI),
    rotate(all, first, second, third) {
      const [x, y, z] = second === undefined && third === undefined ? [0, 0, first] : [first, second, third];
      return rotateAxisAngle(rotateAxisAngle(rotateAxisAngle(all, 0, 0, 1, z), 0, 1, 0, y), 1, 0, 0, x);
    },
  };

  class DOMMatrixReadOnly {
    /** @param {string | Iterable<number>} [init] */
    constructor(init = IDENTITY) {
      /** All sixteen, column by column. */
      this.numbers = parse(init);
    }

    static fromMatrix(/** @type {DOMMatrixInit} */ init = undefined) {
      return new this(valuesOf(init));
    }
    static fromFloat32Array(/** @type {Float32Array} */ array) {
      return new this(array);
    }
    static fromFloat64Array(/** @type {Float64Array} */ array) {
      return new this(array);
    }

    get is2D() {
      return isFlat(this.numbers);
    }
    get isIdentity() {
      return IDENTITY.every((value, index) => value === this.numbers[index]);
    }

    flipX() {
      return new DOMMatrix(scale(this.numbers, -1, 1));
    }
    flipY() {
      return new DOMMatrix(scale(this.numbers, 1, -1));
    }
    scaleNonUniform(x = 1, y = 1) {
      return new DOMMatrix(scale(this.numbers, x, y));
    }
    toFloat32Array() {
      return new Float32Array(this.numbers);
    }
    toFloat64Array() {
      return new Float64Array(this.numbers);
    }

    /** @param {DOMPointInit} [point] */
    transformPoint(point = undefined) {
      const { x = 0, y = 0, z = 0, w = 1 } = point ?? {};
      return new api.DOMPoint(...product(this.numbers, [+x, +y, +z, +w]));
    }

    toString() {
      const all = this.numbers;
      return this.is2D ? `matrix(${toPlane(all).join(', ')})` : `matrix3d(${all.join(', ')})`;
    }

    toJSON() {
      const names = [...Object.keys(INDICES), 'is2D', 'isIdentity'];
      return Object.fromEntries(names.map((name) => [name, Reflect.get(this, name)]));
    }
  }

  class DOMMatrix extends DOMMatrixReadOnly {
    static fromMatrix(/** @type {DOMMatrixInit} */ init = undefined) {
      return super.fromMatrix(init);
    }
    static fromFloat32Array(/** @type {Float32Array} */ array) {
      return new this(array);
    }
    static fromFloat64Array(/** @type {Float64Array} */ array) {
      return new this(array);
    }

    /** @param {DOMMatrixInit} [other] */
    preMultiplySelf(other = undefined) {
      this.numbers = product(valuesOf(other), this.numbers);
      return this;
    }

    /** @param {string} transforms */
    setMatrixValue(transforms) {
      this.numbers = parse(`${transforms}`);
      return this;
    }
  }

  const INDICES = { ...PLANE, ...Object.fromEntries(CELLS.map((cell, index) => [cell, index])) };
  for (const [name, index] of Object.entries(INDICES)) {
    /** @type {PropertyDescriptor & ThisType<DOMMatrix>} */
    const { get, set } = {
      get() {
        return this.numbers[index];
      },
      set(value) {
        this.numbers[index] = Number(value);
      },
    };
    Object.defineProperty(DOMMatrixReadOnly.prototype, name, { get });
    Object.defineProperty(DOMMatrix.prototype, name, { get, set });
  }

  for (const [name, operate] of Object.entries(OPERATIONS)) {
    /** @type {Record<string, (this: DOMMatrix, ...args: unknown[]) => DOMMatrix>} */
    const { onCopy, inPlace } = {
      onCopy(...args) {
        return new DOMMatrix(operate(this.numbers, ...args));
      },
      inPlace(...args) {
        this.numbers = operate(this.numbers, ...args);
        return this;
      },
    };
    Object.defineProperty(DOMMatrixReadOnly.prototype, name, { value: onCopy });
    Object.defineProperty(DOMMatrix.prototype, `${name === 'inverse' ? 'invert' : name}Self`, { value: inPlace });
  }

  api.define(DOMMatrixReadOnly, { isConstructible: true });
  api.define(DOMMatrix, { isConstructible: true });

  /** @type {Api['matrixFrom']} */
  const matrixFrom = (init) => api.wrap(DOMMatrix.fromMatrix(init));

  return { DOMMatrix, DOMMatrixReadOnly, matrixFrom };
};
