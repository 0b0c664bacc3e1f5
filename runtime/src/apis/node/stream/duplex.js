// https://nodejs.org/docs/latest-v20.x/api/stream.html#duplex-and-transform-streams
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { NodeReadable: Readable, NodeWritable: Writable } = api;
  const { callable } = api.nodeClasses;
  const { setUp, streamError } = api.streamLifetime;
  /** The callback of a transform's last write, which waits until its output has been read. */
  const HELD = Symbol('held');

  const Duplex = callable(
    class Duplex extends Readable {
      /** @param {unknown} body */
      static from(body) {
        return api.streamComposing.duplexFrom(body);
      }

      /** @param {Loose} pair @param {Loose} [options] */
      static fromWeb(pair, options) {
        return api.streamAdapters.duplexFromWeb(pair, options);
      }

      /** @param {Loose} duplex */
      static toWeb(duplex) {
        return { writable: Writable.toWeb(duplex), readable: Readable.toWeb(duplex) };
      }
    },
    (stream, given) => {
      const options = given ?? {};
      Readable._addSide(stream, options, 'readable');
      Writable._addSide(stream, options, 'writable');
      stream.allowHalfOpen = options.allowHalfOpen !== false;
      if (options.readable === false) {
        Object.assign(stream._readableState, { readable: false, ended: true, endEmitted: true });
      }
      if (options.writable === false) {
        Object.assign(stream._writableState, { writable: false, ending: true, ended: true, finished: true });
      }
      setUp(stream, options, ['read', 'write', 'writev', 'final']);
    },
  );
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
    if (name === 'destroy' || !(name in Duplex.prototype)) Object.defineProperty(Duplex.prototype, name, member);
  }

  /** @param {Loose} stream @param {AnyFunction} [done] */
  function flush(stream, done) {
    /** @param {unknown} [error] @param {unknown} [last] */
    function end(error, last) {
      if (error) return done ? done(error) : stream.destroy(error);
      if (last !== null && last !== undefined) stream.push(last);
      stream.push(null);
      return done?.();
    }
    if (typeof stream._flush === 'function' && !stream.destroyed) stream._flush(end);
    else end();
  }

  const Transform = callable(
    class Transform extends Duplex {
      /** @param {AnyFunction} done */
      _final(done) {
        flush(this, done);
      }

      _transform() {
        throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_transform()');
      }

      /** @this {Loose} @param {unknown} chunk @param {string} encoding @param {AnyFunction} done */
      _write(chunk, encoding, done) {
        const [reader, writer] = [this._readableState, this._writableState];
        const before = reader.length;
        this._transform(chunk, encoding, (/** @type {unknown} */ error, /** @type {unknown} */ output) => {
          if (error) return done(error);
          if (output !== null && output !== undefined) this.push(output);
          if (reader.ended) return api.nextTick(done);
          if (writer.ended || reader.length === before || reader.length < reader.highWaterMark) return done();
          return void Reflect.set(this, HELD, done);
        });
      }

      _read() {
        const done = Reflect.get(this, HELD);
        Reflect.set(this, HELD, null);
        done?.();
      }
    },
    (stream, given) => {
      const options = { ...given };
      // With no room to read into, the writes are what is buffered.
      if ((options.highWaterMark ?? options.readableHighWaterMark) === 0) {
        options.writableHighWaterMark ||= 0;
        Object.assign(options, { highWaterMark: null, readableHighWaterMark: 0 });
      }
      Duplex.call(stream, options.readableHighWaterMark === 0 ? options : given);
      stream._readableState.sync = false;
      if (typeof given?.transform === 'function') stream._transform = given.transform;
      if (typeof given?.flush === 'function') stream._flush = given.flush;
      stream.on('prefinish', () => stream._final !== ownFinal && flush(stream));
    },
  );
  const ownFinal = Transform.prototype._final;

  const PassThrough = callable(
    class PassThrough extends Transform {
      /** @param {unknown} chunk @param {string} _encoding @param {AnyFunction} done */
      _transform(chunk, _encoding, done) {
        done(null, chunk);
      }
    },
    (stream, options) => Transform.call(stream, options),
  );

  return { nodeDuplexes: { Duplex, PassThrough, Transform } };
};
