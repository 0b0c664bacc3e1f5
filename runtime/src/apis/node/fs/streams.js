// https://nodejs.org/docs/latest-v20.x/api/fs.html#class-fsreadstream
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { NodeReadable: Readable, NodeWritable: Writable } = api;
  const { callable } = api.nodeClasses;
  const { outOfRange, requireInteger, requireType, unsupported } = api.nodeErrors;
  const { descriptorOf, optionsOf, pathOf } = api.nodeFsArguments;
  const READ_SIZE = 1 << 16;

  /** The file of one stream, which is not closed while a call on it is under way. */
  class File {
    #stream;
    /** @type {Loose | undefined} */
    #handle;
    #isBusy = false;
    /** @type {AnyFunction | undefined} */
    #whenIdle;

    /** @param {Loose} stream @param {unknown} path @param {Loose} options @param {string} usualFlags */
    constructor(stream, path, options, usualFlags) {
      if (options.fs) throw unsupported("the option `fs` of a file's stream");
      this.#stream = stream;
      this.#handle = typeof options.fd === 'object' ? (options.fd ?? undefined) : undefined;
      stream.fd = (options.fd ?? null) === null ? null : descriptorOf(this.#handle?.fd ?? options.fd);
      if (stream.fd === null) {
        Object.assign(stream, { path: pathOf(path), flags: options.flags ?? usualFlags, mode: options.mode ?? 0o666 });
      }
      if (options.start !== undefined) requireInteger('start', options.start, 0);
      [stream.start, stream.pos] = [options.start, options.start];
    }

    /** @param {AnyFunction} done */
    open(done) {
      const stream = this.#stream;
      if (stream.fd !== null) return done();
      return api.nodeFs.open(
        stream.path,
        stream.flags,
        stream.mode,
        (/** @type {unknown} */ error, /** @type {number} */ fd) => {
          if (error) return done(error);
          stream.fd = fd;
          done();
          stream.emit('open', fd);
          return stream.emit('ready');
        },
      );
    }

    /**
     * @param {'read' | 'write'} call @param {Uint8Array} bytes @param {(error: unknown, count: number) => void} then
     */
    transfer(call, bytes, then) {
      const stream = this.#stream;
      this.#isBusy = true;
      api.nodeFs[call](
        stream.fd,
        bytes,
        0,
        bytes.length,
        stream.pos ?? null,
        (/** @type {unknown} */ error, count = 0) => {
          this.#isBusy = false;
          if (stream.pos !== undefined) stream.pos += count;
          then(error, count);
          this.#whenIdle?.(error);
        },
      );
    }

    /** @param {unknown} reason @param {AnyFunction} done @returns {void} */
    close(reason, done) {
      const [stream, { fd }] = [this.#stream, this.#stream];
      this.#whenIdle = this.#isBusy ? (error) => this.close(reason || error, done) : undefined;
      if (this.#isBusy) return;
      const closed = (/** @type {unknown} */ error = null) => done(error || reason);
      const close = (/** @type {unknown} */ failure = null) => {
        if (this.#handle) promiseThen(this.#handle.close(), () => closed(failure), closed);
        else api.nodeFs.close(fd, (/** @type {unknown} */ error) => closed(error || failure));
      };
      stream.fd = null;
      // The standard streams stay open.
      if (fd === null || fd <= 2) closed();
      else if (stream.flush) api.nodeFs.fsync(fd, close);
      else close();
    }
  }

  /** @type {WeakMap<object, File>} */
  const files = new WeakMap();

  /** @param {LooseClass} Parent */
  const withFile = (Parent) =>
    class extends Parent {
      get pending() {
        return this.fd === null;
      }

      get autoClose() {
        return (this._readableState ?? this._writableState).autoDestroy;
      }

      /** @param {AnyFunction} done */
      _construct(done) {
        files.get(this).open(done);
      }

      /** @param {unknown} error @param {AnyFunction} done */
      _destroy(error, done) {
        files.get(this).close(error, done);
      }
    };

  const ReadStream = callable(
    class ReadStream extends withFile(Readable) {
      /** @param {number} size */
      _read(size) {
        const bytes = api.nodeBuffers.alloc(Math.max(0, Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1)));
        if (!bytes.length) return void this.push(null);
        return files.get(this).transfer('read', bytes, (error, count) => {
          if (this.destroyed) return;
          this.bytesRead += count;
          if (error) api.streamLifetime.fail(this, error);
          else this.push(count ? bytes.subarray(0, count) : null);
        });
      }

      /** @param {AnyFunction} [callback] */
      close(callback) {
        if (typeof callback === 'function') api.streamEnds.finished(this, callback);
        this.destroy();
      }
    },
    (stream, path, given) => {
      const options = optionsOf(given);
      files.set(stream, new File(stream, path, options, 'r'));
      Object.assign(stream, { end: options.end ?? Infinity, bytesRead: 0 });
      if (stream.end !== Infinity) requireInteger('end', stream.end, 0);
      if (stream.start > stream.end) throw outOfRange('start', `<= "end" (here: ${stream.end})`, stream.start);
      const { autoClose = true, encoding, highWaterMark = READ_SIZE } = options;
      Readable.call(stream, { ...options, encoding, highWaterMark, autoDestroy: autoClose });
    },
  );

  const WriteStream = callable(
    class WriteStream extends withFile(Writable) {
      /** @param {{chunk: Uint8Array}[]} writes @param {AnyFunction} done */
      _writev(writes, done) {
        files.get(this).transfer('write', api.nodeBuffers.concat(writes.map((it) => it.chunk)), (error, count) => {
          if (error || this.destroyed)
            return done(error || api.streamLifetime.streamError('ERR_STREAM_DESTROYED', 'write'));
          this.bytesWritten += count;
          return done();
        });
      }

      /** @param {AnyFunction} [callback] */
      close(callback) {
        if (callback && this.closed) return api.nextTick(callback);
        if (callback) this.on('close', callback);
        if (!this.autoClose) this.on('finish', () => this.destroy());
        return void this.end();
      }
    },
    (stream, path, given) => {
      const options = optionsOf(given);
      files.set(stream, new File(stream, path, options, 'w'));
      Object.assign(stream, { flush: options.flush ?? false, bytesWritten: 0 });
      requireType('options.flush', 'boolean', stream.flush);
      Writable.call(stream, { ...options, decodeStrings: true, autoDestroy: options.autoClose ?? true });
      if (options.encoding) stream.setDefaultEncoding(options.encoding);
    },
  );

  return { nodeFsStreams: { ReadStream, WriteStream } };
};
