// Where an SVG element is, and the length of its outline.

/** @param {Api} api */
(api) => {
  'use strict';
  const { Point, holding } = api.svgValues;

  /**
   * https://svgwg.org/svg2-draft/coords.html#ComputingAViewportsTransform
   * @param {SVGSVGElement} svg @param {DOMRect} box
   */
  function viewBoxTransform(svg, box) {
    const [view, { align, meetOrSlice }] = [svg.viewBox.baseVal, svg.preserveAspectRatio.baseVal];
    if (!(view.width > 0 && view.height > 0)) return new api.DOMMatrix();
    const stretched = [box.width / view.width, box.height / view.height];
    const even = (meetOrSlice === 2 ? Math.max : Math.min)(...stretched);
    const [across, down] = align === 1 ? stretched : [even, even];
    // From 2 on, the alignments go through a grid of three by three.
    const left = ((box.width - view.width * across) * ((align - 2) % 3)) / 2;
    const top = ((box.height - view.height * down) * Math.floor((align - 2) / 3)) / 2;
    return new api.DOMMatrix().translate(left, top).scale(across, down).translate(-view.x, -view.y);
  }

  /** @param {SVGSVGElement} element */
  function getScreenCTM(element) {
    const metrics = api.metrics(element);
    if (!metrics) return null;
    const [matrix, box] = [new api.DOMMatrix(metrics.transform), metrics.contentBox];
    if (element.localName === 'svg') matrix.translateSelf(box.x, box.y).multiplySelf(viewBoxTransform(element, box));
    return api.svgTransforms.matrixOf(matrix);
  }

  /** Any shape as a path's data. @param {any} element */
  function pathOf(element) {
    const get = (/** @type {string} */ name) => element[name].baseVal.value;
    // A radius that is missing is the same as the other.
    const radii = () => ['rx', 'ry'].map((name, index) => get(element.hasAttribute(name) ? name : ['ry', 'rx'][index]));
    switch (element.localName) {
      case 'path':
        return element.getAttribute('d') ?? '';
      case 'line':
        return `M${get('x1')} ${get('y1')}L${get('x2')} ${get('y2')}`;
      case 'rect':
        return roundedRect(['x', 'y', 'width', 'height'].map(get), radii());
      case 'polyline':
        return `M${element.getAttribute('points')}`;
      case 'polygon':
        return `M${element.getAttribute('points')}Z`;
      default: {
        const [across, down] = element.localName === 'circle' ? [get('r'), get('r')] : radii();
        const halves = [-2, 2].map((way) => `a${across} ${down} 0 0 1 ${way * across} 0`);
        return `M${get('cx') + across} ${get('cy')}${halves.join('')}`;
      }
    }
  }

  /** @param {number[]} box @param {number[]} radii */
  function roundedRect([x, y, width, height], radii) {
    if (radii.includes(0)) return `M${x} ${y}h${width}v${height}h${-width}Z`;
    const [across, down] = [Math.min(radii[0], width / 2), Math.min(radii[1], height / 2)];
    const corner = (/** @type {number[]} */ ...way) => `a${across} ${down} 0 0 1 ${way[0] * across} ${way[1] * down}`;
    const [flat, upright] = [width - 2 * across, height - 2 * down];
    const firstHalf = `h${flat}${corner(1, 1)}v${upright}${corner(-1, 1)}`;
    return `M${x + across} ${y}${firstHalf}h${-flat}${corner(-1, -1)}v${-upright}${corner(1, -1)}`;
  }

  /** @param {Element} element @param {number} distance */
  function getPointAtLength(element, distance) {
    const [x, y] = api.alongPath(pathOf(element), distance);
    return new Point(holding({ x, y }));
  }

  const getTotalLength = (/** @type {Element} */ element) => api.alongPath(pathOf(element), 0)[2];

  return { getPointAtLength, getScreenCTM, getTotalLength };
};
