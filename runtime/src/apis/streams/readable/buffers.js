// The buffers that pass between a stream of bytes and its source and readers.

/** @param {Api} api */
(api) => {
  'use strict';
  const { refusal } = api.streamTools;
  /** @type {Record<string, any>} */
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

  /** @param {string} place @param {unknown} value */
  function requireView(place, value) {
    if (!ArrayBuffer.isView(value) || api.kindOf(value.buffer) !== 'ArrayBuffer') {
      throw refusal(place, "parameter 1 is not of type 'ArrayBufferView'.");
    }
  }

  /** @param {ArrayBufferView} view @returns {number} */
  function elementSizeOf(view) {
    const kind = api.kindOf(view);
    return kind === 'DataView' ? 1 : VIEWS[kind].BYTES_PER_ELEMENT;
  }

  const isDetached = (/** @type {any} */ buffer) => buffer.detached;

  /** https://streams.spec.whatwg.org/#transfer-array-buffer @param {any} buffer @returns {ArrayBuffer} */
  const transfer = (buffer) => buffer.transferToFixedLength();

  /** @param {ArrayBufferLike} buffer @param {number} offset @param {number} length */
  function copyOf(buffer, offset, length) {
    const copy = new Uint8Array(length);
    copy.set(new Uint8Array(buffer, offset, length));
    return copy;
  }

  /** https://streams.spec.whatwg.org/#pull-into-descriptor */
  class PullInto {
    buffer;
    bufferLength;
    offset;
    length;
    filled = 0;
    minimumFill;
    elementSize;
    readerType;
    #View;

    /**
     * Takes the view's buffer from whoever had it.
     * @param {ArrayBufferView} view @param {number} min @param {'default' | 'byob' | 'none'} readerType
     */
    constructor(view, min, readerType) {
      this.#View = VIEWS[api.kindOf(view)];
      this.elementSize = elementSizeOf(view);
      this.minimumFill = min * this.elementSize;
      this.offset = view.byteOffset;
      this.length = view.byteLength;
      this.readerType = readerType;
      this.buffer = transfer(view.buffer);
      this.bufferLength = this.buffer.byteLength;
    }

    /** https://streams.spec.whatwg.org/#readable-byte-stream-controller-convert-pull-into-descriptor */
    result() {
      return new this.#View(transfer(this.buffer), this.offset, this.filled / this.elementSize);
    }

    /**
     * https://streams.spec.whatwg.org/#readable-byte-stream-controller-fill-pull-into-descriptor-from-queue
     * @param {SizedQueue} queue
     */
    fillFrom(queue) {
      const reachable = Math.min(this.filled + queue.totalSize, this.length);
      const aligned = reachable - (reachable % this.elementSize);
      const isReady = aligned >= this.minimumFill;
      const goal = isReady ? aligned : reachable;
      const destination = new Uint8Array(this.buffer);
      while (this.filled < goal) {
        const head = queue.peek();
        const count = Math.min(goal - this.filled, head.length);
        destination.set(new Uint8Array(head.buffer, head.offset, count), this.offset + this.filled);
        this.filled += count;
        if (count === head.length) queue.dequeue();
        else queue.shrinkFirst(count);
        head.offset += count;
        head.length -= count;
      }
      return isReady;
    }
  }

  return { streamBuffers: { PullInto, copyOf, elementSizeOf, isDetached, requireView, transfer } };
};
