// SVG's lengths, points, rectangles and aspect ratios. Each object keeps its value in a cell, which
// may stand for an attribute or for an item of a list.
// https://svgwg.org/svg2-draft/types.html#DOMInterfacesForBasicDataTypes

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  const NUMBER = /[+-]?(?:\d*\.)?\d+(?:e[+-]?\d+)?/gi;

  const numbersIn = (/** @type {string} */ text) => (text?.match(NUMBER) ?? []).map(Number).map(Math.fround);
  /** Chromium writes six digits. */
  const format = (/** @type {number[]} */ ...numbers) => numbers.map((it) => Number(it.toPrecision(6))).join(' ');

  /** @param {unknown} value */
  function finite(value) {
    if (!Number.isFinite(Number(value))) throw new TypeError('The provided value is not finite.');
    return Number(value);
  }

  const float = (/** @type {unknown} */ value) => Math.fround(finite(value));

  /** @template T @param {T} value @returns {Cell<T>} */
  function holding(value) {
    return { get: () => value, set: (next) => (value = next) };
  }

  /** @param {Cell} cell @returns {Cell} */
  function readOnly(cell) {
    const set = () => {
      throw new DOMException('The value is read-only.', 'NoModificationAllowedError');
    };
    return { ...cell, set };
  }

  /** Gives a class a property for each field of its values. @param {Function} Kind @param {string} names */
  function addFields(Kind, names, convert = float) {
    for (const name of names.split(' ')) {
      Object.defineProperty(Kind.prototype, name, {
        get() {
          return this.cell.get()[name];
        },
        set(value) {
          this.cell.set({ ...this.cell.get(), [name]: convert(value) });
        },
      });
    }
  }

  /** Their numbers count from 1. @type {Api['svgValues']['constantsOf']} */
  function constantsOf(prefix, names) {
    const all = `unknown ${names}`.toUpperCase().split(' ');
    return Object.fromEntries(all.map((name, value) => [prefix + name, value]));
  }

  class Value {
    /** @param {Cell} cell */
    constructor(cell) {
      this.cell = cell;
    }
  }

  class SVGRect extends Value {}
  addFields(SVGRect, 'x y width height');
  api.define(SVGRect);

  class SVGPoint extends Value {
    /** @param {DOMMatrix} matrix */
    matrixTransform({ a, b, c, d, e, f }) {
      const { x, y } = this.cell.get();
      return new SVGPoint(holding({ x: Math.fround(a * x + c * y + e), y: Math.fround(b * x + d * y + f) }));
    }
  }
  addFields(SVGPoint, 'x y');
  api.define(SVGPoint);

  /** In the order of their type numbers. */
  const UNITS = ['', '%', 'em', 'ex', 'px', 'cm', 'mm', 'in', 'pt', 'pc'];
  /** @type {Record<string, number>} */
  const PIXELS = { '': 1, px: 1, cm: 96 / 2.54, mm: 96 / 25.4, in: 96, pt: 96 / 72, pc: 16 };

  /** The size that percentages in this element refer to. @param {any} element @returns {number[]} */
  function viewportOf(element) {
    const svg = element.ownerSVGElement;
    const box = svg?.viewBox.baseVal;
    if (box?.width > 0 && box.height > 0) return [box.width, box.height];
    if (svg?.ownerSVGElement) return [svg.width.baseVal.value, svg.height.baseVal.value];
    const shown = api.metrics(svg ?? element)?.contentBox;
    return [shown?.width ?? 0, shown?.height ?? 0];
  }

  /** https://svgwg.org/svg2-draft/coords.html#Units @param {string} unit @param {Cell} cell */
  function pixelsIn(unit, { place: [element, name] = [undefined, undefined] }) {
    if (unit in PIXELS) return PIXELS[unit];
    if (!element?.isConnected || !['%', 'em', 'ex'].includes(unit)) {
      throw new DOMException(`A length in ${unit} cannot be resolved here.`, 'NotSupportedError');
    }
    if (unit !== '%') return parseFloat(api.computedValue(element, 'font-size')) / (unit === 'ex' ? 2 : 1);
    const [width, height] = viewportOf(element);
    if (name === 'r') return Math.hypot(width, height) / Math.SQRT2 / 100;
    return (/y|height/.test(name) ? height : width) / 100;
  }

  /** Undefined if it is no length. @param {string} text */
  function parseLength(text) {
    const [, number, unit] = new RegExp(`^\\s*(${NUMBER.source})(%|[a-z]*)\\s*$`, 'i').exec(text) ?? [];
    const isKnown = number && (unit === '' || api.isValidStyle('width', `1${unit}`));
    return isKnown ? { number: Math.fround(Number(number)), unit: unit.toLowerCase() } : undefined;
  }

  const serializeLength = (/** @type {{number: number, unit: string}} */ { number, unit }) => format(number) + unit;

  /** @param {number} type */
  function unitOf(type) {
    if (UNITS[type - 1] === undefined) throw new DOMException(`${type} is not a type of unit.`, 'NotSupportedError');
    return UNITS[type - 1];
  }

  class SVGLength extends Value {
    get unitType() {
      return UNITS.indexOf(this.cell.get().unit) + 1;
    }

    get value() {
      const { number, unit } = this.cell.get();
      return Math.fround(number * pixelsIn(unit, this.cell));
    }

    set value(pixels) {
      // Deviation: as in Chromium, the unit stays.
      this.valueInSpecifiedUnits = finite(pixels) / pixelsIn(this.cell.get().unit, this.cell) || 0;
    }

    get valueInSpecifiedUnits() {
      return this.cell.get().number;
    }

    set valueInSpecifiedUnits(number) {
      this.cell.set({ ...this.cell.get(), number: float(number) });
    }

    get valueAsString() {
      return serializeLength(this.cell.get());
    }

    set valueAsString(text) {
      const length = parseLength(`${text}` || '0');
      if (!length) throw new DOMException(`'${text}' is not a length.`, 'SyntaxError');
      this.cell.set(length);
    }

    /** @param {number} type @param {number} number */
    newValueSpecifiedUnits(type, number) {
      this.cell.set({ number: float(number), unit: unitOf(type) });
    }

    /** @param {number} type */
    convertToSpecifiedUnits(type) {
      this.newValueSpecifiedUnits(type, this.value / pixelsIn(unitOf(type), this.cell) || 0);
    }
  }
  api.define(SVGLength, { constants: constantsOf('SVG_LENGTHTYPE_', 'number percentage ems exs px cm mm in pt pc') });

  const ALIGNMENTS = 'none xMinYMin xMidYMin xMaxYMin xMinYMid xMidYMid xMaxYMid xMinYMax xMidYMax xMaxYMax';
  const FITS = 'meet slice';

  /** @param {string} keywords @returns {(value: unknown) => number} */
  const oneOf = (keywords) => (value) => {
    if (!keywords.split(' ')[Number(value) - 1]) throw new TypeError(`${value} is not one of the constants.`);
    return Number(value);
  };

  class SVGPreserveAspectRatio extends Value {}
  addFields(SVGPreserveAspectRatio, 'align', oneOf(ALIGNMENTS));
  addFields(SVGPreserveAspectRatio, 'meetOrSlice', oneOf(FITS));
  api.define(SVGPreserveAspectRatio, {
    constants: { ...constantsOf('SVG_PRESERVEASPECTRATIO_', ALIGNMENTS), ...constantsOf('SVG_MEETORSLICE_', FITS) },
  });

  /** @type {Internal['svgValues']} */
  const svgValues = {
    Value,
    Point: SVGPoint,
    constantsOf,
    holding,
    readOnly,
    addFields,
    finite,
    format,
    numbersIn,

    LENGTH: { Kind: SVGLength, parse: parseLength, serialize: serializeLength },
    RATIO: {
      Kind: SVGPreserveAspectRatio,
      parse(text) {
        const [alignment, fit] = text.trim().split(/\s+/);
        const align = ALIGNMENTS.split(' ').indexOf(alignment) + 1;
        return align ? { align, meetOrSlice: fit === 'slice' ? 2 : 1 } : undefined;
      },
      serialize: ({ align, meetOrSlice }) => `${ALIGNMENTS.split(' ')[align - 1]} ${FITS.split(' ')[meetOrSlice - 1]}`,
    },
    RECT: {
      Kind: SVGRect,
      parse(text) {
        const [x, y, width, height, extra] = numbersIn(text);
        return height === undefined || extra !== undefined ? undefined : { x, y, width, height };
      },
      serialize: ({ x, y, width, height }) => format(x, y, width, height),
    },
  };

  return {
    SVGLength,
    SVGPoint,
    SVGPreserveAspectRatio,
    SVGRect,
    svgValues,
    createSVGLength: () => new SVGLength(holding({ number: 0, unit: '' })),
    createSVGPoint: () => new SVGPoint(holding({ x: 0, y: 0 })),
    createSVGRect: () => new SVGRect(holding({ x: 0, y: 0, width: 0, height: 0 })),
  };
};
