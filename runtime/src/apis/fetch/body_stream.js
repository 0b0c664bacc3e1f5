// Where bodies meet streams. A page that only reads whole responses never needs this file.

/** @param {Api} api */
(api) => {
  'use strict';
  const { inMicrotask, isNode, nothing, resolved } = api.streamTools;

  /** https://streams.spec.whatwg.org/#readablestream-pull-from-bytes @type {Api['streamOfFeed']} */
  function streamOfFeed(feed, isStarted, onEnd = nothing) {
    /** Its controller, while the stream wants more. @type {ByteControllerState | null} */
    let hungry = null;

    /** @param {ByteControllerState} controller */
    function giveChunk(controller) {
      const chunk = feed.chunks[0];
      const view = controller.byobRequest?.view;
      const count = view ? Math.min(view.length, chunk.length) : chunk.length;
      if (count === chunk.length) feed.chunks.shift();
      else feed.chunks[0] = chunk.subarray(count);
      // The stream takes the buffer that it is given, and a clone may share this one.
      if (!view) return controller._enqueue(new Uint8Array(chunk));
      view.set(chunk.subarray(0, count));
      controller._respond(count);
    }

    function close() {
      const { controller } = stream;
      try {
        controller._close();
      } catch {
        // The body ends within an element of the reader's view, and the stream has been errored.
      }
      if (stream.state === 'closed' && controller.pullIntos.length) controller._respond(0);
      onEnd();
    }

    function flow() {
      const controller = hungry;
      if (controller && feed.chunks.length) {
        hungry = null;
        giveChunk(controller);
      }
      if (feed.chunks.length) return;
      if (feed.failure) stream.controller._error(feed.failure.error);
      else if (feed.hasEnded && isNode) inMicrotask(close);
      else if (feed.hasEnded) close();
      else if (hungry) feed.ask();
    }

    const stream = api.createByteStream({
      start: isStarted ? null : nothing,
      pull(controller) {
        hungry = controller;
        flow();
        return resolved();
      },
      cancel() {
        feed.cancel();
        onEnd();
        return resolved();
      },
    });
    feed.onChange = flow;
    if (feed.failure) flow();
    return stream;
  }

  /** https://streams.spec.whatwg.org/#read-loop @type {Api['readStream']} */
  function readStream(stream, succeed, fail) {
    const reader = api.acquireReader(stream);
    /** @type {Bytes[]} */
    const chunks = [];
    /** @param {any} chunk */
    function take(chunk) {
      if (api.kindOf(chunk) !== 'Uint8Array') return fail(new TypeError('Received non-Uint8Array chunk'));
      // Its source may go on to use the buffer again.
      chunks.push(chunk.length ? new Uint8Array(chunk) : new Uint8Array());
      reader._read(request);
    }
    /** @type {ReadRequest} */
    const request = {
      chunkSteps: (chunk) => inMicrotask(() => take(chunk)),
      closeSteps: () => inMicrotask(() => succeed(chunks)),
      errorSteps: (error) => inMicrotask(() => fail(error)),
    };
    reader._read(request);
  }

  return { readStream, streamOfFeed };
};
