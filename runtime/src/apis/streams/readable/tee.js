// https://streams.spec.whatwg.org/#readable-stream-tee

/** @param {Api} api */
(api) => {
  'use strict';
  const { Deferred, countTo, inMicrotask, isNode, nothing, resolved } = api.streamTools;

  /** @typedef {{stream: ReadableState<any>, isCancelled: boolean, reason: unknown, readsAgain: boolean}} Branch */

  /** What the two kinds of tee share. Each has its own `read`. */
  class Tee {
    source;
    reader;
    /** @type {Branch[]} */
    branches;
    isReading = false;
    cancellation = new Deferred();

    /** @param {ReadableState} source @param {(algorithms: SourceAlgorithms<any>) => ReadableState} create */
    constructor(source, create) {
      this.source = source;
      this.reader = api.acquireReader(source, 'ReadableStream.tee');
      this.branches = [0, 1].map(() => {
        /** @type {Branch} */
        const branch = { stream: undefined, isCancelled: false, reason: undefined, readsAgain: false };
        const pull = () => this.pull(branch);
        branch.stream = create({ start: nothing, pull, cancel: (reason) => this.cancel(branch, reason) });
        return branch;
      });
      this.forwardErrors();
    }

    /** @param {Branch} branch */
    pull(branch) {
      if (this.isReading) branch.readsAgain = true;
      else {
        this.isReading = true;
        /** @type {any} */ (this).read(branch);
      }
      return resolved();
    }

    /** @param {Branch} branch @param {unknown} reason */
    cancel(branch, reason) {
      branch.isCancelled = true;
      branch.reason = reason;
      if (this.branches.every((each) => each.isCancelled)) {
        this.cancellation.resolve(this.source._cancel(this.branches.map((each) => each.reason)));
      }
      return this.cancellation.promise;
    }

    /** Once the source has ended, a branch that was cancelled has nothing left to wait for. */
    end() {
      if (this.branches.some((branch) => !branch.isCancelled)) this.cancellation.resolve();
    }

    /** @param {unknown} error */
    errorBranches(error) {
      this.branches.forEach((branch) => branch.stream.controller._error(error));
    }

    forwardErrors() {
      const { reader } = this;
      promiseThen(reader.closing.promise, undefined, (error) => {
        if (reader !== this.reader) return;
        this.errorBranches(error);
        this.end();
      });
    }

    /** @param {(chunk: any) => void} share @param {(view: any) => void} close @returns {ReadRequest} */
    request(share, close) {
      /** @param {unknown} chunk */
      const take = (chunk) => {
        this.branches.forEach((branch) => (branch.readsAgain = false));
        try {
          share(chunk);
        } catch (error) {
          // The chunk could not be cloned.
          this.errorBranches(error);
          this.cancellation.resolve(this.source._cancel(error));
          return;
        }
        this.isReading = false;
        const hungry = this.branches.find((branch) => branch.readsAgain);
        if (hungry) this.pull(hungry);
      };
      return {
        // An error takes a microtask to reach the branches, and a chunk must not overtake it.
        chunkSteps: (chunk) => inMicrotask(() => take(chunk)),
        closeSteps: (view) => {
          this.isReading = false;
          close(view);
        },
        errorSteps: () => void (this.isReading = false),
      };
    }

    /** @param {Branch[]} branches */
    closeBranches(branches) {
      branches.forEach((branch) => {
        try {
          branch.stream.controller._close();
        } catch {
          // It ended within an element of its reader's view, and has been errored. The source is not to blame.
        }
      });
    }
  }

  /** https://streams.spec.whatwg.org/#abstract-opdef-readablestreamdefaulttee */
  class DefaultTee extends Tee {
    clonesChunks;

    /** @param {ReadableState} source @param {boolean} clonesChunks */
    constructor(source, clonesChunks) {
      super(source, (algorithms) => api.createReadableStream(algorithms, countTo(1)));
      this.clonesChunks = clonesChunks;
    }

    read() {
      /** @param {unknown} chunk */
      const share = (chunk) => {
        const needsCopy = this.clonesChunks && !this.branches[1].isCancelled;
        const copy = needsCopy ? api.structuredClone(chunk) : chunk;
        this.branches[0].stream.controller._enqueue(chunk);
        this.branches[1].stream.controller._enqueue(copy);
      };
      const close = () => {
        this.closeBranches(this.branches);
        this.end();
      };
      this.reader._read(this.request(share, isNode ? () => /** @type {NodeApi} */ (api).nextTick(close) : close));
    }
  }

  /** @param {ArrayBufferView} view */
  const copyOf = (view) => api.streamBuffers.copyOf(view.buffer, view.byteOffset, view.byteLength);

  /** https://streams.spec.whatwg.org/#abstract-opdef-readablebytestreamtee */
  class ByteTee extends Tee {
    /** @param {ReadableState} source */
    constructor(source) {
      super(source, api.createByteStream);
    }

    /** @param {Branch} branch */
    read(branch) {
      const request = branch.stream.controller.byobRequest;
      if (this.reader.isBYOB !== Boolean(request)) {
        this.reader._release();
        this.reader = request ? api.acquireBYOBReader(this.source) : api.acquireReader(this.source);
        this.forwardErrors();
      }
      if (request) this.readInto(request.view, branch);
      else this.readChunk();
    }

    readChunk() {
      /** @param {Bytes} chunk */
      const share = (chunk) => {
        const copy = this.branches.some((branch) => branch.isCancelled) ? chunk : copyOf(chunk);
        this.branches[0].stream.controller._enqueue(chunk);
        this.branches[1].stream.controller._enqueue(copy);
      };
      const close = () => {
        this.closeBranches(this.branches);
        this.branches.forEach((branch) => this.endReadsInto(branch));
        this.end();
      };
      this.reader._read(this.request(share, close));
    }

    /** @param {Bytes} view @param {Branch} owner The branch whose reader gave the view. */
    readInto(view, owner) {
      const other = this.branches.find((branch) => branch !== owner);
      /** @param {Bytes} chunk */
      const giveBack = (chunk) => {
        if (owner.stream.controller.pullIntos.length) owner.stream.controller._respondWithNewView(chunk);
      };
      /** @param {Bytes} chunk */
      const share = (chunk) => {
        const copy = other.isCancelled ? undefined : copyOf(chunk);
        giveBack(chunk);
        if (copy) other.stream.controller._enqueue(copy);
      };
      /** @param {Bytes | undefined} emptyView */
      const close = (emptyView) => {
        this.closeBranches([owner, other]);
        if (emptyView) giveBack(emptyView);
        if (emptyView) this.endReadsInto(other);
        this.end();
      };
      this.reader._readInto(view, 1, this.request(share, close));
    }

    /** @param {Branch} branch */
    endReadsInto({ stream }) {
      if (stream.state === 'closed' && stream.controller.pullIntos.length) stream.controller._respond(0);
    }
  }

  /** @type {Api['teeStream']} */
  function teeStream(stream, clonesChunks) {
    const tee = stream.controller.isOfBytes ? new ByteTee(stream) : new DefaultTee(stream, clonesChunks);
    return tee.branches.map((branch) => branch.stream);
  }

  return { teeStream };
};
