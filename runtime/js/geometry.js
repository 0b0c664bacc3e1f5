// Points, rectangles and matrices. A matrix holds 3D values, but its operations are those of the plane.
// https://drafts.fxtf.org/geometry/

/** @param {Api} api */
(api) => {
  'use strict';
  /** @type {WeakMap<object, number[]>} */
  const numbers = new WeakMap();

  /** @type {(ReadOnly: Function, Writable: Function, indices: Record<string, number>) => void} */
  function addAccessors(ReadOnly, Writable, indices) {
    for (const [name, index] of Object.entries(indices)) {
      /** @type {PropertyDescriptor & ThisType<object>} */
      const { get, set } = { get() { return numbers.get(this)[index] }, set(value) { numbers.get(this)[index] = Number(value) } };
      Object.defineProperty(ReadOnly.prototype, name, { get, enumerable: true, configurable: true });
      Object.defineProperty(Writable.prototype, name, { get, set, enumerable: true, configurable: true });
    }
  }

  /** @param {any} object @param {string} names */
  const pick = (object, names) => Object.fromEntries(names.split(' ').map((name) => [name, object[name]]));

  class DOMRectReadOnly {
    constructor(x = 0, y = 0, width = 0, height = 0) {
      numbers.set(this, [+x, +y, +width, +height]);
    }

    /** @param {DOMRectInit} [it] */
    static fromRect(it = {}) {
      return new this(it.x, it.y, it.width, it.height);
    }

    toJSON() {
      return pick(this, 'x y width height top right bottom left');
    }
  }
  class DOMRect extends DOMRectReadOnly {}
  addAccessors(DOMRectReadOnly, DOMRect, { x: 0, y: 1, width: 2, height: 3 });
  ['top', 'right', 'bottom', 'left'].forEach((name, side) => {
    const [axis, choose] = [1 - (side % 2), side % 3 ? Math.max : Math.min];
    Object.defineProperty(DOMRectReadOnly.prototype, name, {
      get() {
        const it = numbers.get(this);
        return choose(it[axis], it[axis] + it[axis + 2]);
      },
      enumerable: true,
      configurable: true,
    });
  });

  class DOMPointReadOnly {
    constructor(x = 0, y = 0, z = 0, w = 1) {
      numbers.set(this, [+x, +y, +z, +w]);
    }

    /** @param {DOMPointInit} [it] */
    static fromPoint(it = {}) {
      return new this(it.x, it.y, it.z, it.w);
    }

    /** @param {DOMMatrixInit} [matrix] */
    matrixTransform(matrix) {
      return new DOMPoint(...product(valuesOf(matrix), numbers.get(this)));
    }

    toJSON() {
      return pick(this, 'x y z w');
    }
  }
  class DOMPoint extends DOMPointReadOnly {}
  addAccessors(DOMPointReadOnly, DOMPoint, { x: 0, y: 1, z: 2, w: 3 });

  /** Where the six values of a 2D matrix stand among the sixteen. */
  const PLANE = { a: 0, b: 1, c: 4, d: 5, e: 12, f: 13 };
  const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const CELLS = IDENTITY.map((_, index) => `m${(index >> 2) + 1}${(index & 3) + 1}`);
  const radians = (/** @type {number} */ degrees) => (degrees * Math.PI) / 180;

  /** @param {number[]} six */
  const fromPlane = ([a, b, c, d, e, f]) => [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e, f, 0, 1];
  /** @param {number[]} all */
  const toPlane = (all) => Object.values(PLANE).map((index) => all[index]);
  /** @param {number[]} left @param {number[]} right A matrix, or one column. */
  const product = (left, right) => right.map((_, index) => [0, 1, 2, 3].reduce((sum, k) => sum + left[k * 4 + (index & 3)] * right[(index & 12) + k], 0));

  /** @param {any} [init] */
  function valuesOf(init = {}) {
    const all = IDENTITY.slice();
    for (const [name, index] of Object.entries(PLANE)) all[index] = init[name] ?? all[index];
    return all.map((it, index) => Number(init[CELLS[index]] ?? it));
  }

  /** What each operation makes of a matrix. @type {Record<string, (all: number[], ...args: any[]) => number[]>} */
  const OPERATIONS = {
    multiply: (all, other) => product(all, valuesOf(other)),
    translate: (all, x = 0, y = 0) => product(all, fromPlane([1, 0, 0, 1, x, y])),
    scale: (all, x = 1, y = x, _z, left = 0, top = 0) => product(all, fromPlane([x, 0, 0, y, left * (1 - x), top * (1 - y)])),
    skewX: (all, angle = 0) => product(all, fromPlane([1, 0, Math.tan(radians(angle)), 1, 0, 0])),
    skewY: (all, angle = 0) => product(all, fromPlane([1, Math.tan(radians(angle)), 0, 1, 0, 0])),
    rotate(all, ...angles) {
      const angle = angles.length > 1 ? (angles[2] ?? 0) : (angles[0] ?? 0);
      const [cos, sin] = [Math.cos, Math.sin].map((it) => (angle % 90 ? it(radians(angle)) : Math.round(it(radians(angle)))));
      return product(all, fromPlane([cos, sin, -sin, cos, 0, 0]));
    },
    inverse(all) {
      const [a, b, c, d, e, f] = toPlane(all);
      return fromPlane([d, -b, -c, a, c * f - d * e, b * e - a * f].map((it) => it / (a * d - b * c || NaN)));
    },
  };

  class DOMMatrixReadOnly {
    /** @param {string | Iterable<number>} [init] */
    constructor(init = IDENTITY) {
      const given = typeof init === 'string' ? api.parseTransform(init || 'none') : [...init].map(Number);
      if (!given) throw new api.DOMException(`Failed to parse '${init}'.`, 'SyntaxError');
      if (given.length !== 6 && given.length !== 16) throw new TypeError('A matrix has 6 or 16 elements.');
      numbers.set(this, given.length === 6 ? fromPlane(given) : given);
    }

    /** @param {DOMMatrixInit} [init] */
    static fromMatrix(init) {
      return new this(valuesOf(init));
    }

    get is2D() {
      return fromPlane(toPlane(numbers.get(this))).every((it, index) => it === numbers.get(this)[index]);
    }

    get isIdentity() {
      return IDENTITY.every((it, index) => it === numbers.get(this)[index]);
    }

    /** @param {DOMPointInit} [point] */
    transformPoint(point) {
      return DOMPoint.fromPoint(point).matrixTransform(this);
    }

    toFloat32Array() {
      return new Float32Array(numbers.get(this));
    }

    toFloat64Array() {
      return new Float64Array(numbers.get(this));
    }

    toString() {
      return this.is2D ? `matrix(${toPlane(numbers.get(this)).join(', ')})` : `matrix3d(${numbers.get(this).join(', ')})`;
    }

    toJSON() {
      return pick(this, `a b c d e f ${CELLS.join(' ')} is2D isIdentity`);
    }
  }
  class DOMMatrix extends DOMMatrixReadOnly {}
  addAccessors(DOMMatrixReadOnly, DOMMatrix, { ...PLANE, ...Object.fromEntries(CELLS.map((name, index) => [name, index])) });
  for (const [name, operate] of Object.entries(OPERATIONS)) {
    Object.assign(DOMMatrixReadOnly.prototype, {
      [name](/** @type {unknown[]} */ ...args) {
        return new DOMMatrix(operate(numbers.get(this), ...args));
      },
    });
    Object.assign(DOMMatrix.prototype, {
      [`${name === 'inverse' ? 'invert' : name}Self`](/** @type {unknown[]} */ ...args) {
        numbers.set(this, operate(numbers.get(this), ...args));
        return this;
      },
    });
  }

  return { DOMMatrix, DOMMatrixReadOnly, DOMPoint, DOMPointReadOnly, DOMRect, DOMRectReadOnly };
};
