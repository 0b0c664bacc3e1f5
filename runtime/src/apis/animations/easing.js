// Timing functions, and values between two others.

/** @param {Api} api */
(api) => {
  'use strict';
  /** @type {Record<string, string>} */
  const NAMED = {
    linear: 'linear(0, 1)',
    ease: 'cubic-bezier(0.25, 0.1, 0.25, 1)',
    'ease-in': 'cubic-bezier(0.42, 0, 1, 1)',
    'ease-out': 'cubic-bezier(0, 0, 0.58, 1)',
    'ease-in-out': 'cubic-bezier(0.42, 0, 0.58, 1)',
    'step-start': 'steps(1, start)',
    'step-end': 'steps(1, end)',
  };

  /** @type {Record<string, (args: string[]) => (progress: number) => number>} */
  const FUNCTIONS = {
    'cubic-bezier'(args) {
      const [x1, y1, x2, y2] = args.map(Number);
      /** @type {(a: number, b: number, t: number) => number} */
      const at = (a, b, t) => 3 * (1 - t) * t * ((1 - t) * a + t * b) + t * t * t;
      return (progress) => {
        if (progress <= 0 || progress >= 1) return progress;
        let t = 0.5;
        for (let step = 0.25; step > 1e-7; step /= 2) t += at(x1, x2, t) < progress ? step : -step;
        return at(y1, y2, t);
      };
    },
    steps([count, position = 'end']) {
      const jumps = Number(count) + (position === 'jump-both' ? 1 : position === 'jump-none' ? -1 : 0);
      return (progress) =>
        Math.min(Math.floor(progress * Number(count)) + Number(/start|both/.test(position)), jumps) / jumps;
    },
    linear(args) {
      const stops = args.flatMap((it) => {
        const [output, ...inputs] = it.split(/\s+/).map(parseFloat);
        return (inputs.length ? inputs : [NaN]).map((input) => ({ output, input: input / 100 }));
      });
      const inputs = spread(stops.map((it) => it.input));
      return (progress) => {
        const index = Math.min(
          Math.max(
            inputs.findLastIndex((it) => it <= progress),
            0,
          ),
          stops.length - 2,
        );
        const share = (progress - inputs[index]) / (inputs[index + 1] - inputs[index] || 1);
        return stops[index].output + share * (stops[index + 1].output - stops[index].output);
      };
    },
  };

  /** Fills each NaN with an even share of the gap that it is in, from 0 to 1. @param {number[]} given */
  function spread(given) {
    const known = given.map((it, index) => (!Number.isNaN(it) ? it : index === given.length - 1 ? 1 : index ? it : 0));
    return known.map((it, index) => {
      if (!Number.isNaN(it)) return it;
      const before = known.findLastIndex((other, at) => at < index && !Number.isNaN(other));
      const after = known.findIndex((other, at) => at > index && !Number.isNaN(other));
      return known[before] + ((known[after] - known[before]) * (index - before)) / (after - before);
    });
  }

  /** https://drafts.csswg.org/css-easing/ @param {string} text */
  function parseEasing(text) {
    const [, name, args] = /^([\w-]+)\((.*)\)$/s.exec(NAMED[text] ?? `${text}`.trim()) ?? [];
    if (
      !Object.hasOwn(FUNCTIONS, name) ||
      (name !== 'linear' && !api.isValidStyle('animation-timing-function', text))
    ) {
      throw new TypeError(`'${text}' is not a valid value for easing`);
    }
    return FUNCTIONS[name](args.split(',').map((it) => it.trim()));
  }

  /** The words, functions, commas and slashes of a value. @param {string} value */
  const tokens = (value) => value.match(/[\w-]+\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[,/]|[^\s,/]+/g) ?? [];
  const NUMBER = /^([+-]?[\d.]+(?:e[+-]?\d+)?)([a-z%]*)$/i;
  const CALL = /^([\w-]+)\((.*)\)$/s;

  /** The value of the same form as `other` that changes nothing. @param {string} other */
  function neutral(other) {
    const each = (/** @type {string} */ token) => {
      const [, name, args] = CALL.exec(token) ?? [];
      if (name === 'matrix') return 'matrix(1, 0, 0, 1, 0, 0)';
      if (!name || /^(rgb|hsl)/.test(name))
        return NUMBER.test(token) ? '0' : token === ',' || token === 'inset' ? token : 'transparent';
      const isFactor = /^(scale|brightness|contrast|opacity|saturate)/.test(name);
      return `${name}(${args.replace(/[^,]+/g, isFactor ? '1' : '0')})`;
    };
    return tokens(other).map(each).join(' ');
  }

  /** Undefined if nothing lies between them. @type {(from: string, to: string, progress: number) => string} */
  function between(from, to, progress) {
    const [starts, ends] = [tokens(from), tokens(to)];
    if (starts.length !== ends.length) return undefined;
    const parts = starts.map((start, index) => {
      const end = ends[index];
      if (start === end) return start;
      const [[, a, unit] = [], [, b, otherUnit] = []] = [NUMBER.exec(start) ?? [], NUMBER.exec(end) ?? []];
      if (a && b && (unit === otherUnit || !+a || !+b))
        return `${+a + (+b - +a) * progress}${+a ? unit : otherUnit || unit}`;
      const color = api.mixColors(start, end, progress);
      if (color) return color;
      if ([start, end].every((it) => NUMBER.test(it) || it.startsWith('calc(')))
        return `calc(${start} * ${1 - progress} + ${end} * ${progress})`;
      const [[, name, args] = [], [, otherName, otherArgs] = []] = [CALL.exec(start) ?? [], CALL.exec(end) ?? []];
      const inner = name && name === otherName ? between(args, otherArgs, progress) : undefined;
      return inner && `${name}(${inner})`;
    });
    return parts.includes(undefined) ? undefined : parts.join(' ');
  }

  /** A 2D transform as the steps by which two matrices are blended. @param {string} transform */
  function decomposed(transform) {
    const [a, b, , , c, d, , , , , depth, , x, y, z] = api.parseTransform(transform) ?? [];
    const [scale, area] = [Math.hypot(a, b), a * d - b * c];
    const skew = Math.atan((a * c + b * d) / area) || 0;
    const steps = `translate(${x}px, ${y}px) rotate(${Math.atan2(b, a)}rad) skewX(${skew}rad)`;
    return depth !== 1 || z !== 0 ? '' : `${steps} scale(${scale}, ${area / scale || 0})`;
  }

  /** https://drafts.csswg.org/css-values/#interpolation @type {Api['interpolate']} */
  function interpolate(from, to, progress) {
    const [start, end] = [
      from === 'none' && to.includes('(') ? neutral(to) : from,
      to === 'none' && from.includes('(') ? neutral(from) : to,
    ];
    return between(start, end, progress) || between(decomposed(from), decomposed(to), progress) || undefined;
  }

  return { interpolate, parseEasing, spread };
};
