// Members of SVG elements. Lengths and transforms are read from attributes, and are not written back.

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMMatrix } = api;
  const numbersIn = (/** @type {string} */ text) => (text?.match(/[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/gi) ?? []).map(Number);
  const animated = (/** @type {unknown} */ value) => ({ baseVal: value, animVal: value });

  /** @type {Record<string, (matrix: DOMMatrix, numbers: number[]) => DOMMatrix>} */
  const TRANSFORMS = {
    matrix: (it, numbers) => it.multiply(new DOMMatrix(numbers)),
    translate: (it, [x, y]) => it.translate(x, y),
    scale: (it, [x, y]) => it.scale(x, y),
    rotate: (it, [angle, x = 0, y = 0]) => it.translate(x, y).rotate(angle).translate(-x, -y),
    skewX: (it, [angle]) => it.skewX(angle),
    skewY: (it, [angle]) => it.skewY(angle),
  };

  /** @param {Element} element */
  function transform(element) {
    const steps = [...(element.getAttribute('transform') ?? '').matchAll(/(\w+)\s*\(([^)]*)\)/g)].filter(([, name]) => name in TRANSFORMS);
    const matrix = steps.reduce((it, [, name, args]) => TRANSFORMS[name](it, numbersIn(args)), new DOMMatrix());
    return animated({ numberOfItems: steps.length, consolidate: () => (steps.length ? { matrix } : null) });
  }

  /** @param {Element} element */
  function viewBox(element) {
    return animated(new api.DOMRect(...numbersIn(element.getAttribute('viewBox'))));
  }

  /** @param {Element} element */
  function getScreenCTM(element) {
    const metrics = api.metrics(element);
    if (!metrics) return null;
    const [matrix, box] = [new DOMMatrix(metrics.transform), metrics.contentBox];
    if (element.localName !== 'svg') return matrix;
    const [left = 0, top = 0, across = box.width, down = box.height] = numbersIn(element.getAttribute('viewBox'));
    const scale = Math.min(box.width / across, box.height / down) || 1;
    return matrix.translate(box.x + (box.width - across * scale) / 2, box.y + (box.height - down * scale) / 2).scale(scale).translate(-left, -top);
  }

  /** Any shape as a path's data. @param {Element} element */
  function pathOf(element) {
    const get = (/** @type {string} */ name) => numbersIn(element.getAttribute(name))[0] ?? 0;
    const [across, down] = element.localName === 'circle' ? [get('r'), get('r')] : [get('rx'), get('ry')];
    switch (element.localName) {
      case 'path': return element.getAttribute('d') ?? '';
      case 'line': return `M${get('x1')} ${get('y1')}L${get('x2')} ${get('y2')}`;
      case 'rect': return `M${get('x')} ${get('y')}h${get('width')}v${get('height')}h${-get('width')}Z`;
      case 'polyline': return `M${element.getAttribute('points')}`;
      case 'polygon': return `M${element.getAttribute('points')}Z`;
      default: return `M${get('cx') + across} ${get('cy')}${[-2, 2].map((it) => `a${across} ${down} 0 0 1 ${it * across} 0`).join('')}`;
    }
  }

  return {
    transform,
    viewBox,
    getScreenCTM,
    className: (/** @type {Element} */ it) => ({
      get baseVal() { return it.getAttribute('class') ?? '' },
      set baseVal(value) { it.setAttribute('class', value) },
    }),
    width: (/** @type {Element} */ it) => animated({ value: api.metrics(it)?.contentBox.width ?? 0 }),
    height: (/** @type {Element} */ it) => animated({ value: api.metrics(it)?.contentBox.height ?? 0 }),
    getTotalLength: (/** @type {Element} */ it) => api.alongPath(pathOf(it), 0)[2],
    getPointAtLength: (/** @type {Element} */ it, /** @type {number} */ distance) => new api.DOMPoint(...api.alongPath(pathOf(it), distance).slice(0, 2)),
  };
};
