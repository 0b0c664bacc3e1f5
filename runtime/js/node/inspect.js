// Values as Node's console prints them.
// https://nodejs.org/docs/latest-v20.x/api/util.html#utilinspectobject-options

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const custom = Symbol.for('nodejs.util.inspect.custom');
  const MOST_ITEMS = 100;
  /** An object is kept on one line only if it has fewer levels within it than this. */
  const COMPACT_LEVELS = 3;
  /** @typedef {{depth: number, width: number, parents: object[], circular: object[], level: number, indent: number}} State */
  const plural = (/** @type {number} */ count, /** @type {string} */ noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

  /** @param {string} text */
  function quote(text) {
    const mark = ["'", '"', '`'].find((it) => !text.includes(it)) ?? "'";
    const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replace(/\\u00(..)/g, (_, hex) => `\\x${hex.toUpperCase()}`);
    return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
  }

  /** @param {unknown} value */
  function primitive(value) {
    if (typeof value === 'string') return quote(value);
    return typeof value === 'bigint' ? `${value}n` : Object.is(value, -0) ? '-0' : String(value);
  }

  /** @param {any} value @param {string | symbol} key @param {State} state */
  function member(value, key, state) {
    const { get, set, value: held } = Object.getOwnPropertyDescriptor(value, key);
    return get || set ? `[${[get && 'Getter', set && 'Setter'].filter(Boolean).join('/')}]` : nested(held, state);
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
    while (index < list.length && items.length < MOST_ITEMS) {
      const start = index;
      while (index < list.length && !Object.hasOwn(list, index)) index++;
      items.push(index > start ? `<${plural(index - start, 'empty item')}>` : member(list, `${index++}`, state));
    }
    return index < list.length ? [...items, `... ${plural(list.length - index, 'more item')}`] : items;
  }

  /** What is before the brackets, whether it can stand alone, and what is within. @type {(value: any, name: string, state: State) => {head: string, isWhole?: boolean, items?: () => string[]}} */
  function takeApart(value, name, state) {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (value.length !== undefined && (Array.isArray(value) || ArrayBuffer.isView(value))) return { head: name === 'Array' ? '' : `${name}(${/** @type {any} */ (value).length})`, items: () => elements(value, state) };
    if (value instanceof Map) return { head: `${name}(${value.size})`, items: () => [...value].map(([key, it]) => `${nested(key, state)} => ${nested(it, state)}`) };
    if (value instanceof Set) return { head: `${name}(${value.size})`, items: () => [...value].map((it) => nested(it, state)) };
    if (kind === 'WeakMap' || kind === 'WeakSet') return { head: name, items: () => ['<items unknown>'] };
    if (value instanceof Date) return { head: Number.isNaN(Number(value)) ? 'Invalid Date' : value.toISOString(), isWhole: true };
    if (value instanceof RegExp) return { head: `${value}`, isWhole: true };
    if (Error.isError(value)) {
      const stack = `${value.stack || value}`;
      const items = () => (Object.hasOwn(value, 'cause') ? [`[cause]: ${nested(value.cause, state)}`] : []);
      return { head: (stack.includes('\n    at ') ? stack : `[${stack}]`).replaceAll('\n', `\n${' '.repeat(state.indent)}`), isWhole: true, items };
    }
    if (typeof value === 'function') {
      const parent = Object.getPrototypeOf(value).name;
      const isClass = /^class\b/.test(`${value}`) || (kind === 'Function' && Object.getOwnPropertyDescriptor(value, 'prototype')?.writable === false && value.name && !(value.name in globalThis));
      return { head: isClass ? `[class ${value.name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]` : `[${kind}${value.name ? `: ${value.name}` : ' (anonymous)'}]`, isWhole: true };
    }
    if (['Number', 'String', 'Boolean', 'Symbol', 'BigInt'].includes(kind)) return { head: `[${kind}: ${primitive(value.valueOf())}]`, isWhole: true };
    const promise = api.promiseState(value);
    if (promise) return { head: name, items: () => [promise.state === 'pending' ? '<pending>' : (promise.state === 'rejected' ? '<rejected> ' : '') + nested(promise.value, state)] };
    if (!name) return { head: `[${kind}: null prototype]` };
    return { head: (kind === 'Object' || kind === name ? name : `${name} [${kind}]`).replace(/^Object$/, '') };
  }

  /** Sets a long list of short items out in columns, roughly as wide as it is tall. @param {string[]} items @param {any} list @param {State} state */
  function inColumns(items, list, state) {
    const cells = items.slice(0, MOST_ITEMS);
    const [total, widest] = [cells.reduce((sum, it) => sum + it.length + 2, 0), Math.max(...cells.map((it) => it.length)) + 2];
    if (widest * 3 + state.indent >= state.width || (total / widest <= 5 && widest > 8)) return items;
    const bias = Math.max(widest - 3 - Math.sqrt(widest - total / items.length), 1);
    const count = Math.min(Math.round(Math.sqrt(2.5 * bias * cells.length) / bias), Math.floor((state.width - state.indent) / widest), COMPACT_LEVELS * 4, 15);
    if (count <= 1) return items;
    const widths = Array.from({ length: count }, (_, column) => Math.max(...cells.filter((_it, index) => index % count === column).map((it) => it.length)));
    const areNumbers = items.every((_, index) => ['number', 'bigint'].includes(typeof list[index]));
    const row = (/** @type {string[]} */ it) => it.map((cell, column) => (areNumbers ? `${cell.padStart(widths[column])}, ` : `${cell}, `.padEnd(widths[column] + 2))).join('').trimEnd().slice(0, -1);
    return [...Array.from({ length: Math.ceil(cells.length / count) }, (_, index) => row(cells.slice(index * count, (index + 1) * count))), ...items.slice(MOST_ITEMS)];
  }

  /** @param {any} value @param {State} state @returns {string} */
  function show(value, state) {
    if (Object(value) !== value) return primitive(value);
    const level = state.parents.length;
    if (typeof value[custom] === 'function' && value.constructor?.prototype !== value) {
      const replacement = value[custom](state.depth - level, {}, inspect);
      if (replacement !== value) return typeof replacement === 'string' ? replacement : show(replacement, state);
    }
    if (state.parents.includes(value)) return `[Circular *${state.circular.indexOf(value) + 1 || state.circular.push(value)}]`;
    const name = Object.getPrototypeOf(value) ? Object.getPrototypeOf(value).constructor?.name || 'Object' : '';
    const { head, isWhole, items: contents } = takeApart(value, name, state);
    const isList = value.length !== undefined && (Array.isArray(value) || ArrayBuffer.isView(value));
    const isIndex = (/** @type {string | symbol} */ key) => (isList || value instanceof String) && typeof key === 'string' && /^\d+$/.test(key);
    const keys = Reflect.ownKeys(value).filter((key) => !isIndex(key) && Object.prototype.propertyIsEnumerable.call(value, key));
    if (level > state.depth && (keys.length || value.size || (isList && /** @type {any} */ (value).length))) return name ? `[${name}]` : head;

    state.parents.push(value);
    const label = (/** @type {string | symbol} */ key) => (typeof key === 'symbol' ? `[${String(key)}]` : /^[a-z_][\w]*$/i.test(key) ? key : quote(key));
    const [levelBefore, items] = [state.level, ((state.level = level), contents?.() ?? [])];
    items.push(...keys.map((key) => `${label(key)}: ${member(value, key, state)}`));
    state.parents.pop();
    const reference = state.circular.includes(value) ? `<ref *${state.circular.indexOf(value) + 1}> ` : '';
    const [open, close] = [reference + (head && `${head} `) + (isList ? '[' : '{'), isList ? ']' : '}'];
    if (!items.length) {
      state.level = levelBefore;
      return isWhole ? head : open + close;
    }
    const rows = isList && items.length > 6 ? inColumns(items, value, state) : items;
    const length = items.reduce((sum, it) => sum + it.length + 2, state.indent + open.length + 10);
    const fits = rows === items && state.level - level < COMPACT_LEVELS && length <= state.width && ![open, ...items].some((it) => it.includes('\n'));
    const newLine = `\n${' '.repeat(state.indent)}`;
    return fits ? `${open} ${items.join(', ')} ${close}` : `${open}${newLine}  ${rows.join(`,${newLine}  `)}${newLine}${close}`;
  }

  /** @param {unknown} value @param {{depth?: number | null, breakLength?: number}} [options] @param {number | null} [depthAsArgument] */
  function inspect(value, options, depthAsArgument = 2) {
    const { depth = depthAsArgument, breakLength = 80 } = options || {};
    return show(value, { depth: depth ?? Infinity, width: breakLength, parents: [], circular: [], level: 0, indent: 0 });
  }

  /** @type {Record<string, (value: any) => string>} */
  const SPECIFIERS = {
    s: (value) => (typeof value === 'string' ? value : Object(value) === value && value.toString && !/^(Object|Array)$/.test(value.constructor?.name) && value.toString !== Object.prototype.toString ? `${value}` : inspect(value, { depth: 0 })),
    d: (value) => primitive(typeof value === 'bigint' ? value : typeof value === 'symbol' ? NaN : Number(value)),
    i: (value) => primitive(typeof value === 'bigint' ? value : parseInt(String(value))),
    f: (value) => primitive(parseFloat(String(value))),
    j: (value) => `${JSON.stringify(value)}`,
    o: (value) => inspect(value, { depth: 4 }),
    O: (value) => inspect(value),
    c: () => '',
  };

  /** @param {unknown[]} args */
  function format(...args) {
    const rest = args.slice(1);
    const fill = (/** @type {string} */ whole, /** @type {string} */ letter) => (letter === '%' ? '%' : rest.length ? SPECIFIERS[letter](rest.shift()) : whole);
    const first = typeof args[0] === 'string' && rest.length ? args[0].replace(/%([sdifjoOc%])/g, fill) : args[0];
    return (args.length ? [first, ...rest] : []).map((it) => (typeof it === 'string' ? it : inspect(it))).join(' ');
  }

  return { formatForNode: format, inspectForNode: Object.assign(inspect, { custom }) };
};
