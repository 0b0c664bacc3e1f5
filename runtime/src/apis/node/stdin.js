// https://nodejs.org/docs/latest-v20.x/api/process.html#processstdin
/** @param {NodeApi} api */
(api) => {
  'use strict';

  /** Nothing is taken from the system until the script reads, and a paused one does not keep it alive. */
  function socketOnInput() {
    const socket = new api.NodeSocket({ writable: false });
    socket._read = () => {
      const { value, failure } = socket._handle ? {} : api.openInput();
      if (failure) return void socket.destroy(api.nodeHandles.systemError('read', failure));
      return (value ? socket._attach(value, 'read of standard input') : socket)._handle.setReading(true);
    };
    return socket.on('pause', () =>
      api.nextTick(() => {
        if (socket.readableFlowing || !socket._handle) return;
        socket._readableState.reading = false;
        socket._handle.setReading(false);
      }),
    );
  }

  function createStdin() {
    const kind = api.kindOfInput();
    if (kind === 'file') return new api.nodeFsStreams.ReadStream(null, { fd: 0, autoClose: false });
    const setRawMode = () => {
      throw api.nodeErrors.unsupported('`setRawMode` of a terminal');
    };
    return Object.assign(socketOnInput(), { fd: 0 }, kind === 'terminal' && { isTTY: true, isRaw: false, setRawMode });
  }

  return { createStdin };
};
