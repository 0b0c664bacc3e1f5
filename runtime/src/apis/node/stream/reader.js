// The readable side of a stream: what is buffered, when the source is asked, and when the events come.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#readable-streams
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { outOfRange, wrongType } = api.nodeErrors;
  const { Side, fail, streamError } = api.streamLifetime;
  const LARGEST_READ = 1 << 30;

  class ReadableState extends Side {
    /** @type {any[]} */
    #chunks = [];
    /** How many at its start have been read. */
    #spent = 0;
    /** Whether the next chunk is to be announced by `readable`. */
    #isAwaited = false;
    #isAnnouncing = false;
    #isResuming = false;
    /** What the script last asked for. @type {boolean | undefined} */
    #wasPaused;
    /** Whether the source has ended. */
    ended = false;
    endEmitted = false;
    dataEmitted = false;
    /** Whether the source has been asked, and has not answered. */
    reading = false;
    readingMore = false;
    readableListening = false;
    dataListening = false;
    /** Null until someone has chosen. @type {boolean | null} */
    flowing = null;
    /** @type {Loose[]} */
    pipes = [];
    hasHadManyPipes = false;
    /** The destinations that are full. */
    awaitedDrains = new Set();
    /** @type {Loose | null} */
    decoder = null;
    /** @type {string | null} */
    encoding = null;

    get buffer() {
      return this.#chunks.slice(this.#spent);
    }

    get isPaused() {
      return this.#wasPaused === true || this.flowing === false;
    }

    get #hasRoom() {
      return !this.ended && (this.length < this.highWaterMark || this.length === 0);
    }

    begin() {
      if (this.#isAwaited) this.#topUp();
    }

    /** Gives an error for what is no chunk. @param {any} chunk @param {string} [given] */
    #convert(chunk, given, goesFirst = false) {
      if (typeof chunk === 'string') {
        const encoding = given || this.defaultEncoding;
        if (encoding === this.encoding) return chunk;
        const bytes = api.nodeBuffers.from(chunk, encoding);
        return goesFirst && this.encoding ? bytes.toString(this.encoding) : bytes;
      }
      if (ArrayBuffer.isView(chunk)) return api.nodeBuffers.viewing(chunk);
      return chunk === undefined ? '' : wrongType('chunk', api.nodeErrors.CHUNK, chunk);
    }

    /** Takes null for the end. Returns whether there is room for more. @param {any} given @param {string} [encoding] */
    push(given, encoding, goesFirst = false) {
      if (given === null) return this.#end();
      let chunk = this.objectMode ? given : this.#convert(given, encoding, goesFirst);
      if (!this.objectMode && Error.isError(chunk)) return Boolean(fail(this.stream, chunk));
      const isEmpty = () => !this.objectMode && !chunk.length;
      if (!isEmpty() && (goesFirst ? this.endEmitted : this.ended)) {
        fail(this.stream, streamError(goesFirst ? 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT' : 'ERR_STREAM_PUSH_AFTER_EOF'));
        return false;
      }
      if (isEmpty() ? goesFirst : this.destroyed || this.errored) return isEmpty() && this.#hasRoom;
      if (!goesFirst) {
        this.reading = false;
        if (this.decoder && !(this.objectMode && encoding)) chunk = this.decoder.write(chunk);
      }
      if (!isEmpty()) this.#add(chunk, goesFirst);
      this.#topUp();
      return this.#hasRoom;
    }

    /** @param {any} chunk @param {boolean} goesFirst */
    #add(chunk, goesFirst) {
      if (this.flowing && !this.length && !this.sync && this.dataListening) {
        this.awaitedDrains.clear();
        this.#emitData(chunk);
        return;
      }
      this.#store(chunk, goesFirst);
      if (this.#isAwaited) this.#announceSoon();
    }

    /** @param {any} chunk */
    #store(chunk, goesFirst = false) {
      this.length += this.objectMode ? 1 : chunk.length;
      if (goesFirst) this.#chunks.splice(this.#spent, 0, chunk);
      else this.#chunks.push(chunk);
    }

    /** @param {unknown} chunk */
    #emitData(chunk) {
      this.dataEmitted = true;
      this.stream.emit('data', chunk);
    }

    #end() {
      this.reading = false;
      if (this.ended) return false;
      const rest = this.decoder?.end();
      if (rest) this.#store(rest);
      this.ended = true;
      if (this.sync) this.#announceSoon();
      else {
        [this.#isAwaited, this.#isAnnouncing] = [false, true];
        this.#announce();
      }
      return false;
    }

    #topUp() {
      if (this.readingMore || !this.constructed) return;
      this.readingMore = true;
      nextTick(() => {
        const wantsMore = () => this.length < this.highWaterMark || (this.flowing && !this.length);
        for (let before; before !== this.length && !this.ended && !this.reading && wantsMore();) {
          before = this.length;
          this.stream.read(0);
        }
        this.readingMore = false;
      });
    }

    #announceSoon() {
      this.#isAwaited = false;
      if (!this.#isAnnouncing) nextTick(() => this.#announce());
      this.#isAnnouncing = true;
    }

    #announce() {
      if (!this.destroyed && !this.errored && (this.length || this.ended)) {
        this.stream.emit('readable');
        this.#isAnnouncing = false;
      }
      this.#isAwaited ||= !this.flowing && !this.ended && this.length <= this.highWaterMark;
      this.#flow();
    }

    #flow() {
      while (this.flowing && this.stream.read() !== null);
    }

    /** @param {number} wanted NaN for as much as there is. */
    #available(wanted) {
      if (wanted <= 0 || (!this.length && this.ended)) return 0;
      if (this.objectMode) return 1;
      if (Number.isNaN(wanted)) return this.flowing && this.length ? this.#chunks[this.#spent].length : this.length;
      if (wanted <= this.length) return wanted;
      return this.ended ? this.length : 0;
    }

    /** @param {number} wanted NaN for as much as there is. */
    read(wanted) {
      if (wanted > LARGEST_READ) throw outOfRange('size', '<= 1GiB', wanted);
      if (wanted > this.highWaterMark) this.highWaterMark = 2 ** Math.ceil(Math.log2(wanted));
      if (wanted !== 0) this.#isAnnouncing = false;
      if (this.ended && !this.length) return this.#endSoon();
      const isFull = this.length > 0 && this.length >= this.highWaterMark;
      if (wanted === 0 && this.#isAwaited && (isFull || this.ended)) {
        this.#announceSoon();
        return null;
      }
      let count = this.#available(wanted);
      if (this.ended && !count) return null;
      const wantsMore = this.#isAwaited || !this.length || this.length - count < this.highWaterMark;
      if (wantsMore && this.#askSource()) count = this.#available(wanted);

      const chunk = count && this.length ? this.#take(count) : null;
      if (chunk === null) this.#isAwaited = this.length <= this.highWaterMark;
      else this.awaitedDrains.clear();
      if (!this.length && !this.ended) this.#isAwaited = true;
      if (!this.length && this.ended && wanted !== (chunk === null ? 0 : count)) this.#endSoon();
      if (chunk !== null && !this.errorEmitted && !this.closeEmitted) this.#emitData(chunk);
      return chunk;
    }

    /** Returns whether it answered at once. */
    #askSource() {
      if (this.ended || this.reading || this.destroyed || this.errored || !this.constructed) return false;
      [this.reading, this.sync] = [true, true];
      this.#isAwaited ||= !this.length;
      try {
        this.stream._read(this.highWaterMark);
      } catch (error) {
        fail(this.stream, error);
      }
      this.sync = false;
      return !this.reading;
    }

    #shift() {
      const chunk = this.#chunks[this.#spent];
      this.#chunks[this.#spent++] = undefined;
      if (this.#spent * 2 >= this.#chunks.length) [this.#chunks, this.#spent] = [this.buffer, 0];
      return chunk;
    }

    /** @param {number} count */
    #take(count) {
      this.length -= count;
      if (this.objectMode) return this.#shift();
      const pieces = [];
      for (let left = count; left > 0; left -= pieces.at(-1).length) {
        const first = this.#chunks[this.#spent];
        if (first.length > left) this.#chunks[this.#spent] = first.slice(left);
        pieces.push(first.length > left ? first.slice(0, left) : this.#shift());
      }
      if (pieces.length === 1) return pieces[0];
      return this.decoder ? pieces.join('') : api.nodeBuffers.concat(pieces);
    }

    /** @returns {null} */
    #endSoon() {
      if (!this.endEmitted) nextTick(() => this.#emitEnd());
      return null;
    }

    #emitEnd() {
      const { stream } = this;
      if (this.errored || this.closeEmitted || this.endEmitted || this.length) return;
      this.endEmitted = true;
      stream.emit('end');
      const writer = stream._writableState;
      if (stream.writable && stream.allowHalfOpen === false) {
        nextTick(() => stream.writable && !stream.writableEnded && !stream.destroyed && stream.end());
      } else if (
        this.autoDestroy &&
        (!writer || (writer.autoDestroy && (writer.finished || writer.writable === false)))
      ) {
        stream.destroy();
      }
    }

    /** @param {string} encoding */
    setEncoding(encoding) {
      this.decoder = new api.NodeStringDecoder(encoding);
      this.encoding = this.decoder.encoding;
      const text = this.buffer.map((chunk) => this.decoder.write(chunk)).join('');
      [this.#chunks, this.#spent, this.length] = [text ? [text] : [], 0, text.length];
    }

    pause() {
      if (this.flowing !== false) {
        this.flowing = false;
        this.stream.emit('pause');
      }
      this.#wasPaused = true;
    }

    resume() {
      this.#wasPaused = false;
      if (this.flowing) return;
      this.flowing = !this.readableListening;
      if (this.#isResuming) return;
      this.#isResuming = true;
      nextTick(() => {
        if (!this.reading) this.stream.read(0);
        this.#isResuming = false;
        this.stream.emit('resume');
        this.#flow();
        if (this.flowing && !this.reading) this.stream.read(0);
      });
    }

    /** @param {unknown} type */
    listenerAdded(type) {
      if (type === 'data') {
        this.dataListening = true;
        this.readableListening ||= this.stream.listenerCount('readable') > 0;
        if (this.flowing !== false) this.stream.resume();
      } else if (type === 'readable' && !this.endEmitted && !this.readableListening) {
        [this.readableListening, this.#isAwaited] = [true, true];
        [this.flowing, this.#isAnnouncing] = [false, false];
        if (this.length) this.#announceSoon();
        else if (!this.reading) nextTick(() => this.stream.read(0));
      }
    }

    readableListenerRemoved() {
      nextTick(() => {
        this.readableListening = this.stream.listenerCount('readable') > 0;
        if (this.#isResuming && this.#wasPaused === false) this.flowing = true;
        else if (this.dataListening) this.stream.resume();
        else if (!this.readableListening) this.flowing = null;
      });
    }
  }

  return { StreamReader: ReadableState };
};
