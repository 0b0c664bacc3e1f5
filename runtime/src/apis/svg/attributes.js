// The objects that stand for an SVG element's attributes. Each reads its attribute whenever it is
// asked, and writes it whenever it is changed. `animVal` has what SVG's own animations make of it.
// https://svgwg.org/svg2-draft/types.html#DOMInterfacesForReflectingSVGAttributes

/** @param {Api} api */
(api) => {
  'use strict';
  const XLINK = 'http://www.w3.org/1999/xlink';

  class SVGAnimatedString {
    #element;
    #name;

    /** @param {Element} element @param {string} name */
    constructor(element, name) {
      this.#element = element;
      this.#name = name;
    }

    /** `href` falls back on `xlink:href`. */
    get #attribute() {
      const own = this.#element.getAttributeNodeNS(null, this.#name);
      return own ?? (this.#name === 'href' ? this.#element.getAttributeNodeNS(XLINK, 'href') : null);
    }

    get baseVal() {
      return this.#attribute?.value ?? '';
    }

    set baseVal(value) {
      if (this.#attribute) this.#attribute.value = value;
      else this.#element.setAttribute(this.#name, value);
    }

    get animVal() {
      return api.animatedValue(this.#element, this.#name) ?? this.baseVal;
    }
  }
  api.define(SVGAnimatedString);

  class SVGAnimatedNumber {
    #text;

    /** @param {Element} element @param {string} name */
    constructor(element, name) {
      this.#text = new SVGAnimatedString(element, name);
    }

    get baseVal() {
      return api.svgValues.numbersIn(this.#text.baseVal)[0] ?? 0;
    }

    set baseVal(value) {
      this.#text.baseVal = api.svgValues.format(api.svgValues.finite(value));
    }

    get animVal() {
      return api.svgValues.numbersIn(this.#text.animVal)[0] ?? 0;
    }
  }
  api.define(SVGAnimatedNumber);

  class Animated {
    /** @param {object} baseVal @param {object} animVal */
    constructor(baseVal, animVal) {
      this.baseVal = baseVal;
      this.animVal = animVal;
    }
  }

  /** By the name of their values' class. @type {Record<string, typeof Animated>} */
  const ANIMATED = {
    SVGLength: class SVGAnimatedLength extends Animated {},
    SVGLengthList: class SVGAnimatedLengthList extends Animated {},
    SVGPreserveAspectRatio: class SVGAnimatedPreserveAspectRatio extends Animated {},
    SVGRect: class SVGAnimatedRect extends Animated {},
    SVGTransformList: class SVGAnimatedTransformList extends Animated {},
  };
  for (const Kind of Object.values(ANIMATED)) api.define(Kind, { readonly: ['baseVal', 'animVal'] });

  /**
   * A value that script has set stays as it is while the attribute does, since text has fewer digits.
   * @param {Element} element @param {string} name @param {SvgType} type @param {string} initial @returns {Cell}
   */
  function attributeCell(element, name, type, initial) {
    /** @type {{text: string, value: unknown}} */
    let known;
    return {
      place: [element, name],
      get() {
        const text = element.getAttribute(name) ?? initial;
        if (known?.text !== text) known = { text, value: type.parse(text) ?? type.parse(initial) };
        return known.value;
      },
      set(value, keepsText) {
        known = { text: keepsText ? known.text : type.serialize(value), value };
        if (keepsText) return;
        // Deviation: as in Chromium, an empty list has no attribute.
        if (known.text) element.setAttribute(name, known.text);
        else element.removeAttribute(name);
      },
    };
  }

  /** The type of an attribute, and its initial value. @type {(tag: string, name: string) => [SvgType, string]} */
  function typeOf(tag, name) {
    const { LENGTH, RATIO, RECT } = api.svgValues;
    switch (name) {
      case 'points':
        return [api.svgLists.POINTS, ''];
      case 'preserveAspectRatio':
        return [RATIO, 'xMidYMid'];
      case 'transform':
        return [api.svgTransforms.TRANSFORMS, ''];
      case 'viewBox':
        return [RECT, '0 0 0 0'];
      case 'width':
      case 'height':
        return [LENGTH, tag === 'svg' ? '100%' : '0'];
      default:
        return tag === 'text' || tag === 'tspan' ? [api.svgLists.LENGTHS, ''] : [LENGTH, '0'];
    }
  }

  /** @param {Element} element @param {string} member */
  function animatedAttribute(element, member) {
    if (['className', 'href', 'target'].includes(member)) {
      return new SVGAnimatedString(element, member === 'className' ? 'class' : member);
    }
    if (member === 'pathLength') return new SVGAnimatedNumber(element, member);
    const name = member === 'animatedPoints' ? 'points' : member;
    const [type, initial] = typeOf(element.localName, name);
    const cell = attributeCell(element, name, type, initial);
    const get = () => {
      const text = api.animatedValue(element, name);
      return (text === null ? undefined : type.parse(text)) ?? cell.get();
    };
    const [baseVal, animVal] = [new type.Kind(cell), new type.Kind(api.svgValues.readOnly({ ...cell, get }))];
    if (name === 'points') return member === name ? baseVal : animVal;
    return new ANIMATED[type.Kind.name](baseVal, animVal);
  }

  return { SVGAnimatedString, animatedAttribute };
};
