// The readable side of a socket: what is buffered, and when its events come.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#readable-streams

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeBuffers, nodeErrors } = api;
  /** @typedef {Uint8Array | string} Chunk */

  class Reader {
    #stream;
    #source;
    /** @type {Chunk[]} */
    #chunks = [];
    /** @type {((bytes: Uint8Array | null) => string) | undefined} */
    #decode;
    #hasAsked = false;
    #hasSourceEnded = false;
    /** Whether the next chunk is to be announced by `readable`. */
    #isAwaited = false;
    #isAnnouncing = false;
    #isResuming = false;
    #isToppingUp = false;
    #isPulled = false;
    /** @type {boolean | undefined} */
    #wasPaused;
    /** What undoes each pipe. @type {Map<object, () => void>} */
    #pipes = new Map();
    /** @type {string | null} */
    encoding = null;
    /** Null until someone has chosen. @type {boolean | null} */
    flowing = null;
    length = 0;
    hasEnded = false;
    isClosed = false;

    /** @param {any} stream @param {number} limit @param {{ask(): void, ended(): void}} source */
    constructor(stream, limit, source) {
      this.#stream = stream;
      this.limit = limit;
      this.#source = source;
    }

    get isPaused() {
      return this.#wasPaused === true || this.flowing === false;
    }

    /** Takes null for the end. Returns whether there is room for more. @param {Uint8Array | null} bytes */
    receive(bytes) {
      this.#hasAsked = false;
      const chunk = this.#decode ? this.#decode(bytes) : bytes;
      if (bytes) {
        if (chunk.length) this.#add(chunk, 'push');
        this.#topUp();
        return this.length < this.limit || !this.length;
      }
      if (chunk?.length) this.#store(chunk, 'push');
      [this.#hasSourceEnded, this.#isAnnouncing] = [true, true];
      this.#announce();
      this.read(0);
      return false;
    }

    /** @param {any} given @param {string} [encoding] */
    unshift(given, encoding) {
      nodeErrors.requireChunk(given);
      if (!given.length) return;
      if (this.hasEnded) {
        const message = 'stream.unshift() after end event';
        this.#stream.destroy(nodeErrors.coded(Error, 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT', message));
        return;
      }
      const bytes = nodeBuffers.from(given, encoding ?? this.encoding ?? undefined);
      this.#add(this.encoding ? bytes.toString(this.encoding) : bytes, 'unshift');
      this.#topUp();
    }

    /** @param {Chunk} chunk @param {'push' | 'unshift'} end */
    #add(chunk, end) {
      if (this.flowing && !this.length && this.#stream.listenerCount('data')) {
        this.#stream.emit('data', chunk);
        return;
      }
      this.#store(chunk, end);
      if (this.#isAwaited) this.#announceSoon();
    }

    /** @param {Chunk} chunk @param {'push' | 'unshift'} end */
    #store(chunk, end) {
      this.#chunks[end](chunk);
      this.length += chunk.length;
    }

    #topUp() {
      if (this.#isToppingUp) return;
      this.#isToppingUp = true;
      nextTick(() => {
        const hasRoom = this.length < this.limit || (this.flowing && !this.length);
        if (hasRoom && !this.#hasSourceEnded && !this.#hasAsked) this.read(0);
        this.#isToppingUp = false;
      });
    }

    #announceSoon() {
      this.#isAwaited = false;
      if (!this.#isAnnouncing) nextTick(() => this.#announce());
      this.#isAnnouncing = true;
    }

    #announce() {
      if (!this.#stream.destroyed && (this.length || this.#hasSourceEnded)) {
        this.#stream.emit('readable');
        this.#isAnnouncing = false;
      }
      this.#isAwaited = !this.flowing && !this.#hasSourceEnded && this.length <= this.limit;
      this.#flow();
    }

    #flow() {
      while (this.flowing && this.read() !== null);
    }

    /** @param {number} [wanted] */
    #available(wanted) {
      if (wanted === undefined) return this.flowing && this.length ? this.#chunks[0].length : this.length;
      if (wanted <= this.length) return Math.max(wanted, 0);
      return this.#hasSourceEnded ? this.length : 0;
    }

    /** @param {number} [wanted] @returns {Chunk | null} */
    read(wanted) {
      if (wanted > this.limit) this.limit = 2 ** Math.ceil(Math.log2(wanted));
      if (wanted !== 0) this.#isAnnouncing = false;
      const count = this.#available(wanted);
      const isFull = this.length > 0 && this.length >= this.limit;
      if (this.#hasSourceEnded && !this.length) {
        this.#endSoon();
        return null;
      }
      if (wanted === 0 && this.#isAwaited && (isFull || this.#hasSourceEnded)) {
        this.#announceSoon();
        return null;
      }
      if (this.#hasSourceEnded && !count) return null;

      const wantsMore = this.#isAwaited || !this.length || this.length - count < this.limit;
      if (wantsMore && !this.#hasSourceEnded && !this.#hasAsked && !this.#stream.destroyed) {
        this.#hasAsked = true;
        this.#source.ask();
      }
      const chunk = count ? this.#take(count) : null;
      if (!count) this.#isAwaited = this.length <= this.limit;
      if (!this.length && !this.#hasSourceEnded) this.#isAwaited = true;
      if (!this.length && this.#hasSourceEnded && wanted !== count) this.#endSoon();
      if (count && !this.isClosed) this.#stream.emit('data', chunk);
      return chunk;
    }

    /** @param {number} count @returns {Chunk} */
    #take(count) {
      const pieces = [];
      for (let left = count; left > 0; left -= pieces.at(-1).length) {
        const chunk = this.#chunks.shift();
        if (chunk.length > left) this.#chunks.unshift(chunk.slice(left));
        pieces.push(chunk.length > left ? chunk.slice(0, left) : chunk);
      }
      this.length -= count;
      if (pieces.length === 1) return pieces[0];
      return this.encoding ? pieces.join('') : nodeBuffers.concat(pieces);
    }

    #endSoon() {
      if (this.hasEnded) return;
      nextTick(() => {
        if (this.hasEnded || this.length || this.isClosed || this.#stream.errored) return;
        this.hasEnded = true;
        this.#stream.emit('end');
        this.#source.ended();
      });
    }

    /** @param {string} encoding */
    setEncoding(encoding) {
      this.#decode = api.nodeEncodings.createDecoder(encoding);
      this.encoding = encoding;
      const texts = this.#chunks.splice(0).map((it) => (typeof it === 'string' ? it : this.#decode(it)));
      this.length = 0;
      if (texts.some(Boolean)) this.#store(texts.join(''), 'push');
    }

    pause() {
      if (this.flowing !== false) {
        this.flowing = false;
        this.#stream.emit('pause');
      }
      this.#wasPaused = true;
    }

    resume() {
      this.#wasPaused = false;
      if (this.flowing) return;
      this.flowing = !this.#isPulled;
      if (this.#isResuming) return;
      this.#isResuming = true;
      nextTick(() => {
        if (!this.#hasAsked) this.read(0);
        this.#isResuming = false;
        this.#stream.emit('resume');
        this.#flow();
        if (this.flowing && !this.#hasAsked) this.read(0);
      });
    }

    /** @param {string | symbol} type */
    listenerAdded(type) {
      if (type === 'data') {
        this.#isPulled = this.#stream.listenerCount('readable') > 0;
        if (this.flowing !== false) this.resume();
      } else if (type === 'readable' && !this.hasEnded && !this.#isPulled) {
        [this.#isPulled, this.#isAwaited] = [true, true];
        [this.flowing, this.#isAnnouncing] = [false, false];
        if (this.length) this.#announceSoon();
        else if (!this.#hasAsked) nextTick(() => this.read(0));
      }
    }

    /** @param {string | symbol} [type] */
    listenerRemoved(type = 'readable') {
      if (type !== 'readable') return;
      nextTick(() => {
        this.#isPulled = this.#stream.listenerCount('readable') > 0;
        if (this.#isResuming && this.#wasPaused === false) this.flowing = true;
        else if (this.#stream.listenerCount('data')) this.resume();
        else if (!this.#isPulled) this.flowing = null;
      });
    }

    /** @param {any} destination @param {boolean} endsIt */
    pipe(destination, endsIt) {
      const stream = this.#stream;
      const end = () => (endsIt ? destination.end?.() : this.unpipe(destination));
      /** @type {[any, string, AnyFunction][]} */
      const listeners = [
        [stream, 'end', end],
        [stream, 'data', (chunk) => destination.write(chunk) === false && this.pause()],
        [destination, 'drain', () => this.resume()],
        [destination, 'close', () => this.unpipe(destination)],
        [destination, 'finish', () => this.unpipe(destination)],
      ];
      for (const [emitter, type, listener] of listeners) emitter.on?.(type, listener);
      this.#pipes.set(destination, () => {
        for (const [emitter, type, listener] of listeners) emitter.off?.(type, listener);
      });
      if (this.hasEnded) nextTick(end);
      destination.emit?.('pipe', stream);
      if (destination.writableNeedDrain) this.pause();
      else if (!this.flowing) this.resume();
    }

    /** With no destination, it undoes every pipe. @param {any} [only] */
    unpipe(only) {
      for (const [destination, undo] of this.#pipes) {
        if (only && only !== destination) continue;
        this.#pipes.delete(destination);
        if (!this.#pipes.size) this.pause();
        undo();
        /** @type {any} */ (destination).emit?.('unpipe', this.#stream);
      }
    }

    async *iterate() {
      const stream = this.#stream;
      /** Null once the stream has ended well. @type {unknown} */
      let outcome;
      let wake = () => {};
      const finish = (/** @type {unknown} */ error = null) => {
        if (outcome === undefined) outcome = error;
        wake();
      };
      const closed = () => {
        const premature = () => nodeErrors.coded(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close');
        finish(stream.errored ?? (this.hasEnded ? null : premature()));
      };
      stream.on('readable', () => wake());
      stream.on('end', finish).on('error', finish).on('close', closed);
      if (this.isClosed || this.hasEnded) nextTick(closed);
      try {
        while (true) {
          const chunk = stream.destroyed ? null : this.read();
          if (chunk !== null) {
            yield chunk;
            continue;
          }
          if (outcome) throw outcome;
          if (outcome === null) return;
          // Observable: Node's streams await too.
          await new Promise((resolve) => (wake = () => resolve(undefined)));
        }
      } finally {
        stream.destroy(stream.readable || stream.writable ? nodeErrors.aborted() : undefined);
      }
    }
  }

  return { SocketReader: Reader };
};
