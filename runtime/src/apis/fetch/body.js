// https://fetch.spec.whatwg.org/#body-mixin

/** @param {Api} api */
(api) => {
  'use strict';
  const { TextDecoder, TextEncoder } = api;
  const { feedAtHand, feedFrom, feedOfBlob, join, supplierOf } = api.feeds;
  const isNode = api.isNode();
  const nothing = () => {};
  /** After this many milliseconds, what another process had to send has come. */
  const ROUND_TRIP = 1;

  /** https://fetch.spec.whatwg.org/#concept-bodyinit-extract @type {Api['extractBody']} */
  function extractBody(body) {
    const kind = api.kindOf(body);
    if (kind === 'FormData') return api.encodeMultipart(api.unwrap(body, kind));
    if (api.is(body, 'Blob')) return { bytes: api.bytesOfBlob(body), type: body.type || undefined };
    if (kind === 'ArrayBuffer' || ArrayBuffer.isView(body)) {
      return { bytes: api.bytesOfBlob(new api.Blob([/** @type {BufferSource} */ (body)])) };
    }
    const isQuery = Object.prototype.toString.call(body) === '[object URLSearchParams]';
    const type = isQuery ? 'application/x-www-form-urlencoded' : 'text/plain';
    return { bytes: new TextEncoder().encode(`${body}`), type: `${type};charset=UTF-8` };
  }

  /** @param {number} count @param {() => void} steps */
  function afterMicrotasks(count, steps) {
    promiseThen(Promise.resolve(), count > 1 ? () => afterMicrotasks(count - 1, steps) : steps);
  }

  /** Chromium settles a body's promise in a task, and Node after some microtasks. @type {typeof afterMicrotasks} */
  function afterReading(count, steps) {
    if (isNode) afterMicrotasks(count, steps);
    else api.queueTask('networking', 'body read', steps);
  }

  /** @returns {Content} */
  function usedContent() {
    return Object.assign(new FedContent(feedAtHand(new Uint8Array()), 'made'), { isTaken: true });
  }

  /** A body that the page has given as a stream. */
  class StreamContent {
    /** @type {undefined} */
    bytes;
    isFromStream = true;
    stream;

    /** @param {ReadableState} stream */
    constructor(stream) {
      this.stream = stream;
    }

    get isUsed() {
      return this.stream.isDisturbed;
    }

    get isUnusable() {
      return this.stream.isDisturbed || this.stream.locked;
    }

    /** @type {Content['readAll']} */
    readAll(succeed, fail) {
      api.readStream(
        this.stream,
        (chunks) => afterReading(4, () => succeed(join(chunks))),
        // Deviation: Chromium hides the stream's own error.
        (error) => afterReading(4, () => fail(isNode ? error : new TypeError('Failed to fetch'))),
      );
    }

    move() {
      const moved = new StreamContent(this.stream);
      this.stream = usedContent().stream;
      return moved;
    }

    tee() {
      return api.teeStream(this.stream, true).map((branch) => new StreamContent(branch));
    }
  }

  /**
   * A body that is `served` comes from a server of a Node script's own. @typedef {'made' | 'blob' | 'fetched' |
   * 'served'} Origin
   */

  /** A body whose bytes are ours. It has no stream until the page asks for one. */
  class FedContent {
    /** @type {Bytes | undefined} */
    bytes;
    isFromStream = false;
    /** Whether the feed has gone to a method that reads it all, or to another body. */
    isTaken = false;
    /** Whether a stream that was made with the body would have started by now. */
    isStarted = true;
    /** @type {AbortSignal | undefined} */
    signal;
    /** The page time from which `bytes` can be read with no task. */
    atHandFrom = Infinity;
    #feed;
    #origin;
    /** @type {ReadableState | undefined} */
    #stream;
    /** @type {(() => void) | undefined} */
    #forgetSignal;

    /** @param {Feed} feed @param {Origin} origin */
    constructor(feed, origin) {
      this.#feed = feed;
      this.#origin = origin;
    }

    get isUsed() {
      return this.isTaken || Boolean(this.#stream?.isDisturbed);
    }

    get isUnusable() {
      return this.isUsed || Boolean(this.#stream?.locked);
    }

    get stream() {
      if (this.#stream) return this.#stream;
      if (this.isTaken) {
        this.#stream = api.streamOfFeed(feedAtHand(new Uint8Array()), true);
        this.#lockStream();
        return this.#stream;
      }
      if (api.now() >= this.atHandFrom && !this.#feed.failure) {
        this.#feed.cancel();
        this.#feed = feedAtHand(this.bytes);
      }
      this.followSignal();
      return (this.#stream = api.streamOfFeed(this.#feed, this.isStarted, () => this.#forgetSignal?.()));
    }

    /** A signal may last, so it is made to hold the body only when an abort would have something to stop. */
    followSignal() {
      if (!this.signal || this.#forgetSignal) return;
      const abort = () => this.#feed.fail(api.abortReason(this.signal));
      this.#forgetSignal = api.whenAborted(this.signal, abort);
      if (!this.#forgetSignal) abort();
    }

    startLater() {
      this.isStarted = false;
      afterMicrotasks(1, () => (this.isStarted = true));
    }

    #lockStream() {
      this.#stream.isDisturbed = true;
      this.#stream.controller._close();
      api.acquireReader(this.#stream);
    }

    #take() {
      this.isTaken = true;
      this.#feed.onChange = nothing;
      if (this.#stream) this.#lockStream();
    }

    /** @type {Content['readAll']} */
    readAll(succeed, fail) {
      const feed = this.#feed;
      this.#take();
      this.followSignal();
      const isAborted = () => Boolean(this.signal) && api.abortReason(this.signal) !== undefined;
      const settle = () => {
        this.#forgetSignal?.();
        if (isAborted()) fail(api.abortReason(this.signal));
        else if (feed.failure) fail(isNode ? feed.failure.error : new TypeError('Failed to fetch'));
        else succeed(join(feed.chunks.splice(0)));
      };
      const isFromBlob = this.#origin === 'blob' && !feed.hasEnded;
      feed.onChange = () => {
        if (!feed.hasEnded) feed.ask();
        else if (isAborted() || isFromBlob) settle();
        else if (this.#origin === 'fetched') {
          api.queueTask('networking', 'body read', settle);
          feed.hasOnlyQueuedTask = true;
        } else afterReading(6, settle);
      };
      feed.onChange();
    }

    /** @param {Feed} feed @param {Origin} origin */
    #heir(feed, origin) {
      const { bytes, signal, atHandFrom } = this;
      const heir = Object.assign(new FedContent(feed, origin), { bytes, signal, atHandFrom });
      if (this.#forgetSignal) heir.followSignal();
      return heir;
    }

    move() {
      this.#take();
      return this.#heir(this.#feed, this.#origin);
    }

    tee() {
      this.#take();
      // Deviation: Chromium makes a blob of a body that it has at hand.
      const isBlob = this.#origin === 'made' || this.#origin === 'blob';
      const twins = [0, 1].map(() => {
        const twin = isBlob ? this.#heir(feedOfBlob(this.bytes), 'blob') : this.#heir(this.#feed.clone(), this.#origin);
        if (isBlob) twin.atHandFrom = api.now() + ROUND_TRIP;
        twin.startLater();
        return twin;
      });
      this.#forgetSignal?.();
      this.#feed.cancel();
      return twins;
    }
  }

  /** @type {Api['bodies']['contentOf']} */
  function contentOf(body, headers, name) {
    if (body === undefined || body === null) return null;
    const stream = api.unwrap(body, 'ReadableStream');
    if (stream?.locked || stream?.isDisturbed) {
      throw new TypeError(`Failed to construct '${name}': ${name} body object should not be disturbed or locked`);
    }
    if (stream) return new StreamContent(stream);
    const { bytes, type } = extractBody(body);
    if (type && !headers.has('content-type')) headers.set('content-type', type);
    const isBlob = api.is(body, 'Blob');
    const content = isBlob ? new FedContent(feedOfBlob(bytes), 'blob') : new FedContent(feedAtHand(bytes), 'made');
    content.bytes = bytes;
    if (isBlob) content.atHandFrom = api.now() + ROUND_TRIP;
    content.startLater();
    return content;
  }

  /** @type {Api['bodies']['contentOfResponse']} */
  function contentOfResponse(response, signal) {
    const content = new FedContent(
      feedFrom(response.supplier ?? supplierOf(response)),
      response.supplier ? 'served' : 'fetched',
    );
    content.signal = signal;
    if (response.rest || response.supplier) content.followSignal();
    else if (!response.pauses.length) {
      content.bytes = response.body;
      content.atHandFrom = api.now() + ROUND_TRIP;
    }
    return content;
  }

  class Body {
    /** @type {Content | null} */
    content = null;
    /** @type {HeadersState} */
    headers;

    get body() {
      return this.content?.stream ?? null;
    }

    get bodyUsed() {
      return Boolean(this.content?.isUsed);
    }

    get #type() {
      return this.headers.get('content-type') ?? '';
    }

    text() {
      return this.#consume('text', (bytes) => new TextDecoder().decode(bytes));
    }

    json() {
      return this.#consume('json', (bytes) => JSON.parse(new TextDecoder().decode(bytes)));
    }

    bytes() {
      return this.#consume('bytes', (bytes) => bytes);
    }

    arrayBuffer() {
      return this.#consume('arrayBuffer', (bytes) => bytes.buffer);
    }

    blob() {
      return this.#consume('blob', (bytes) => new api.Blob([bytes], { type: this.#type.split(';')[0] }));
    }

    formData() {
      return this.#consume('formData', (bytes) => api.wrap(api.parseFormData(this.#type, bytes)));
    }

    _cloneContent() {
      if (!this.content) return null;
      if (this.content.isUnusable) throw this.#refusal('clone', `${this.constructor.name} body is already used`);
      const twins = this.content.tee();
      this.content = twins[0];
      return twins[1];
    }

    /** @param {string} member @param {string} problem */
    #refusal(member, problem) {
      if (isNode) return new TypeError('Body is unusable: Body has already been read');
      return new TypeError(`Failed to execute '${member}' on '${this.constructor.name}': ${problem}`);
    }

    /**
     * https://fetch.spec.whatwg.org/#concept-body-consume-body
     * @template T @param {string} member @param {(bytes: Bytes) => T} convert @returns {Promise<T>}
     */
    #consume(member, convert) {
      const { content } = this;
      return new Promise((resolve, reject) => {
        if (content?.isUnusable) {
          throw this.#refusal(member, content.isUsed ? 'body stream already read' : 'body stream is locked');
        }
        /** @param {Bytes} bytes */
        function succeed(bytes) {
          try {
            resolve(convert(bytes));
          } catch (error) {
            reject(error);
          }
        }
        if (content) content.readAll(succeed, reject);
        else if (isNode) afterMicrotasks(2, () => succeed(new Uint8Array()));
        else succeed(new Uint8Array());
      });
    }
  }

  return { bodies: { Body, contentOf, contentOfResponse }, extractBody };
};
