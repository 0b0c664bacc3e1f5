// The objects that stand for an SVG element's attributes. Each reads its attribute whenever it is
// asked, and writes it whenever it is changed. Nothing is animated, so `animVal` reads the same.
// https://svgwg.org/svg2-draft/types.html#DOMInterfacesForReflectingSVGAttributes

/** @param {Api} api */
(api) => {
  'use strict';
  const XLINK = 'http://www.w3.org/1999/xlink';
  /** @type {WeakMap<object, [Element, string]>} */
  const places = new WeakMap();

  /** `href` falls back on `xlink:href`. @param {object} string */
  function attributeOf(string) {
    const [element, name] = places.get(string);
    return element.getAttributeNodeNS(null, name) ?? (name === 'href' ? element.getAttributeNodeNS(XLINK, name) : null);
  }

  class SVGAnimatedString {
    constructor() {
      throw new TypeError('Illegal constructor');
    }

    get baseVal() {
      return attributeOf(this)?.value ?? '';
    }

    set baseVal(value) {
      const [element, name] = places.get(this);
      if (attributeOf(this)) attributeOf(this).value = value;
      else element.setAttribute(name, value);
    }

    get animVal() {
      return this.baseVal;
    }
  }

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
    const { LENGTH, LENGTHS, POINTS, RATIO, RECT } = api.svgValues;
    switch (name) {
      case 'points':
        return [POINTS, ''];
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
        return tag === 'text' || tag === 'tspan' ? [LENGTHS, ''] : [LENGTH, '0'];
    }
  }

  /** @param {Element} element @param {string} member */
  function animatedAttribute(element, member) {
    if (['className', 'href', 'target'].includes(member)) {
      const string = Object.create(SVGAnimatedString.prototype);
      places.set(string, [element, member === 'className' ? 'class' : member]);
      return string;
    }
    const name = member === 'animatedPoints' ? 'points' : member;
    const [type, initial] = typeOf(element.localName, name);
    const cell = attributeCell(element, name, type, initial);
    const [baseVal, animVal] = [cell, api.svgValues.readOnly(cell)].map((holder) => {
      if ('name' in type) return api.svgLists.createList(/** @type {SvgListType} */ (type), holder);
      return api.svgValues.create(type.Kind, holder);
    });
    if (name === 'points') return member === name ? baseVal : animVal;
    return {
      get baseVal() {
        return baseVal;
      },
      get animVal() {
        return animVal;
      },
    };
  }

  return { SVGAnimatedString, animatedAttribute };
};
