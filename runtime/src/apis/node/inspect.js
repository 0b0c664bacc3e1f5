// Values as Node's console prints them.
// https://nodejs.org/docs/latest-v20.x/api/util.html#utilinspectobject-options

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const custom = Symbol.for('nodejs.util.inspect.custom');
  /** `compact` bounds the levels within an object that is kept on one line. @type {Record<string, any>} */
  const defaults = Object.seal({
    showHidden: false,
    depth: 2,
    colors: false,
    customInspect: true,
    showProxy: false,
    maxArrayLength: 100,
    maxStringLength: 10000,
    breakLength: 80,
    compact: 3,
    sorted: false,
    getters: false,
    numericSeparator: false,
  });
  /** The codes that turn each colour on and off. @type {Record<string, number[]>} */
  const STYLES = {
    special: [36, 39],
    number: [33, 39],
    bigint: [33, 39],
    boolean: [33, 39],
    undefined: [90, 39],
    null: [1, 22],
    string: [32, 39],
    symbol: [32, 39],
    date: [35, 39],
    regexp: [31, 39],
  };
  const ESCAPE = '\x1b';
  // oxlint-disable-next-line no-control-regex -- A terminal's codes begin with a control character.
  const COLOUR = /\x1b\[\d\d?m/g;
  const SHORTEST_SPLIT_STRING = 17;
  /**
   * @typedef {{options: Record<string, any>, stylize(text: string, style: string): string, parents: object[],
   *   circular: object[], level: number, indent: number}} State
   */
  /** @type {(text: string, state: State) => number} */
  const widthOf = (text, state) => (state.options.colors ? text.replace(COLOUR, '') : text).length;
  const plural = (/** @type {number} */ count, /** @type {string} */ noun) =>
    `${count} ${noun}${count === 1 ? '' : 's'}`;

  /** @param {string} text */
  function quote(text) {
    const mark = ["'", '"', '`'].find((it) => !text.includes(it)) ?? "'";
    const escaped = JSON.stringify(text)
      .slice(1, -1)
      .replaceAll('\\"', '"')
      .replace(/\\u00(..)/g, (_, hex) => `\\x${hex.toUpperCase()}`);
    return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
  }

  /** @param {unknown} value */
  function primitive(value) {
    if (typeof value === 'string') return quote(value);
    return typeof value === 'bigint' ? `${value}n` : Object.is(value, -0) ? '-0' : String(value);
  }

  /** @param {string} text @param {State} state */
  function styledString(text, { options, stylize, indent }) {
    const shown = text.slice(0, options.maxStringLength);
    const isSplit = shown.length >= SHORTEST_SPLIT_STRING && shown.length > options.breakLength - indent - 4;
    const lines = (isSplit ? shown.split(/(?<=\n)/) : [shown]).map((line) => stylize(quote(line), 'string'));
    const more = text.length - shown.length;
    return lines.join(` +\n${' '.repeat(indent + 2)}`) + (more ? `... ${plural(more, 'more character')}` : '');
  }

  /** The first items of a collection, and a count of the rest. @param {any} collection @param {State} state */
  function limited(collection, state, /** @type {(item: any) => string} */ describe) {
    const items = [...collection].slice(0, state.options.maxArrayLength).map(describe);
    const more = collection.size - items.length;
    return more ? [...items, `... ${plural(more, 'more item')}`] : items;
  }

  /** @param {any} value @param {string | symbol} key @param {State} state */
  function member(value, key, state) {
    const { get, set, value: held } = Object.getOwnPropertyDescriptor(value, key);
    if (!get && !set) return nested(held, state);
    return state.stylize(`[${[get && 'Getter', set && 'Setter'].filter(Boolean).join('/')}]`, 'special');
  }

  /** @param {unknown} value @param {State} state */
  function nested(value, state) {
    state.indent += 2;
    const text = show(value, state);
    state.indent -= 2;
    return text;
  }

  /** @param {any} list @param {State} state */
  function elements(list, state) {
    const items = [];
    let index = 0;
    while (index < list.length && items.length < state.options.maxArrayLength) {
      const start = index;
      while (index < list.length && !Object.hasOwn(list, index)) index++;
      if (index > start) items.push(state.stylize(`<${plural(index - start, 'empty item')}>`, 'undefined'));
      else items.push(member(list, `${index++}`, state));
    }
    return index < list.length ? [...items, `... ${plural(list.length - index, 'more item')}`] : items;
  }

  /** Boa keeps no text for a class, but only a class of script has a fixed `prototype`. @param {Function} value */
  function isClass(value) {
    const prototype = Object.getOwnPropertyDescriptor(value, 'prototype');
    return prototype?.writable === false && api.isScripted(value);
  }

  /**
   * What is before the brackets, whether it can stand alone, and what is within.
   * @param {any} value @param {string} name @param {State} state
   * @returns {{head: string, isWhole?: boolean, style?: string, items?: () => string[]}}
   */
  function takeApart(value, name, state) {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (value.length !== undefined && (Array.isArray(value) || ArrayBuffer.isView(value)))
      return {
        head: name === 'Array' ? '' : `${name}(${/** @type {any} */ (value).length})`,
        items: () => elements(value, state),
      };
    if (value instanceof Map || value instanceof Set) {
      const pair = (/** @type {unknown[]} */ entry) => entry.map((part) => nested(part, state)).join(' => ');
      const describe = value instanceof Map ? pair : (/** @type {unknown} */ item) => nested(item, state);
      return { head: `${name}(${value.size})`, items: () => limited(value, state, describe) };
    }
    if (kind === 'WeakMap' || kind === 'WeakSet') {
      return { head: name, items: () => [state.stylize('<items unknown>', 'special')] };
    }
    if (value instanceof Date) {
      const head = Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString();
      return { head, isWhole: true, style: 'date' };
    }
    if (value instanceof RegExp) return { head: value.toString(), isWhole: true, style: 'regexp' };
    if (Error.isError(value)) {
      const stack = `${value.stack || value}`;
      const items = () => (Object.hasOwn(value, 'cause') ? [`[cause]: ${nested(value.cause, state)}`] : []);
      return {
        head: (stack.includes('\n    at ') ? stack : `[${stack}]`).replaceAll('\n', `\n${' '.repeat(state.indent)}`),
        isWhole: true,
        items,
      };
    }
    if (typeof value === 'function') {
      const parent = Object.getPrototypeOf(value).name;
      const head = isClass(value)
        ? `[class ${value.name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`
        : `[${kind}${value.name ? `: ${value.name}` : ' (anonymous)'}]`;
      return { head, isWhole: true, style: 'special' };
    }
    if (['Number', 'String', 'Boolean', 'Symbol', 'BigInt'].includes(kind)) {
      return { head: `[${kind}: ${primitive(value.valueOf())}]`, isWhole: true, style: kind.toLowerCase() };
    }
    const promise = api.promiseState(value);
    if (promise) {
      const mark = state.stylize(`<${promise.state}>`, 'special');
      const settled = () => (promise.state === 'rejected' ? `${mark} ` : '') + nested(promise.value, state);
      return { head: name, items: () => [promise.state === 'pending' ? mark : settled()] };
    }
    if (!name) return { head: `[${kind}: null prototype]` };
    return { head: (kind === 'Object' || kind === name ? name : `${name} [${kind}]`).replace(/^Object$/, '') };
  }

  /**
   * Sets a long list of short items out in columns, roughly as wide as it is tall.
   * @param {string[]} items @param {any} list @param {State} state
   */
  function inColumns(items, list, state) {
    const { breakLength, compact, maxArrayLength } = state.options;
    const cells = items.length > maxArrayLength ? items.slice(0, -1) : items;
    const lengths = cells.map((cell) => widthOf(cell, state));
    const total = lengths.reduce((sum, length) => sum + length + 2, 0);
    const widest = lengths.reduce((most, length) => Math.max(most, length), 0) + 2;
    if (widest * 3 + state.indent >= breakLength || (total / widest <= 5 && widest > 8)) return items;
    const bias = Math.max(widest - 3 - Math.sqrt(widest - total / items.length), 1);
    const fitting = Math.floor((breakLength - state.indent) / widest);
    const count = Math.min(Math.round(Math.sqrt(2.5 * bias * cells.length) / bias), fitting, compact * 4, 15);
    if (count <= 1) return items;
    const widths = Array(count).fill(0);
    lengths.forEach((length, index) => (widths[index % count] = Math.max(widths[index % count], length)));
    const areNumbers = items.every((_, index) => ['number', 'bigint'].includes(typeof list[index]));
    const padded = cells.map((cell, index) => {
      const padding = ' '.repeat(widths[index % count] - lengths[index]);
      return areNumbers ? `${padding}${cell}, ` : `${cell}, ${padding}`;
    });
    const rows = Array.from({ length: Math.ceil(cells.length / count) }, (_, row) => {
      return padded
        .slice(row * count, (row + 1) * count)
        .join('')
        .trimEnd()
        .slice(0, -1);
    });
    return [...rows, ...items.slice(cells.length)];
  }

  /** @param {object} value @param {string | symbol} key @param {State} state */
  function label(value, key, { stylize }) {
    if (typeof key === 'symbol') return `[${stylize(String(key), 'symbol')}]`;
    if (!Object.prototype.propertyIsEnumerable.call(value, key)) return `[${key}]`;
    return /^[a-z_]\w*$/i.test(key) ? key : stylize(quote(key), 'string');
  }

  /** @param {any} value @param {State} state @returns {string} */
  function show(value, state) {
    const { options, stylize } = state;
    if (typeof value === 'string') return styledString(value, state);
    if (Object(value) !== value) return stylize(primitive(value), value === null ? 'null' : typeof value);
    const level = state.parents.length;
    if (options.customInspect && typeof value[custom] === 'function' && value.constructor?.prototype !== value) {
      const depth = options.depth - level;
      const replacement = value[custom](depth, { ...options, depth, stylize }, inspect);
      if (typeof replacement === 'string') return replacement.replaceAll('\n', `\n${' '.repeat(state.indent)}`);
      if (replacement !== value) return show(replacement, state);
    }
    if (state.parents.includes(value)) {
      return stylize(`[Circular *${state.circular.indexOf(value) + 1 || state.circular.push(value)}]`, 'special');
    }
    const name = Object.getPrototypeOf(value) ? Object.getPrototypeOf(value).constructor?.name || 'Object' : '';
    const { head, isWhole, style, items: contents } = takeApart(value, name, state);
    const isList = value.length !== undefined && (Array.isArray(value) || ArrayBuffer.isView(value));
    const hasIndices = isList || value instanceof String;
    const keys = Reflect.ownKeys(value).filter(
      (key) =>
        !(hasIndices && typeof key === 'string' && /^\d+$/.test(key)) &&
        (options.showHidden || Object.prototype.propertyIsEnumerable.call(value, key)),
    );
    if (level > options.depth && (keys.length || value.size || (isList && /** @type {any} */ (value).length))) {
      return stylize(name ? `[${name}]` : head, 'special');
    }

    state.parents.push(value);
    const [levelBefore, items] = [state.level, ((state.level = level), contents?.() ?? [])];
    const properties = keys.map((key) => `${label(value, key, state)}: ${member(value, key, state)}`);
    const attributes = api.plainAttributes(value);
    properties.unshift(...Object.keys(attributes).map((key) => `${key}: ${member(attributes, key, state)}`));
    const sort = (/** @type {string[]} */ all) => all.sort(options.sorted === true ? undefined : options.sorted);
    items.push(...(options.sorted && isList ? sort(properties) : properties));
    if (options.sorted && !isList) sort(items);
    state.parents.pop();
    const number = state.circular.indexOf(value) + 1;
    const reference = number ? `${stylize(`<ref *${number}>`, 'special')} ` : '';
    const [open, close] = [reference + (head && `${head} `) + (isList ? '[' : '{'), isList ? ']' : '}'];
    if (!items.length) {
      state.level = levelBefore;
      return isWhole ? stylize(head, style) : open + close;
    }
    const rows = isList && items.length > 6 && options.compact ? inColumns(items, value, state) : items;
    const length = items.reduce((sum, item) => sum + widthOf(item, state) + 2, state.indent + open.length + 10);
    const isShallow = rows === items && state.level - level < options.compact;
    const fits = isShallow && length <= options.breakLength && ![open, ...items].some((it) => it.includes('\n'));
    const newLine = `\n${' '.repeat(state.indent)}`;
    if (fits) return `${open} ${items.join(', ')} ${close}`;
    return `${open}${newLine}  ${rows.join(`,${newLine}  `)}${newLine}${close}`;
  }

  /** @param {unknown} value @param {Record<string, any>} options */
  function inspectWith(value, options) {
    for (const name of ['depth', 'maxArrayLength', 'maxStringLength']) options[name] ??= Infinity;
    /** @type {State['stylize']} */
    const stylize = (text, style) => {
      const codes = options.colors && STYLES[style];
      return codes ? `${ESCAPE}[${codes[0]}m${text}${ESCAPE}[${codes[1]}m` : text;
    };
    return show(value, { options, stylize, parents: [], circular: [], level: 0, indent: 0 });
  }

  /** @param {unknown} value @param {any} [given] @param {number | null} [depth] @param {boolean} [colors] */
  function inspect(value, given, depth = defaults.depth, colors = defaults.colors) {
    const options = { ...defaults, depth, colors, ...(typeof given === 'boolean' ? { showHidden: given } : given) };
    const isSet = (/** @type {string} */ name) => (name === 'compact' ? options.compact === true : options[name]);
    const lacking = ['compact', 'getters', 'numericSeparator', 'showProxy'].find(isSet);
    if (lacking) throw api.nodeErrors.unsupported(`the option \`${lacking}: ${options[lacking]}\` of inspect`);
    return inspectWith(value, options);
  }
  Object.defineProperty(inspect, 'defaultOptions', {
    get: () => defaults,
    set(options) {
      Object.assign(defaults, options);
    },
  });

  /** @param {unknown} value */
  function asJson(value) {
    try {
      return `${JSON.stringify(value)}`;
    } catch (error) {
      if (error instanceof TypeError && /c(ircular|yclic)/i.test(error.message)) return '[Circular]';
      throw error;
    }
  }

  /** @type {Record<string, (value: any, options?: object) => string>} */
  const SPECIFIERS = {
    s: (value, options) =>
      typeof value === 'string'
        ? value
        : Object(value) === value &&
            value.toString &&
            !/^(Object|Array)$/.test(value.constructor?.name) &&
            value.toString !== Object.prototype.toString
          ? `${value}`
          : inspect(value, { ...options, colors: false, depth: 0 }),
    d: (value) => primitive(typeof value === 'bigint' ? value : typeof value === 'symbol' ? NaN : Number(value)),
    i: (value) => primitive(typeof value === 'bigint' ? value : parseInt(String(value))),
    f: (value) => primitive(parseFloat(String(value))),
    j: asJson,
    o: (value, options) => inspect(value, { ...options, depth: 4, showHidden: true }),
    O: (value, options) => inspect(value, options),
    c: () => '',
  };

  /** @param {object | undefined} options @param {unknown[]} args */
  function formatWithOptions(options, ...args) {
    const rest = args.slice(1);
    const fill = (/** @type {string} */ whole, /** @type {string} */ letter) =>
      letter === '%' ? '%' : rest.length ? SPECIFIERS[letter](rest.shift(), options) : whole;
    const first = typeof args[0] === 'string' && rest.length ? args[0].replace(/%([sdifjoOc%])/g, fill) : args[0];
    return (args.length ? [first, ...rest] : [])
      .map((it) => (typeof it === 'string' ? it : inspect(it, options)))
      .join(' ');
  }

  const format = (/** @type {unknown[]} */ ...args) => formatWithOptions(undefined, ...args);

  return { formatWithOptions, formatForNode: format, inspectForNode: Object.assign(inspect, { custom }) };
};
