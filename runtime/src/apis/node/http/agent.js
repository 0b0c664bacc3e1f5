// The pool of a client's connections.
// https://nodejs.org/docs/latest-v20.x/api/http.html#class-httpagent
/** @param {NodeApi} api */
(api) => {
  'use strict';
  /** A connection is given up this long before the server says that it will close it. */
  const KEEP_ALIVE_MARGIN = 1000;
  const [OPTIONS, CONTEXT] = [Symbol('options'), Symbol('context')];

  /** @param {Loose} lists @param {string} name @param {unknown} item */
  function remove(lists, name, item) {
    const index = lists[name]?.indexOf(item) ?? -1;
    if (index >= 0) lists[name].splice(index, 1);
    if (lists[name]?.length === 0) delete lists[name];
  }

  /** @this {Loose} */
  function dropFreeSocket() {
    this.destroy();
    this.emit('agentRemove');
  }

  /** @param {Loose} agent @param {any} request @param {Loose} socket */
  function give(agent, request, socket) {
    const outer = api.enterContext(request[CONTEXT]);
    request.onSocket(socket);
    api.enterContext(outer);
    if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0))
      socket.setTimeout(request.timeout);
  }

  /** @param {Loose} agent @param {string} name */
  const hasRoom = (agent, name) =>
    (agent.sockets[name]?.length ?? 0) < agent.maxSockets && agent.totalSocketCount < agent.maxTotalSockets;

  /** @param {Loose} agent @param {any} request */
  function open(agent, request) {
    agent.createSocket(request, request[OPTIONS], (/** @type {unknown} */ error, /** @type {Loose} */ socket) =>
      error ? request.onSocket(undefined, error) : give(agent, request, socket),
    );
  }

  /** @param {Loose} agent @param {Loose} socket @param {Loose} options */
  function watch(agent, socket, options) {
    const name = agent.getName(options);
    function leave() {
      Object.entries(listeners).forEach(([type, listener]) => socket.removeListener(type, listener));
      agent.totalSocketCount--;
      [agent.sockets, agent.freeSockets].forEach((lists) => remove(lists, name, socket));
      const next = [name, ...Object.keys(agent.requests)].find((it) => agent.requests[it] && hasRoom(agent, it));
      if (next !== undefined) open(agent, takeWaiting(agent, next));
    }
    const listeners = {
      agentRemove: leave,
      close: leave,
      free: () => agent.emit('free', socket, options),
      timeout: () => agent.freeSockets[name]?.includes(socket) && socket.destroy(),
    };
    Object.entries(listeners).forEach(([type, listener]) => socket.on(type, listener));
  }

  /** @param {Loose} agent @param {string} name */
  function takeWaiting(agent, name) {
    const [request] = agent.requests[name];
    remove(agent.requests, name, request);
    return request;
  }

  /** @param {Loose} agent @param {Loose} socket @param {string} name */
  function takeBack(agent, socket, name) {
    if (socket.writable && agent.requests[name]) return give(agent, takeWaiting(agent, name), socket);
    const isWanted = socket.writable && agent.keepAlive && socket._httpMessage?.shouldKeepAlive;
    const hasPlace =
      (agent.freeSockets[name]?.length ?? 0) < agent.maxFreeSockets && !Object.keys(agent.requests).length;
    if (!isWanted || !hasPlace || !agent.keepSocketAlive(socket)) return void socket.destroy();
    remove(agent.sockets, name, socket);
    (agent.freeSockets[name] ??= []).push(socket);
    socket._httpMessage = null;
    return void socket.once('error', dropFreeSocket);
  }

  class Agent extends api.nodeEvents {
    static defaultMaxSockets = Infinity;

    /** @param {Loose} options */
    getName({ host, port, localAddress, family, socketPath } = {}) {
      const extras = [[4, 6].includes(family) && family, socketPath].filter(Boolean);
      return [host || 'localhost', port || '', localAddress || '', ...extras].join(':');
    }

    /** @param {Loose} options */
    createConnection(options) {
      return api.nodeNet.connect(options);
    }

    /** @param {Loose} _request @param {Loose} options @param {AnyFunction} callback */
    createSocket(_request, options, callback) {
      let isAnswered = false;
      const opened = (/** @type {unknown} */ error, /** @type {Loose} */ socket) => {
        if (isAnswered) return;
        isAnswered = true;
        if (!error) {
          (this.sockets[this.getName(options)] ??= []).push(socket);
          this.totalSocketCount++;
          watch(this, socket, options);
        }
        callback(error, socket);
      };
      // A subclass may give its socket to the callback instead.
      const socket = /** @type {Loose} */ (this).createConnection(
        { ...options, keepAlive: false, path: options.socketPath, signal: undefined },
        opened,
      );
      if (socket) opened(null, socket);
    }

    /** @param {any} request @param {Loose} given */
    addRequest(request, given) {
      [request[OPTIONS], request[CONTEXT]] = [{ ...given, ...this.options }, api.currentContext()];
      const name = this.getName(request[OPTIONS]);
      const free = (this.freeSockets[name] ?? []).filter((/** @type {Loose} */ it) => !it.destroyed);
      const socket = free.at(this.scheduling === 'fifo' ? 0 : -1);
      if (socket) {
        remove(this.freeSockets, name, socket);
        (this.sockets[name] ??= []).push(socket);
        this.reuseSocket(socket, request);
        give(this, request, socket);
      } else if (hasRoom(this, name)) open(this, request);
      else (this.requests[name] ??= []).push(request);
    }

    /** @param {Loose} socket */
    keepSocketAlive(socket) {
      const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive'] ?? '');
      const allowed = hint ? Number(hint[1]) * 1000 - KEEP_ALIVE_MARGIN : Infinity;
      const delay = Math.min(this.options.timeout || 0, allowed);
      if (allowed <= 0) return false;
      socket.setKeepAlive(true, this.keepAliveMsecs).unref();
      if (socket.timeout !== delay) socket.setTimeout(delay);
      return true;
    }

    /** @param {Loose} socket @param {Loose} request */
    reuseSocket(socket, request) {
      request.reusedSocket = true;
      socket.removeListener('error', dropFreeSocket).ref();
    }

    destroy() {
      [this.freeSockets, this.sockets].flatMap((it) => Object.values(it).flat()).forEach((socket) => socket.destroy());
    }
  }

  const HttpAgent = api.nodeClasses.callable(Agent, (agent, given) => {
    api.nodeEvents.call(agent);
    const options = { ...given };
    const { keepAlive = false, maxTotalSockets = Infinity, scheduling = 'lifo' } = options;
    if (scheduling !== 'fifo' && scheduling !== 'lifo') {
      throw api.nodeErrors.wrongValue('scheduling', scheduling, "must be one of: 'fifo', 'lifo'");
    }
    Object.assign(agent, { defaultPort: 80, protocol: 'http:', options, keepAlive, maxTotalSockets, scheduling });
    for (const name of ['requests', 'sockets', 'freeSockets']) agent[name] = Object.create(null);
    agent.keepAliveMsecs = options.keepAliveMsecs || 1000;
    agent.maxSockets = options.maxSockets || HttpAgent.defaultMaxSockets;
    agent.maxFreeSockets = options.maxFreeSockets || 256;
    agent.totalSocketCount = 0;
    agent.on('free', (/** @type {Loose} */ socket, /** @type {Loose} */ used) =>
      takeBack(agent, socket, agent.getName(used)),
    );
  });

  return { HttpAgent };
};
