// The messages between a script and a child that it has forked. Each is a line of JSON.
// https://nodejs.org/docs/latest-v20.x/api/child_process.html#subprocesssendmessage-sendhandle-options-callback
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { coded, unsupported, wrongType } = api.nodeErrors;

  /** @param {unknown} message */
  function lineOf(message) {
    if (message === undefined) throw coded(TypeError, 'ERR_MISSING_ARGS', 'The "message" argument must be specified');
    if (!['string', 'object', 'number', 'boolean'].includes(typeof message)) {
      throw wrongType('message', 'string, object, number, or boolean', message);
    }
    return `${JSON.stringify(message)}\n`;
  }

  /**
   * Gives a process its `send` and `disconnect`, and returns their socket.
   * @param {Loose} owner @param {SocketFacts} facts
   */
  function open(owner, facts) {
    const socket = new api.NodeSocket()._attach(facts, 'message from another process').setEncoding('utf8');
    /** Those that came before there was a listener. @type {unknown[]} */
    const unheard = [];
    let rest = '';
    const tell = (/** @type {unknown} */ message) =>
      owner.emit('message', message, undefined) || !owner.connected || unheard.push(message);
    function disconnected() {
      if (!owner.channel) return;
      [owner.connected, owner.channel] = [false, null];
      socket.destroySoon();
      owner.emit('disconnect');
    }

    socket.on('data', (/** @type {string} */ text) => {
      const lines = text.split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop();
      lines.forEach((line) => nextTick(tell, JSON.parse(line)));
    });
    socket.on('end', disconnected).on('error', disconnected);
    owner.on(
      'newListener',
      (/** @type {unknown} */ type) => type === 'message' && nextTick(() => unheard.splice(0).forEach(tell)),
    );

    /** @param {unknown} message @param {unknown[]} others */
    owner.send = (message, ...others) => {
      if (others[0] && typeof others[0] !== 'function') throw unsupported('a way to send a handle to another process');
      const [line, callback] = [
        lineOf(message),
        /** @type {AnyFunction} */ (others.find((it) => typeof it === 'function')),
      ];
      if (owner.connected) return socket.write(line, callback);
      const error = coded(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');
      nextTick(() => (callback ? callback(error) : owner.emit('error', error)));
      return false;
    };
    owner.disconnect = () => {
      if (!owner.connected)
        return void owner.emit('error', coded(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
      owner.connected = false;
      return nextTick(disconnected);
    };
    Object.assign(owner, { connected: true, channel: { ref: () => socket.ref(), unref: () => socket.unref() } });
    return socket;
  }

  /** In the child, the channel keeps the process alive only while something listens. @param {Loose} process */
  function joinParent(process) {
    const { value, failure } = api.openChannelToParent();
    process.connected = false;
    if (failure) return;
    const socket = open(process, value).unref();
    const matters = (/** @type {unknown} */ type) => type === 'message' || type === 'disconnect';
    process.on('newListener', (/** @type {unknown} */ type) => matters(type) && socket.ref());
    const isHeard = () => process.listenerCount('message') || process.listenerCount('disconnect');
    process.on('removeListener', (/** @type {unknown} */ type) => matters(type) && !isHeard() && socket.unref());
  }

  return { nodeChannels: { joinParent, open } };
};
