// Points and rectangles.
// https://drafts.fxtf.org/geometry/

/** @param {Api} api */
(api) => {
  'use strict';
  /** Gives a class a property for each of its numbers. @param {Function} Kind @param {string[]} names */
  function addWritable(Kind, names) {
    names.forEach((name, index) => {
      Object.defineProperty(Kind.prototype, name, {
        get() {
          return this.numbers[index];
        },
        set(value) {
          this.numbers[index] = Number(value);
        },
      });
    });
  }

  /** @param {any} object @param {string} names */
  const pick = (object, names) => Object.fromEntries(names.split(' ').map((name) => [name, object[name]]));

  class DOMRectReadOnly {
    constructor(x = 0, y = 0, width = 0, height = 0) {
      this.numbers = [+x, +y, +width, +height];
    }

    /** @param {DOMRectInit} [other] */
    static fromRect(other = undefined) {
      return new this(other?.x, other?.y, other?.width, other?.height);
    }

    get x() {
      return this.numbers[0];
    }
    get y() {
      return this.numbers[1];
    }
    get width() {
      return this.numbers[2];
    }
    get height() {
      return this.numbers[3];
    }
    get top() {
      return Math.min(this.y, this.y + this.height);
    }
    get right() {
      return Math.max(this.x, this.x + this.width);
    }
    get bottom() {
      return Math.max(this.y, this.y + this.height);
    }
    get left() {
      return Math.min(this.x, this.x + this.width);
    }

    toJSON() {
      return pick(this, 'x y width height top right bottom left');
    }
  }
  api.define(DOMRectReadOnly, { isConstructible: true });

  class DOMRect extends DOMRectReadOnly {
    /** @param {DOMRectInit} [other] */
    static fromRect(other = undefined) {
      return super.fromRect(other);
    }
  }
  addWritable(DOMRect, ['x', 'y', 'width', 'height']);
  api.define(DOMRect, { isConstructible: true });

  class DOMPointReadOnly {
    constructor(x = 0, y = 0, z = 0, w = 1) {
      this.numbers = [+x, +y, +z, +w];
    }

    /** @param {DOMPointInit} [other] */
    static fromPoint(other = undefined) {
      return new this(other?.x, other?.y, other?.z, other?.w);
    }

    get x() {
      return this.numbers[0];
    }
    get y() {
      return this.numbers[1];
    }
    get z() {
      return this.numbers[2];
    }
    get w() {
      return this.numbers[3];
    }

    /** @param {DOMMatrixInit} [matrix] */
    matrixTransform(matrix = undefined) {
      return api.matrixFrom(matrix).transformPoint(this.toJSON());
    }

    toJSON() {
      return pick(this, 'x y z w');
    }
  }
  api.define(DOMPointReadOnly, { isConstructible: true });

  class DOMPoint extends DOMPointReadOnly {
    /** @param {DOMPointInit} [other] */
    static fromPoint(other = undefined) {
      return super.fromPoint(other);
    }
  }
  addWritable(DOMPoint, ['x', 'y', 'z', 'w']);
  api.define(DOMPoint, { isConstructible: true });

  /** https://drafts.fxtf.org/geometry/#domrectlist */
  class DOMRectList {
    #rects;

    /** @param {unknown[]} rects */
    constructor(rects) {
      this.#rects = rects;
    }

    get length() {
      return this.#rects.length;
    }

    /** @param {number} index */
    item(index) {
      return this._item(index >>> 0) ?? null;
    }

    /** @param {number} index */
    _item(index) {
      return this.#rects[index];
    }
  }
  api.define(DOMRectList);

  const rectList = (/** @type {unknown[]} */ rects) => new DOMRectList(rects);

  return { DOMPoint, DOMPointReadOnly, DOMRect, DOMRectList, DOMRectReadOnly, rectList };
};
