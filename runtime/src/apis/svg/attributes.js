// The objects that stand for an SVG element's attributes. Each reads its attribute whenever it is
// asked, and writes it whenever it is changed. Nothing is animated, so `animVal` reads the same.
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
      return this.baseVal;
    }
  }
  api.define(SVGAnimatedString);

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
    const name = member === 'animatedPoints' ? 'points' : member;
    const [type, initial] = typeOf(element.localName, name);
    const cell = attributeCell(element, name, type, initial);
    const [baseVal, animVal] = [new type.Kind(cell), new type.Kind(api.svgValues.readOnly(cell))];
    if (name === 'points') return member === name ? baseVal : animVal;
    return new ANIMATED[type.Kind.name](baseVal, animVal);
  }

  return { SVGAnimatedString, animatedAttribute };
};
