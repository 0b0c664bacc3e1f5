// Points and rectangles.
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
      const { get, set } = {
        get() {
          return numbers.get(this)[index];
        },
        set(value) {
          numbers.get(this)[index] = Number(value);
        },
      };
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
      return api.DOMMatrix.fromMatrix(matrix).transformPoint(/** @type {DOMPointInit} */ (this));
    }

    toJSON() {
      return pick(this, 'x y z w');
    }
  }
  class DOMPoint extends DOMPointReadOnly {}
  addAccessors(DOMPointReadOnly, DOMPoint, { x: 0, y: 1, z: 2, w: 3 });

  return { DOMPoint, DOMPointReadOnly, DOMRect, DOMRectReadOnly };
};
