// https://html.spec.whatwg.org/multipage/structured-data.html
//
// A serialized value can cross threads: it holds only primitives, buffers and arrays of little
// depth. Each object becomes a record, `[kind, ...contents]`, and a reference to it `[index]`.

/** @param {Api} api */
(api) => {
  'use strict';
  const { kindOf } = api;
  const ERRORS = /** @type {Record<string, ErrorConstructor>} */ ({
    Error,
    EvalError,
    RangeError,
    ReferenceError,
    SyntaxError,
    TypeError,
    URIError,
  });
  /** @type {Record<string, new (buffer: ArrayBuffer, offset: number, length: number) => ArrayBufferView>} */
  const VIEWS = {
    BigInt64Array,
    BigUint64Array,
    DataView,
    Float16Array,
    Float32Array,
    Float64Array,
    Int8Array,
    Int16Array,
    Int32Array,
    Uint8Array,
    Uint8ClampedArray,
    Uint16Array,
    Uint32Array,
  };
  /** For each kind of stream, how many ports stand for it in a message. @type {Map<string, number>} */
  const STREAMS = new Map([
    ['ReadableStream', 1],
    ['TransformStream', 2],
    ['WritableStream', 1],
  ]);
  const tagOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value).slice(8, -1);
  const refuse = (/** @type {string} */ what) => new api.DOMException(`${what} could not be cloned.`, 'DataCloneError');

  /** @type {(record: any[], value: any, refer: (value: any) => unknown) => void} */
  function describe(record, value, refer) {
    const kind = kindOf(value);
    if (kind === 'Proxy') throw refuse('#<Object>');
    // A global, or an instance that holds no state, is an ordinary object to the engine.
    if (kind === 'Object' && tagOf(value) !== kind) throw refuse(`${tagOf(value)} object`);
    record.push(ArrayBuffer.isView(value) ? 'View' : kind);
    switch (record[0]) {
      case 'Array':
      case 'Object':
        record.push(kind === 'Array' ? value.length : 0);
        for (const key of Object.keys(value)) record.push(key, refer(value[key]));
        return;
      case 'Map':
        return Array.from(value).forEach(([key, it]) => record.push(refer(key), refer(it)));
      case 'Set':
        return Array.from(value).forEach((it) => record.push(refer(it)));
      case 'Error':
        if (tagOf(value) === 'DOMException') record[0] = 'DOMException';
        return void record.push(
          `${value.name}`,
          `${(record[0] === 'Error' ? Object.getOwnPropertyDescriptor(value, 'message')?.value : value.message) ?? ''}`,
          refer(value.stack),
          'cause' in value,
          refer(value.cause),
        );
      case 'View':
        return void record.push(kind, refer(value.buffer), value.byteOffset, value.length ?? value.byteLength);
      case 'BigInt':
      case 'Boolean':
      case 'Number':
      case 'String':
      case 'Date':
        return void record.push(refer(value.valueOf()));
      case 'RegExp':
        return void record.push(value.source, value.flags);
      case 'ArrayBuffer':
        if (value.detached) throw refuse('A detached ArrayBuffer');
        return void record.push(value.slice(0));
      case 'Blob':
      case 'File':
        return void record.push(api.bytesOfBlob(value), value.type, value.name, value.lastModified);
      case 'ImageData':
        return void record.push(refer(value.data), value.width);
      case 'DOMPoint':
        return void record.push(value.x, value.y, value.z, value.w);
      case 'DOMRect':
        return void record.push(value.x, value.y, value.width, value.height);
      case 'DOMMatrix':
        return void record.push(...(value.is2D ? [...'abcdef'].map((it) => value[it]) : value.toFloat64Array()));
      default:
        throw refuse(`${tagOf(value)} object`);
    }
  }

  /** @type {Internal['serialize']} */
  function serialize(root, options) {
    const list =
      options && Symbol.iterator in Object(options) ? options : /** @type {{transfer?: any}} */ (options)?.transfer;
    const transfer = list === undefined ? [] : [...list];
    /** @type {any[][]} */
    const records = [];
    /** @type {Map<unknown, [number]>} */
    const memory = new Map();
    const buffers = transfer.filter((it) => kindOf(it) === 'ArrayBuffer');
    const streams = transfer.filter((it) => STREAMS.has(kindOf(it)));
    const ports = transfer.filter((it) => kindOf(it) !== 'ArrayBuffer' && !STREAMS.has(kindOf(it)));
    if (transfer.some((it) => Object(it) !== it)) throw new TypeError('A value in the transfer list is not an object.');
    if (
      new Set(transfer).size < transfer.length ||
      transfer.some((it) => it.detached) ||
      !ports.every((it) => api.canShipPort(it))
    ) {
      throw refuse('A value in the transfer list');
    }
    ports.forEach((it, index) => memory.set(it, [records.push(['MessagePort', index]) - 1]));
    if (streams.length && api.isNode()) {
      throw new api.DOMException('jsloop cannot transfer a stream under Node.', 'NotSupportedError');
    }
    let firstPort = ports.length;
    for (const stream of streams) {
      memory.set(stream, [records.push([kindOf(stream), firstPort]) - 1]);
      firstPort += STREAMS.get(kindOf(stream));
    }

    /** @param {any} value @returns {unknown} */
    function refer(value) {
      if (typeof value === 'function') throw refuse(Function.prototype.toString.call(value));
      if (typeof value === 'symbol') throw refuse(String(value));
      if (typeof value === 'bigint') return [`${value}`];
      if (typeof value !== 'object' || value === null) return value;
      if (!memory.has(value)) {
        memory.set(value, [records.push([]) - 1]);
        describe(records.at(-1), value, refer);
      }
      return memory.get(value);
    }

    const reference = refer(root);
    streams.forEach((stream) => ports.push(...api.sendStream(stream)));
    buffers.forEach((it) => api.detach(it));
    return [reference, records, ports.map((it) => api.shipPort(it))];
  }

  /**
   * The object, before anything that could lead back to it is put in.
   * @type {(record: any[], follow: (reference: unknown) => any) => any}
   */
  function shell([kind, a, b, c, d, ...rest], follow) {
    switch (kind) {
      case 'Map':
        return new Map();
      case 'Set':
        return new Set();
      case 'Error':
        return Object.defineProperty(new (Object.hasOwn(ERRORS, a) ? ERRORS[a] : Error)(b || undefined), 'stack', {
          value: follow(c),
          writable: true,
          configurable: true,
        });
      case 'DOMException':
        return new api.DOMException(b, a);
      case 'View':
        return new VIEWS[a](follow(b), c, d);
      case 'Date':
        return new Date(a);
      case 'RegExp':
        return new RegExp(a, b);
      case 'ArrayBuffer':
        return a;
      case 'Blob':
        return new api.Blob([a], { type: b });
      case 'File':
        return new api.File([a], c, { type: b, lastModified: d });
      case 'ImageData':
        return new api.ImageData(follow(a), b);
      case 'DOMPoint':
        return new api.DOMPoint(a, b, c, d);
      case 'DOMRect':
        return new api.DOMRect(a, b, c, d);
      case 'DOMMatrix':
        return new api.DOMMatrix([a, b, c, d, ...rest]);
      default:
        return Object(follow(a));
    }
  }

  /** @type {Internal['deserialize']} */
  function deserialize([root, records, links]) {
    const received = links.map((it) => api.receivePort(it));
    // The records begin with the ports that the page transferred, and then come the streams.
    const ports = Object.freeze(received.filter((_, index) => records[index]?.[0] === 'MessagePort'));
    /** @type {unknown[]} */
    const made = [...ports];
    while (STREAMS.has(records[made.length]?.[0])) {
      const [kind, firstPort] = records[made.length];
      made.push(api.receiveStream(kind, received.slice(firstPort)));
    }

    /** @param {any} reference @returns {any} */
    function follow(reference) {
      if (typeof reference !== 'object' || reference === null) return reference;
      const index = reference[0];
      if (typeof index === 'string') return BigInt(index);
      if (made[index]) return made[index];
      const record = records[index];
      const kind = record[0];
      const value = (made[index] = kind === 'Object' ? {} : kind === 'Array' ? [] : shell(record, follow));
      if (kind === 'Object' || kind === 'Array') {
        for (let at = 2; at < record.length; at += 2) {
          // Plain assignment is far quicker, but would call an inherited setter.
          if (record[at] in value)
            Object.defineProperty(value, record[at], {
              value: follow(record[at + 1]),
              writable: true,
              enumerable: true,
              configurable: true,
            });
          else value[record[at]] = follow(record[at + 1]);
        }
        if (kind === 'Array') value.length = record[1];
      }
      if (kind === 'Map')
        for (let at = 1; at < record.length; at += 2) value.set(follow(record[at]), follow(record[at + 1]));
      if (kind === 'Set') record.slice(1).forEach((it) => value.add(follow(it)));
      if (kind === 'Error' && record[4])
        Object.defineProperty(value, 'cause', { value: follow(record[5]), writable: true, configurable: true });
      return value;
    }

    return { data: follow(root), ports };
  }

  const structuredClone = (/** @type {unknown} */ value, /** @type {TransferOptions} */ options) =>
    deserialize(serialize(value, options)).data;
  return { deserialize, serialize, structuredClone };
};
