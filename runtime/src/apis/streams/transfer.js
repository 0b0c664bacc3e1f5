// https://streams.spec.whatwg.org/#transferrable-streams
//
// A stream that is transferred stays where it is, and is piped through a pair of ports.

/** @param {Api} api */
(api) => {
  'use strict';
  const { Deferred, countTo, nothing, resolved } = api.streamTools;
  /** @type {PipeOptions} */
  const PLAINLY = { preventAbort: false, preventCancel: false, preventClose: false, signal: undefined };

  /** @typedef {'chunk' | 'close' | 'error' | 'pull'} MessageType */

  /** @param {MessagePort} port @param {MessageType} type @param {unknown} [value] */
  const post = (port, type, value) => api.postOnPort.call(port, { type, value });

  /**
   * Sends the last message. If its value cannot be cloned, the far side is told that.
   * https://streams.spec.whatwg.org/#abstract-opdef-packandpostmessagehandlingerror
   * @param {MessagePort} port @param {MessageType} type @param {unknown} [value]
   */
  function hangUp(port, type, value) {
    try {
      post(port, type, value);
      return resolved();
    } catch (error) {
      post(port, 'error', error);
      return Promise.reject(error);
    } finally {
      api.closePort.call(port);
    }
  }

  /** @param {MessagePort} port @param {(type: MessageType, value: unknown) => void} receive */
  function listen(port, receive) {
    api.addEventListener.call(port, 'message', (/** @type {any} */ { data }) => receive(data.type, data.value));
    api.startPort.call(port);
  }

  /** https://streams.spec.whatwg.org/#abstract-opdef-setupcrossrealmtransformreadable @param {MessagePort} port */
  function readableOn(port) {
    const pull = () => {
      post(port, 'pull');
      return resolved();
    };
    const cancel = (/** @type {unknown} */ reason) => hangUp(port, 'error', reason);
    const stream = api.createReadableStream({ start: nothing, pull, cancel }, countTo(0));
    listen(port, (type, value) => {
      if (type === 'chunk') return stream.controller._enqueue(value);
      if (type === 'close') stream.controller._close();
      else stream.controller._error(value);
      api.closePort.call(port);
    });
    return stream;
  }

  /** https://streams.spec.whatwg.org/#abstract-opdef-setupcrossrealmtransformwritable @param {MessagePort} port */
  function writableOn(port) {
    let demand = new Deferred();
    /** @param {unknown} chunk */
    function send(chunk) {
      demand = new Deferred();
      try {
        post(port, 'chunk', chunk);
      } catch (error) {
        hangUp(port, 'error', error);
        throw error;
      }
    }
    /** @type {SinkAlgorithms} */
    const sink = {
      start: nothing,
      write: (chunk) => promiseThen(demand.promise, () => send(chunk)),
      close: () => hangUp(port, 'close'),
      abort: (reason) => hangUp(port, 'error', reason),
    };
    const stream = api.createWritableStream(sink, countTo(1));
    listen(port, (type, value) => {
      if (type === 'error') stream.controller._errorIfNeeded(value);
      demand.resolve();
    });
    return stream;
  }

  /** Returns the far port. @param {(port: MessagePort) => Promise<void>} pipe */
  function connect(pipe) {
    const ports = api.entangledPorts();
    promiseThen(pipe(ports[0]), undefined, nothing);
    return ports[1];
  }

  /** @param {ReadableState} stream */
  const sendReadable = (stream) => connect((port) => api.pipeStream(stream, writableOn(port), PLAINLY));
  /** @param {WritableState} stream */
  const sendWritable = (stream) => connect((port) => api.pipeStream(readableOn(port), stream, PLAINLY));

  /** @type {Api['sendStream']} */
  function sendStream(wrapper) {
    const kind = api.kindOf(wrapper);
    const stream = api.unwrap(wrapper, kind);
    const sides = kind === 'TransformStream' ? [stream.readable, stream.writable] : [stream];
    if (sides.some((side) => side.locked)) {
      throw new api.DOMException(`A ${kind} could not be cloned because it was locked`, 'DataCloneError');
    }
    if (kind === 'TransformStream') return [sendReadable(stream.readable), sendWritable(stream.writable)];
    return [kind === 'ReadableStream' ? sendReadable(stream) : sendWritable(stream)];
  }

  /** @type {Api['receiveStream']} */
  function receiveStream(kind, ports) {
    if (kind === 'TransformStream') return api.wrap(api.transformStreamOf(readableOn(ports[0]), writableOn(ports[1])));
    return api.wrap(kind === 'ReadableStream' ? readableOn(ports[0]) : writableOn(ports[0]));
  }

  return { receiveStream, sendStream };
};
