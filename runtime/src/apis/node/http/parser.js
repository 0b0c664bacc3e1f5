// Takes the bytes of a connection apart into messages.
// https://httpwg.org/specs/rfc9112.html#message.body.length
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { HttpIncomingMessage: IncomingMessage, nodeBuffers } = api;
  const { LARGEST_HEAD, METHODS, lists } = api.httpProtocol;
  const LINE_FEED = 10;
  const NO_BYTES = nodeBuffers.alloc(0);

  /** What is wrong with the bytes. It is no `Error`, so that it is told from what a listener throws. */
  class Fault {
    /** @param {string} code @param {string} reason */
    constructor(code, reason) {
      this.error = Object.assign(new Error(`Parse Error: ${reason}`), { code: `HPE_${code}`, reason });
    }
  }

  /**
   * @typedef {object} Owner
   * @property {(message: Loose, keepsAlive: boolean) => 'body' | 'none' | 'upgrade'} takeHead Says what follows.
   * @property {() => void} [afterPiece] Called when a piece of a body has been pushed.
   * @property {LooseClass} [Message]
   * @property {number} [largestHead]
   */

  class HttpParser {
    #socket;
    #isOfRequests;
    #owner;
    #bytes = NO_BYTES;
    /** Takes what it can of the bytes, and says whether to go on. @type {() => boolean} */
    #step = this.#readHead;
    /** Of the body, or of its chunk. */
    #left = 0;
    #keepsAlive = true;
    /** @type {Loose | undefined} */
    message;
    /** What followed a head after which the connection is no longer HTTP's. @type {Uint8Array | undefined} */
    rest;

    /** @param {Loose} socket @param {boolean} isOfRequests @param {Owner} owner */
    constructor(socket, isOfRequests, owner) {
      this.#socket = socket;
      this.#isOfRequests = isOfRequests;
      this.#owner = owner;
    }

    /** Whether a message has ended, and no other has begun. */
    get isIdle() {
      return Boolean(this.message?.complete) && !this.#bytes.length;
    }

    /** Returns an error if they are no HTTP. @param {Uint8Array} bytes @returns {Error | undefined} */
    feed(bytes) {
      this.#bytes = this.#bytes.length ? nodeBuffers.concat([this.#bytes, bytes]) : bytes;
      try {
        while (this.#bytes.length && this.#step());
      } catch (thrown) {
        if (!(thrown instanceof Fault)) throw thrown;
        this.#step = this.#discard;
        return Object.assign(thrown.error, { rawPacket: bytes });
      }
      return undefined;
    }

    /** For the end of the connection. Returns an error if that cuts a message short. */
    finish() {
      if (this.#step === this.#discard || (this.#step === this.#readHead && !this.#bytes.length)) return undefined;
      if (this.#left === Infinity) return void this.#complete();
      return Object.assign(new Error('Parse Error'), { code: 'HPE_INVALID_EOF_STATE' });
    }

    /** @param {number} count */
    #take(count) {
      const taken = this.#bytes.subarray(0, count);
      this.#bytes = this.#bytes.subarray(taken.length);
      return taken;
    }

    #discard() {
      this.#bytes = NO_BYTES;
      return false;
    }

    #refuseMore() {
      if (/[^\r\n]/.test(api.latin1Of(this.#bytes)))
        throw new Fault('CLOSED_CONNECTION', 'Data after `Connection: close`');
      return this.#discard();
    }

    /** Null until it has all come. @param {Uint8Array} bytes @param {boolean} isRequest */
    #parse(bytes, isRequest) {
      const largest = this.#owner.largestHead || LARGEST_HEAD;
      const head = api.parseHttpHead(bytes.subarray(0, largest), isRequest);
      if (head?.fault) throw new Fault(head.fault[0], head.fault[1]);
      if (!head && bytes.length >= largest) throw new Fault('HEADER_OVERFLOW', 'Header overflow');
      // A parser that takes a bare line feed for a line's end can be made to disagree with a proxy.
      if (head && /[^\r]\n/.test(api.latin1Of(bytes.subarray(0, head.length))))
        throw new Fault('CR_EXPECTED', 'Missing expected CR');
      return head;
    }

    #readHead() {
      const head = this.#parse(this.#bytes, this.#isOfRequests);
      if (!head) return false;
      const [minor, first, second] = head.line;
      if (this.#isOfRequests && !METHODS.includes(first))
        throw new Fault('INVALID_METHOD', 'Invalid method encountered');
      this.#take(head.length);
      const message = new (this.#owner.Message ?? IncomingMessage)(this.#socket);
      const line = this.#isOfRequests ? { method: first, url: second } : { statusCode: first, statusMessage: second };
      const version = { httpVersionMajor: 1, httpVersionMinor: minor, httpVersion: `1.${minor}` };
      Object.assign(message, line, version, { rawHeaders: head.headers });

      const { connection, upgrade, ...others } = message.headersDistinct;
      const length = this.#lengthOf(message, others['content-length'], others['transfer-encoding']);
      const wantsUpgrade = Boolean(upgrade) && lists(connection, 'upgrade') && (this.#isOfRequests || first === 101);
      message.upgrade = wantsUpgrade || first === 'CONNECT';
      this.#keepsAlive = length !== Infinity && (minor ? !lists(connection, 'close') : lists(connection, 'keep-alive'));
      this.message = message;
      const sequel = this.#owner.takeHead(message, this.#keepsAlive);
      if (sequel !== 'body' || length === 0) this.#complete();
      else [this.#step, this.#left] = length === 'chunked' ? [this.#readChunkSize, 0] : [this.#readBody, length];
      if (sequel === 'upgrade') this.rest = this.#take(Infinity);
      return true;
    }

    /** @param {Loose} message @param {string[]} [lengths] @param {string[]} [codings] @returns {number | 'chunked'} */
    #lengthOf({ statusCode }, lengths, codings) {
      if (lengths && codings)
        throw new Fault('INVALID_CONTENT_LENGTH', "Content-Length can't be present with Transfer-Encoding");
      if (lengths?.length > 1) throw new Fault('UNEXPECTED_CONTENT_LENGTH', 'Duplicate Content-Length');
      if (lengths && !/^\d{1,15}$/.test(lengths[0]))
        throw new Fault('INVALID_CONTENT_LENGTH', 'Invalid character in Content-Length');
      if (!this.#isOfRequests && (statusCode < 200 || statusCode === 204 || statusCode === 304)) return 0;
      if (codings && /(^|,)\s*chunked$/i.test(codings.at(-1))) return 'chunked';
      if (codings && this.#isOfRequests)
        throw new Fault('INVALID_TRANSFER_ENCODING', 'Request has invalid `Transfer-Encoding`');
      if (lengths) return Number(lengths[0]);
      return this.#isOfRequests ? 0 : Infinity;
    }

    /** Returns whether that was the last of what was awaited. */
    #pushPiece() {
      const piece = this.#take(this.#left);
      this.#left -= piece.length;
      if (!this.message._dumped && !this.message.push(piece)) this.#socket.pause();
      this.#owner.afterPiece?.();
      return this.#left === 0;
    }

    #readBody() {
      if (this.#pushPiece()) this.#complete();
      return true;
    }

    /** Undefined until it has all come. */
    #takeLine() {
      const end = Uint8Array.prototype.indexOf.call(this.#bytes, LINE_FEED);
      if ((end < 0 ? this.#bytes.length : end) > LARGEST_HEAD)
        throw new Fault('CHUNK_EXTENSIONS_OVERFLOW', 'Chunk extensions overflow');
      return end < 0 ? undefined : api.latin1Of(this.#take(end + 1));
    }

    #readChunkSize() {
      const line = this.#takeLine();
      if (line === undefined) return false;
      if (!/^[\da-f]{1,13}(;.*)?\r\n$/i.test(line))
        throw new Fault('INVALID_CHUNK_SIZE', 'Invalid character in chunk size');
      this.#left = parseInt(line, 16);
      this.#step = this.#left ? this.#readChunk : this.#readTrailers;
      return true;
    }

    #readChunk() {
      if (this.#pushPiece()) this.#step = this.#readChunkEnd;
      return true;
    }

    #readChunkEnd() {
      if (this.#bytes.length < 2) return false;
      if (api.latin1Of(this.#take(2)) !== '\r\n') throw new Fault('STRICT', 'Expected LF after chunk data');
      this.#step = this.#readChunkSize;
      return true;
    }

    /** They are written as headers are, and so are parsed as a head's. */
    #readTrailers() {
      const start = nodeBuffers.from('HTTP/1.1 200 OK\r\n');
      const head = this.#parse(nodeBuffers.concat([start, this.#bytes]), false);
      if (!head) return false;
      this.#take(head.length - start.length);
      this.message.rawTrailers = head.headers;
      this.#complete();
      return true;
    }

    #complete() {
      const goesOn = this.#keepsAlive || this.message.statusCode < 200;
      [this.#step, this.#left] = [goesOn ? this.#readHead : this.#refuseMore, 0];
      this.message.complete = true;
      this.message.push(null);
      IncomingMessage._readOn(this.#socket);
    }
  }

  return { HttpParser };
};
