// https://html.spec.whatwg.org/multipage/structured-data.html
//
// What the walk in `messaging/records.rs` must know of each kind of object but the plain ones and arrays.
// The fields of a record can cross threads, so they are only primitives, buffers and pixels.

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

  /**
   * Its fields, the parts that it is made from, and the contents that are put in afterwards.
   * @param {any} value @returns {[unknown[], unknown[], unknown[]]}
   */
  function describeForClone(value) {
    if (typeof value === 'function') throw refuse(Function.prototype.toString.call(value));
    if (typeof value === 'symbol') throw refuse(String(value));
    const kind = kindOf(value);
    if (ArrayBuffer.isView(value)) {
      const length = kind === 'DataView' ? value.byteLength : /** @type {Uint8Array} */ (value).length;
      return [['View', kind, value.byteOffset, length], [value.buffer], []];
    }
    switch (kind) {
      case 'Map':
        return [[kind], [], Array.from(value).flat()];
      case 'Set':
        return [[kind], [], Array.from(value)];
      case 'Error': {
        if (tagOf(value) === 'DOMException') return [['DOMException', `${value.name}`, `${value.message}`], [], []];
        const message = Object.getOwnPropertyDescriptor(value, 'message')?.value;
        const { stack } = value;
        const fields = [kind, `${value.name}`, `${message ?? ''}`, typeof stack === 'string' ? stack : undefined];
        return [fields, [], 'cause' in value ? [value.cause] : []];
      }
      case 'ImageData':
        return [[kind, value.width], [value.data], []];
      default:
        return [[kind, ...fieldsOf(kind, value)], [], []];
    }
  }

  /** For an object that holds no other. @param {string} kind @param {any} value @returns {unknown[]} */
  function fieldsOf(kind, value) {
    switch (kind) {
      case 'BigInt':
        return [BigInt.prototype.valueOf.call(value)];
      case 'Boolean':
        return [Boolean.prototype.valueOf.call(value)];
      case 'Number':
        return [Number.prototype.valueOf.call(value)];
      case 'String':
        return [String.prototype.valueOf.call(value)];
      case 'Date':
        return [Date.prototype.getTime.call(value)];
      case 'RegExp':
        return [`${value.source}`, `${value.flags}`];
      case 'ArrayBuffer':
        if (value.detached) throw refuse('A detached ArrayBuffer');
        return [value.slice(0)];
      case 'SharedArrayBuffer':
        if (!api.isNode()) throw refuse('SharedArrayBuffer object');
        return api.sharedMemory.fieldsOf(value);
      case 'Blob':
      case 'File':
        return [api.bytesOfBlob(value), value.type, value.name, value.lastModified];
      case 'ImageBitmap':
        return api.pictureTransfers.fieldsOf(value);
      case 'DOMPoint':
      case 'DOMPointReadOnly':
        return [value.x, value.y, value.z, value.w];
      case 'DOMRect':
      case 'DOMRectReadOnly':
        return [value.x, value.y, value.width, value.height];
      case 'DOMMatrix':
      case 'DOMMatrixReadOnly':
        return value.is2D ? [...'abcdef'].map((it) => value[it]) : [...value.toFloat64Array()];
      default:
        throw refuse(kind === 'Proxy' ? '#<Object>' : `${tagOf(value)} object`);
    }
  }

  /** @param {any[]} fields @param {any[]} parts */
  function createClone([kind, a, b, c, d, ...rest], [part]) {
    switch (kind) {
      case 'Map':
        return new Map();
      case 'Set':
        return new Set();
      case 'Error':
        return defineHidden(new (Object.hasOwn(ERRORS, a) ? ERRORS[a] : Error)(b || undefined), 'stack', c);
      case 'DOMException':
        return new api.DOMException(b, a);
      case 'View':
        return new VIEWS[a](part, b, c);
      case 'SharedArrayBuffer':
        return api.sharedMemory.create(a, b);
      case 'Date':
        return new Date(a);
      case 'RegExp':
        return new RegExp(a, b);
      case 'Blob':
        return new api.Blob([a], { type: b });
      case 'File':
        return new api.File([a], c, { type: b, lastModified: d });
      case 'ImageData':
        return new api.ImageData(part, a);
      case 'ImageBitmap':
        return api.pictureTransfers.bitmapOf([a, b, c]);
      case 'DOMPoint':
      case 'DOMPointReadOnly':
      case 'DOMRect':
      case 'DOMRectReadOnly':
        return new api[/** @type {'DOMPoint'} */ (kind)](a, b, c, d);
      case 'DOMMatrix':
      case 'DOMMatrixReadOnly':
        return new api[/** @type {'DOMMatrix'} */ (kind)]([a, b, c, d, ...rest]);
      default:
        return Object(a);
    }
  }

  /** @param {object} object @param {string} key @param {unknown} value */
  const defineHidden = (object, key, value) =>
    Object.defineProperty(object, key, { value, writable: true, configurable: true });

  /** @param {any} value @param {unknown[]} contents */
  function fillClone(value, contents) {
    const kind = kindOf(value);
    if (kind === 'Error') defineHidden(value, 'cause', contents[0]);
    else if (kind === 'Set') contents.forEach((it) => value.add(it));
    else for (let at = 0; at < contents.length; at += 2) value.set(contents[at], contents[at + 1]);
  }

  /**
   * The ports, the streams and the canvases, their kinds, and the steps that detach all and give the ports to carry.
   * Those steps add each canvas's kind, which is a list of its fields.
   * @param {any[]} transfer
   */
  function planTransfer(transfer) {
    const groups = Object.groupBy(transfer, (it) => (STREAMS.has(kindOf(it)) ? 'streams' : `${kindOf(it)}`));
    const {
      ArrayBuffer: buffers = [],
      ImageBitmap: bitmaps = [],
      OffscreenCanvas: canvases = [],
      streams = [],
    } = groups;
    const others = new Set([...buffers, ...bitmaps, ...canvases, ...streams]);
    const ports = transfer.filter((it) => !others.has(it));
    if (
      new Set(transfer).size < transfer.length ||
      transfer.some((it) => it.detached) ||
      !ports.every((it) => api.canShipPort(it))
    ) {
      throw refuse('A value in the transfer list');
    }
    if (streams.length && api.isNode()) {
      throw new api.DOMException('jsloop cannot transfer a stream under Node.', 'NotSupportedError');
    }
    [...bitmaps, ...canvases].forEach((it) => api.pictureTransfers.check(it));

    /** @type {unknown[]} */
    const kinds = [...ports.map(() => 'MessagePort'), ...streams.map((it) => kindOf(it))];
    const objects = [...ports, ...streams, ...canvases];
    function complete() {
      streams.forEach((stream) => ports.push(...api.sendStream(stream)));
      for (const [port, fields] of canvases.map((it) => api.pictureTransfers.send(it))) {
        ports.push(port);
        kinds.push(fields);
      }
      bitmaps.forEach((it) => api.pictureTransfers.close(it));
      buffers.forEach((it) => api.detach(it));
      return ports.map((it) => api.shipPort(it));
    }
    return [objects, kinds, complete];
  }

  /** All the objects, and then the ports alone. @param {any[]} kinds @param {ShippedPort[]} shipped */
  function receiveTransfer(kinds, shipped) {
    const received = shipped.map((it) => /** @type {MessagePort} */ (api.receivePort(it)));
    const objects = kinds.map((kind) => {
      if (Array.isArray(kind)) return api.pictureTransfers.receive(received.shift(), kind);
      return STREAMS.has(kind) ? api.receiveStream(kind, received.splice(0, STREAMS.get(kind))) : received.shift();
    });
    return [objects, Object.freeze(objects.filter((_, index) => kinds[index] === 'MessagePort'))];
  }

  return { createClone, describeForClone, fillClone, planTransfer, receiveTransfer };
};
