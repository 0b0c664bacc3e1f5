// What `util` has for text and for messages to a developer.
// https://nodejs.org/docs/latest-v20.x/api/util.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { requireFunction, requireType, wrongValue } = api.nodeErrors;
  const COLOURS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
  /** The codes that turn each on and off. @type {Record<string, number[]>} */
  const STYLES = { reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25] };
  Object.assign(STYLES, { inverse: [7, 27], hidden: [8, 28], strikethrough: [9, 29], gray: [90, 39], grey: [90, 39] });
  COLOURS.forEach((name, index) => {
    const behind = `bg${name[0].toUpperCase()}${name.slice(1)}`;
    [STYLES[name], STYLES[`${name}Bright`]] = [30, 90].map((first) => [first + index, 39]);
    [STYLES[behind], STYLES[`${behind}Bright`]] = [40, 100].map((first) => [first + index, 49]);
  });
  // oxlint-disable-next-line no-control-regex -- A terminal's codes begin with a control character.
  const CONTROL_SEQUENCE = /\x1b\][^\x07\x1b]*(\x07|\x1b\\)|(\x1b\[|\x9b)[\d;:<=>?]*[ -/]*[@-~]|\x1b[()#]?[0-Z\\^-~]/g;
  const toldCodes = new Set();

  /** @param {string | string[]} format @param {string} text @param {Loose} [options] */
  function styleText(format, text, options) {
    requireType('text', 'string', text);
    const styles = [format].flat().map((name) => {
      if (!Object.hasOwn(STYLES, name))
        throw wrongValue('format', name, `must be one of: ${Object.keys(STYLES).join(', ')}`);
      return STYLES[name];
    });
    const { stream = api.process.stdout, validateStream = true } = options ?? {};
    const forced = api.process.env.FORCE_COLOR;
    if (validateStream && !(forced === undefined ? stream.isTTY : /^(|[123]|true)$/.test(forced))) return text;
    return styles.reduceRight((inner, [on, off]) => `\x1b[${on}m${inner}\x1b[${off}m`, text);
  }

  /** @param {Function} original @param {string} message @param {string} [code] */
  function deprecate(original, message, code) {
    requireFunction('fn', original);
    let hasTold = false;
    /** @this {unknown} @param {unknown[]} args */
    function deprecated(...args) {
      if (!hasTold && !toldCodes.has(code)) api.process.emitWarning(message, 'DeprecationWarning', code);
      hasTold = true;
      if (code !== undefined) toldCodes.add(code);
      return new.target ? Reflect.construct(original, args, new.target) : Reflect.apply(original, this, args);
    }
    if (original.prototype) deprecated.prototype = original.prototype;
    return Object.setPrototypeOf(deprecated, original);
  }

  /** @param {string} section @param {AnyFunction} [whenUsed] */
  function debuglog(section, whenUsed) {
    const patternOf = (/** @type {string} */ name) => name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*');
    const names = `${api.process.env.NODE_DEBUG ?? ''}`.split(',').filter(Boolean);
    const enabled = names.some((name) => new RegExp(`^${patternOf(name)}$`, 'i').test(section));
    let tell = whenUsed;
    /** @param {unknown[]} args */
    function log(...args) {
      const once = tell;
      tell = undefined;
      once?.(log);
      if (enabled)
        api.process.stderr.write(`${section.toUpperCase()} ${api.process.pid}: ${api.formatForNode(...args)}\n`);
    }
    return Object.assign(log, { enabled });
  }

  /** @param {string} text */
  function stripVTControlCharacters(text) {
    requireType('str', 'string', text);
    return text.replace(CONTROL_SEQUENCE, '');
  }

  return { nodeTextTools: { debuglog, deprecate, stripVTControlCharacters, styleText } };
};
