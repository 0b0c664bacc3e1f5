// https://nodejs.org/docs/latest-v20.x/api/stream.html#readablepipedestination-options
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { fail } = api.streamLifetime;

  /** A pipe never ends these. @param {Loose} stream */
  const isStandardOutput = (stream) => stream._isStdio === true;

  /** @typedef {[Loose, string, AnyFunction]} Listening */
  const stopListening = (/** @type {Listening[]} */ all) =>
    all.forEach(([it, type, call]) => it.removeListener(type, call));

  /** @param {Loose} source @param {Loose} destination @param {Loose} [options] */
  function pipe(source, destination, options) {
    const state = source._readableState;
    /** @type {Listening[]} */
    const listening = [];
    /** @param {Loose} emitter @param {string} type @param {AnyFunction} listener */
    function listen(emitter, type, listener, method = 'on') {
      listening.push([emitter, type, listener]);
      emitter[method](type, listener);
    }
    let [isUndone, awaitsDrains] = [false, false];
    const unpipeIt = () => source.unpipe(destination);

    function drained() {
      state.awaitedDrains.delete(destination);
      if (!state.awaitedDrains.size && state.dataListening) source.resume();
    }
    function holdBack() {
      if (!isUndone) {
        if (state.pipes.includes(destination)) state.awaitedDrains.add(destination);
        source.pause();
      }
      if (!awaitsDrains) listen(destination, 'drain', drained);
      awaitsDrains = true;
    }
    /** @param {Loose} from @param {{hasUnpiped: boolean}} [notice] Shared if one source is piped here twice. */
    function undo(from, notice) {
      if (from !== source || notice?.hasUnpiped !== false) return;
      [notice.hasUnpiped, isUndone] = [true, true];
      stopListening(listening);
      const mayBeHeld = awaitsDrains && (state.awaitedDrains.size || state.hasHadManyPipes);
      if (mayBeHeld && destination._writableState?.needDrain !== false) drained();
    }
    /** @param {unknown} error */
    function failed(error) {
      unpipeIt();
      destination.removeListener('error', failed);
      if (destination.listenerCount('error')) return;
      const side = destination._writableState ?? destination._readableState;
      if (side && !side.errorEmitted) fail(destination, error);
      else destination.emit('error', error);
    }

    state.hasHadManyPipes ||= state.pipes.length > 0;
    state.pipes.push(destination);
    const ended = options?.end === false || isStandardOutput(destination) ? unpipeIt : () => destination.end();
    if (state.endEmitted) api.nextTick(ended);
    else listen(source, 'end', ended, 'once');
    listen(destination, 'unpipe', undo);
    listen(source, 'data', (chunk) => destination.write(chunk) === false && holdBack());
    listen(destination, 'error', failed, 'prependListener');
    listen(destination, 'close', unpipeIt, 'once');
    listen(destination, 'finish', unpipeIt, 'once');
    destination.emit('pipe', source);
    if (destination.writableNeedDrain === true) holdBack();
    else if (!state.flowing) source.resume();
    return destination;
  }

  /** With no destination, it undoes every pipe. @param {Loose} source @param {Loose} [only] */
  function unpipe(source, only) {
    const { pipes } = source._readableState;
    if (only ? !pipes.includes(only) : !pipes.length) return;
    const undone = only ? pipes.splice(pipes.indexOf(only), 1) : pipes.splice(0);
    if (!pipes.length) source.pause();
    for (const destination of undone) destination.emit('unpipe', source, { hasUnpiped: false });
  }

  /** For a bare `Stream`, which has events and no buffer. */
  function pipeEvents(/** @type {Loose} */ source, /** @type {Loose} */ destination, /** @type {Loose} */ options) {
    let isOver = isStandardOutput(destination) || options?.end === false;
    const undo = () => stopListening(listening);
    /** @param {string} method */
    const conclude = (method) => () => {
      if (!isOver) destination[method]?.();
      isOver = true;
      undo();
    };
    /** @param {Loose} emitter */
    const failed = (emitter) => (/** @type {unknown} */ error) => {
      undo();
      if (!emitter.listenerCount('error')) emitter.emit('error', error);
    };
    /** @type {Listening[]} */
    const listening = [
      [source, 'data', (chunk) => destination.writable && destination.write(chunk) === false && source.pause?.()],
      [destination, 'drain', () => source.readable && source.resume?.()],
      [source, 'end', conclude('end')],
      [source, 'close', conclude('destroy')],
      [source, 'error', failed(source)],
      [destination, 'error', failed(destination)],
      [destination, 'close', undo],
    ];
    for (const [emitter, type, call] of listening) emitter[type === 'error' ? 'prependListener' : 'on'](type, call);
    destination.emit('pipe', source);
    return destination;
  }

  return { streamPiping: { isStandardOutput, pipe, pipeEvents, unpipe } };
};
