// https://streams.spec.whatwg.org/#rbs-controller-class

/** @param {Api} api */
(api) => {
  'use strict';
  const { enforceRange, refusal, wrongState } = api.streamTools;
  const { PullInto, copyOf, isDetached, requireView, transfer } = api.streamBuffers;
  const { ReadableController } = api;
  const ENQUEUE = 'ReadableByteStreamController.enqueue';
  const RESPOND = 'ReadableStreamBYOBRequest.respond';
  const RESPOND_WITH_VIEW = 'ReadableStreamBYOBRequest.respondWithNewView';

  /** https://streams.spec.whatwg.org/#rs-byob-request-class */
  class ReadableStreamBYOBRequest {
    /** Both are null once the request has been answered. */
    controller;
    view;

    /** @param {ByteControllerState} controller @param {Bytes} view */
    constructor(controller, view) {
      this.controller = controller;
      this.view = view;
    }

    /** @param {unknown} bytesWritten */
    respond(bytesWritten) {
      const written = enforceRange(RESPOND, bytesWritten);
      this.#requireUsable(RESPOND, this.view);
      this.controller._respond(written);
    }

    /** @param {ArrayBufferView} view */
    respondWithNewView(view) {
      requireView(RESPOND_WITH_VIEW, view);
      this.#requireUsable(RESPOND_WITH_VIEW, view);
      this.controller._respondWithNewView(view);
    }

    /** @param {string} place @param {ArrayBufferView} view */
    #requireUsable(place, view) {
      if (!this.controller) throw wrongState(place, 'Cannot respond to an invalidated ReadableStreamBYOBRequest');
      if (isDetached(view.buffer)) throw wrongState(place, 'ArrayBuffer is detached');
    }
  }
  api.define(ReadableStreamBYOBRequest, { readonly: ['view'] });

  class ReadableByteStreamController extends ReadableController {
    isOfBytes = true;
    /** @type {PullInto[]} */
    pullIntos = [];
    /** @type {number | undefined} */
    autoAllocateChunkSize;
    /** @type {ReadableStreamBYOBRequest | null} */
    #request = null;

    /** https://streams.spec.whatwg.org/#abstract-opdef-readablebytestreamcontrollergetbyobrequest */
    get byobRequest() {
      if (!this.#request && this.pullIntos.length) {
        const { buffer, offset, length, filled } = this.pullIntos[0];
        this.#request = new ReadableStreamBYOBRequest(this, new Uint8Array(buffer, offset + filled, length - filled));
      }
      return this.#request;
    }

    close() {
      this._requireOpen('close');
      this._close();
    }

    /** @param {ArrayBufferView} chunk */
    enqueue(chunk) {
      requireView(ENQUEUE, chunk);
      if (chunk.buffer.byteLength === 0 || chunk.byteLength === 0) throw refusal(ENQUEUE, 'chunk is empty');
      this._requireOpen('enqueue');
      this._enqueue(chunk);
    }

    /** https://streams.spec.whatwg.org/#readable-byte-stream-controller-close */
    _close() {
      if (!this._canCloseOrEnqueue) return;
      if (this.queue.totalSize > 0) {
        this.isCloseRequested = true;
        return;
      }
      const first = this.pullIntos.at(0);
      if (first && first.filled % first.elementSize !== 0) {
        const error = wrongState('', 'Cannot close while responding');
        this._error(error);
        throw error;
      }
      this._closeStream();
    }

    /** https://streams.spec.whatwg.org/#readable-byte-stream-controller-enqueue @param {ArrayBufferView} chunk */
    _enqueue(chunk) {
      if (!this._canCloseOrEnqueue) return;
      const { byteOffset, byteLength } = chunk;
      const buffer = transfer(chunk.buffer);
      const first = this.pullIntos.at(0);
      if (first) {
        if (isDetached(first.buffer)) throw wrongState(ENQUEUE, "The BYOB request's buffer has been detached");
        this.#invalidateRequest();
        first.buffer = transfer(first.buffer);
        if (first.readerType === 'none') this.#storeAbandoned(first);
      }
      const { reader } = this.stream;
      if (reader && !reader.isBYOB) this.#answerReadsFromQueue();
      if (this.stream._reads > 0 && !reader.isBYOB) {
        // Any buffer that was allocated for this read is not needed.
        this.pullIntos.shift();
        reader.requests.shift().chunkSteps(new Uint8Array(buffer, byteOffset, byteLength));
      } else {
        this.#store(buffer, byteOffset, byteLength);
        if (reader?.isBYOB) this.#commit(this.#fillFromQueue());
      }
      this._pullIfNeeded();
    }

    /** https://streams.spec.whatwg.org/#rbs-controller-private-pull @param {ReadRequest} request */
    _pullSteps(request) {
      if (this.queue.totalSize > 0) return this.#answerFromQueue(request);
      if (this.autoAllocateChunkSize !== undefined) {
        try {
          this.pullIntos.push(new PullInto(new Uint8Array(this.autoAllocateChunkSize), 1, 'default'));
        } catch (error) {
          return request.errorSteps(error);
        }
      }
      this.stream.reader.requests.push(request);
      this._pullIfNeeded();
    }

    /**
     * https://streams.spec.whatwg.org/#readable-byte-stream-controller-pull-into
     * @type {ByteControllerState['_pullInto']}
     */
    _pullInto(view, min, request) {
      let pullInto;
      try {
        pullInto = new PullInto(view, min, 'byob');
      } catch (error) {
        return request.errorSteps(error);
      }
      const isFirst = this.pullIntos.length === 0;
      if (isFirst && this.stream.state === 'closed') return request.closeSteps(pullInto.result());
      if (isFirst && this.queue.totalSize > 0) {
        if (pullInto.fillFrom(this.queue)) {
          const filled = pullInto.result();
          this.#handleQueueDrain();
          return request.chunkSteps(filled);
        }
        if (this.isCloseRequested) {
          const error = wrongState('', 'Insufficient bytes to fill elements in the given buffer');
          this._error(error);
          return request.errorSteps(error);
        }
      }
      this.pullIntos.push(pullInto);
      this.stream.reader.requests.push(request);
      if (isFirst) this._pullIfNeeded();
    }

    /** https://streams.spec.whatwg.org/#readable-byte-stream-controller-respond @param {number} written */
    _respond(written) {
      const first = this.pullIntos[0];
      this.#checkWritten(RESPOND, written);
      if (first.filled + written > first.length)
        throw refusal(RESPOND, 'available read buffer is too small', RangeError);
      first.buffer = transfer(first.buffer);
      this.#takeResponse(written);
    }

    /**
     * https://streams.spec.whatwg.org/#readable-byte-stream-controller-respond-with-new-view
     * @param {ArrayBufferView} view
     */
    _respondWithNewView(view) {
      const first = this.pullIntos[0];
      const { buffer, byteOffset, byteLength } = view;
      const misfit = (/** @type {string} */ problem) => refusal(RESPOND_WITH_VIEW, problem, RangeError);
      this.#checkWritten(RESPOND_WITH_VIEW, byteLength);
      if (first.offset + first.filled !== byteOffset) throw misfit("The view's offset is not the request's");
      if (first.bufferLength !== buffer.byteLength) throw misfit("The view's buffer is not as long as the request's");
      if (first.filled + byteLength > first.length) throw misfit("The view is longer than the request's");
      first.buffer = transfer(buffer);
      this.#takeResponse(byteLength);
    }

    /** @param {string} place @param {number} written */
    #checkWritten(place, written) {
      const isClosed = this.stream.state === 'closed';
      if (isClosed && written > 0) throw refusal(place, 'bytes written is not 0');
      if (!isClosed && written === 0) throw refusal(place, 'bytes written is 0');
    }

    /** https://streams.spec.whatwg.org/#readable-byte-stream-controller-respond-internal @param {number} written */
    #takeResponse(written) {
      this.#invalidateRequest();
      if (this.stream.state === 'closed') this.#respondWhenClosed();
      else this.#respondWhenReadable(written);
      this._pullIfNeeded();
    }

    #respondWhenClosed() {
      if (this.pullIntos[0].readerType === 'none') this.pullIntos.shift();
      if (this.stream.reader?.isBYOB) this.#commit(this.pullIntos.splice(0, this.stream._reads));
    }

    /** @param {number} written */
    #respondWhenReadable(written) {
      const first = this.pullIntos[0];
      first.filled += written;
      if (first.readerType === 'none') {
        this.#storeAbandoned(first);
        return this.#commit(this.#fillFromQueue());
      }
      if (first.filled < first.minimumFill) return;
      this.pullIntos.shift();
      const remainder = first.filled % first.elementSize;
      first.filled -= remainder;
      if (remainder > 0) this.#storeCopy(first.buffer, first.offset + first.filled, remainder);
      this.#commit([first, ...this.#fillFromQueue()]);
    }

    /** https://streams.spec.whatwg.org/#abstract-opdef-readablebytestreamcontroller-releasesteps */
    _releaseSteps() {
      this.pullIntos.splice(1);
      if (this.pullIntos.length) this.pullIntos[0].readerType = 'none';
    }

    _reset() {
      this.#invalidateRequest();
      this.pullIntos = [];
      this.queue.reset();
    }

    #invalidateRequest() {
      if (this.#request) this.#request.controller = this.#request.view = null;
      this.#request = null;
    }

    /** @param {ArrayBuffer} buffer @param {number} offset @param {number} length */
    #store(buffer, offset, length) {
      this.queue.enqueue({ buffer, offset, length }, length);
    }

    /** @param {ArrayBuffer} buffer @param {number} offset @param {number} length */
    #storeCopy(buffer, offset, length) {
      this.#store(copyOf(buffer, offset, length).buffer, 0, length);
    }

    /** Keeps what was written for a reader that has since been released. @param {PullInto} first */
    #storeAbandoned({ buffer, offset, filled }) {
      if (filled > 0) this.#storeCopy(buffer, offset, filled);
      this.pullIntos.shift();
    }

    /** Takes out those that it fills. All are filled before any is committed, which can run the page's script. */
    #fillFromQueue() {
      const filled = [];
      while (this.pullIntos.length && this.queue.totalSize > 0) {
        if (this.pullIntos[0].fillFrom(this.queue)) filled.push(this.pullIntos.shift());
      }
      return filled;
    }

    /**
     * https://streams.spec.whatwg.org/#readable-byte-stream-controller-commit-pull-into-descriptor
     * @param {PullInto[]} pullIntos
     */
    #commit(pullIntos) {
      for (let index = 0; index < pullIntos.length && this.stream._reads > 0; index++) {
        const request = this.stream.reader.requests.shift();
        if (this.stream.state === 'closed') request.closeSteps(pullIntos[index].result());
        else request.chunkSteps(pullIntos[index].result());
      }
    }

    #answerReadsFromQueue() {
      while (this.stream._reads > 0 && this.queue.totalSize > 0) {
        this.#answerFromQueue(this.stream.reader.requests.shift());
      }
    }

    /** @param {ReadRequest} request */
    #answerFromQueue(request) {
      const { buffer, offset, length } = this.queue.dequeue();
      this.#handleQueueDrain();
      request.chunkSteps(new Uint8Array(buffer, offset, length));
    }

    #handleQueueDrain() {
      if (this.queue.totalSize === 0 && this.isCloseRequested) this._closeStream();
      else this._pullIfNeeded();
    }
  }
  api.define(ReadableByteStreamController);

  /** @type {Api['setUpByteController']} */
  function setUpByteController(stream, algorithms, highWaterMark, autoAllocateChunkSize) {
    const controller = new ReadableByteStreamController(stream, algorithms, highWaterMark);
    controller.autoAllocateChunkSize = autoAllocateChunkSize;
    controller._start();
  }

  return { ReadableByteStreamController, ReadableStreamBYOBRequest, setUpByteController };
};
