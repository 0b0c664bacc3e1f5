// Where the bytes of a body come from, unless it is a stream of the page's. Reading a whole body needs no stream.

/** @param {Api} api */
(api) => {
  'use strict';
  const nothing = () => {};

  /** The result is always new. @param {Bytes[]} chunks */
  function join(chunks) {
    const all = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
    let offset = 0;
    chunks.forEach((chunk) => {
      all.set(chunk, offset);
      offset += chunk.length;
    });
    return all;
  }

  /** First it gives what came with the head, cut where the server paused, and then whatever follows. */
  class ResponseSupplier {
    #body;
    /** Of the pieces of `#body` that are still to be given, the last first. */
    #ends;
    #offset = 0;
    #rest;
    #stopWaiting = nothing;

    /** @param {HostResponse} response */
    constructor({ body, pauses, rest }) {
      this.#body = body;
      this.#ends = body.length || !rest ? pauses.concat(body.length).reverse() : [];
      this.#rest = rest;
    }

    /** @type {Supplier['ask']} */
    ask(steps) {
      const rest = this.#rest;
      if (this.#ends.length || typeof rest === 'string') {
        const piece = this.#pieceAtHand();
        const task = api.queueTask('networking', piece?.isLast ? 'end of a body' : 'piece of a body', () =>
          steps(piece),
        );
        this.#stopWaiting = () => api.cancelTask(task);
      } else {
        const wait = api.awaitPiece(rest, steps);
        this.#stopWaiting = () => api.abandonFetch(wait);
      }
    }

    #pieceAtHand() {
      if (!this.#ends.length) return null;
      const start = this.#offset;
      this.#offset = this.#ends.pop();
      return { bytes: this.#body.subarray(start, this.#offset), isLast: !this.#ends.length && !this.#rest };
    }

    stop() {
      this.#stopWaiting();
      if (this.#rest && typeof this.#rest === 'object') api.closeDownload(this.#rest);
    }
  }

  /** Chromium keeps a blob in another process. @param {Bytes} bytes @returns {Supplier} */
  function blobSupplier(bytes) {
    let isWanted = true;
    return {
      ask: (steps) => api.afterRoundTrip('body read', () => (isWanted ? steps({ bytes, isLast: true }) : undefined)),
      stop: () => void (isWanted = false),
    };
  }

  /** Shares one supplier among a body and its clones. */
  class Supply {
    /** @type {Set<BodyFeed>} */
    feeds = new Set();
    #supplier;
    #isAsking = false;

    /** @param {Supplier} supplier */
    constructor(supplier) {
      this.#supplier = supplier;
    }

    ask() {
      if (this.#isAsking) return;
      this.#isAsking = true;
      this.#supplier.ask((piece) => {
        this.#isAsking = false;
        const feeds = [...this.feeds];
        // One feed's reader may ask again, so all must have the piece before any is told.
        feeds.forEach((feed) => feed.take(piece));
        feeds.forEach((feed) => feed.onChange());
        if (feeds.every((feed) => feed.hasOnlyQueuedTask)) api.noteInertTask();
      });
    }

    /** @param {BodyFeed} feed */
    leave(feed) {
      if (this.feeds.delete(feed) && this.feeds.size === 0) this.#supplier.stop();
    }
  }

  class BodyFeed {
    chunks;
    /** @type {Feed['failure']} */
    failure = null;
    onChange = nothing;
    hasOnlyQueuedTask = false;
    /** Null once no more will come. */
    #supply;

    /** @param {Bytes[]} chunks @param {Supply | null} supply */
    constructor(chunks, supply) {
      this.chunks = chunks;
      this.#supply = supply;
      supply?.feeds.add(this);
    }

    get hasEnded() {
      return this.#supply === null;
    }

    ask() {
      this.#supply.ask();
    }

    /** @param {Piece | null} piece */
    take(piece) {
      if (piece?.bytes.length) this.chunks.push(piece.bytes);
      if (!piece) this.failure = { error: new TypeError(api.isNode() ? 'terminated' : 'network error') };
      if (!piece || piece.isLast) this.#leave();
    }

    cancel() {
      this.chunks = [];
      this.#leave();
    }

    /** @param {unknown} error */
    fail(error) {
      this.failure ??= { error };
      this.cancel();
      this.onChange();
    }

    clone() {
      return Object.assign(new BodyFeed(this.chunks.slice(), this.#supply), { failure: this.failure });
    }

    #leave() {
      this.#supply?.leave(this);
      this.#supply = null;
    }
  }

  /** @type {Api['feeds']} */
  const feeds = {
    join,
    supplierOf: (response) => new ResponseSupplier(response),
    feedAtHand: (bytes) => new BodyFeed(bytes.length ? [bytes] : [], null),
    feedFrom: (supplier) => new BodyFeed([], new Supply(supplier)),
    feedOfBlob: (bytes) => (api.isNode() ? feeds.feedAtHand(bytes) : feeds.feedFrom(blobSupplier(bytes))),
  };
  return { feeds };
};
