// A worker as its owner has it.
// https://nodejs.org/docs/latest-v20.x/api/worker_threads.html#class-worker
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { coded, refuseOptions, requireType, unsupported, wrongType } = api.nodeErrors;
  const { environmentData, unpack } = api.threadTransit;

  /** @param {any} given @param {boolean} isCode */
  function scriptOf(given, isCode) {
    if (isCode) requireType('filename', 'string', given);
    if (isCode) return { code: given };
    if (given?.protocol === 'data:') throw unsupported('workers from data: URLs');
    if (given instanceof api.URL) return { path: api.nodeResolver.fileURLToPath(given) };
    if (typeof given !== 'string') throw wrongType('filename', 'string or an instance of URL', given);
    if (/^(\.\.?)?[/\\]|^[a-z]:\\/i.test(given)) return { path: api.nodePath.resolve(given) };
    const rule =
      "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'.";
    throw coded(TypeError, 'ERR_WORKER_PATH', `${rule} Received "${given}"`);
  }

  class Worker extends api.nodeEvents {
    /** For what the two threads say to one another beside the script's messages. @type {any} */
    #control;
    /** @type {any} */
    #port;
    #lane;
    #hasExited = false;

    /** @param {unknown} filename @param {Loose} [options] */
    constructor(filename, options = {}) {
      super();
      requireType('options', 'object', options);
      refuseOptions(options, `resourceLimits stdin${options.execArgv?.length ? ' execArgv' : ''}`, 'a worker');
      const script = scriptOf(filename, Boolean(options.eval));
      if (typeof options.env === 'symbol') throw unsupported('`SHARE_ENV` for a worker');
      requireType('options.env', 'object', options.env ?? {});
      const env = Object.entries(options.env ?? api.process.env).map(([name, value]) => [name, `${value}`]);
      const argv = (options.argv ?? []).map(String);
      const [control, channel] = [new api.MessageChannel(), new api.MessageChannel()];
      [this.#control, this.#port] = [control.port1, channel.port1];
      const start = { ...script, argv, env, environmentData, port: channel.port2, workerData: options.workerData };
      this.#control.postMessage(start, [channel.port2, ...(options.transferList ?? [])]);
      this.#lane = api.startThread(
        control.port2,
        options.name || api.nodePath.basename(script.path ?? '[worker eval]'),
      );
      api.noteSlowWork();
      api.nextTick(() => api.process.emit('worker', this));

      this.#control.on('message', (/** @type {Loose} */ news) => this.#hear(news)).on('close', () => this.#exited());
      this.#port.on('message', (/** @type {unknown} */ message) => this.emit('message', message)).unref();
      this.on('newListener', (/** @type {unknown} */ type) => type === 'message' && this.#port.ref());
      this.on('removeListener', () => this.listenerCount('message') || this.#port.unref());
      [this.stdin, this.stdout, this.stderr] = [
        null,
        ...['stdout', 'stderr'].map((name) => this.#output(name, options[name])),
      ];
    }

    /** @param {string} name @param {unknown} isForScript */
    #output(name, isForScript) {
      const stream = new api.NodeReadable({ read: () => this.#control.postMessage({ wantsMore: name }) });
      return isForScript ? stream : stream.on('data', (/** @type {unknown} */ bytes) => api.process[name].write(bytes));
    }

    get threadId() {
      return this.#hasExited ? -1 : this.#lane;
    }

    /** @param {Loose} news */
    #hear({ isOnline, error, output, chunks }) {
      if (isOnline) this.emit('online');
      else if (error) this.emit('error', unpack(error));
      else chunks.forEach((/** @type {unknown[]} */ chunk) => this[output].push(...chunk));
    }

    #exited() {
      for (let left; (left = api.receiveMessageOnPort(this.#port));) this.emit('message', left.message);
      this.#port.close();
      this.#hasExited = true;
      [this.stdout, this.stderr].forEach((stream) => stream.push(null));
      this.emit('exit', api.takeExitCode(this.#lane));
      this.removeAllListeners();
    }

    /** @param {unknown[]} args */
    postMessage(...args) {
      this.#port.postMessage(...args);
    }

    terminate() {
      if (this.#hasExited) return Promise.resolve();
      this.ref();
      api.terminateThread(this.#lane);
      return new Promise((resolve) => this.once('exit', resolve));
    }

    ref() {
      this.#control.ref();
    }

    unref() {
      [this.#control, this.#port].forEach((port) => port.unref());
    }

    get performance() {
      throw unsupported('`performance` of a worker');
    }

    getHeapSnapshot() {
      throw unsupported('`getHeapSnapshot` of a worker');
    }
  }

  return { NodeWorker: Worker };
};
