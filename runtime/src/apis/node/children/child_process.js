// https://nodejs.org/docs/latest-v20.x/api/child_process.html#class-childprocess
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { errorOfSpawn, launch, nameOfSignal, signal: sendSignal, sort } = api.nodeChildPlans;
  const READS = ['write to a child', "read of a child's output", "read of a child's errors"];

  /** @param {SocketFacts | undefined} facts @param {number} index */
  function socketFor(facts, index) {
    const socket = new api.NodeSocket({ readable: index > 0 });
    if (facts) socket._attach(facts, READS[index]).read(0);
    else if (index > 0) api.queueInPhase('poll', 'end of a pipe', () => socket.push(null));
    // With no child, what is written to it fails.
    else socket.on('error', () => {});
    return socket;
  }

  class ChildProcess extends api.nodeEvents {
    /** Its end, its output and its channel must each close. */
    #open = 1;
    /** @type {Loose | undefined} */
    #handle;
    /** @type {number | undefined} */
    pid;
    connected = false;
    killed = false;
    /** @type {number | null} */
    exitCode = null;
    /** @type {string | null} */
    signalCode = null;

    /** @param {string} file @param {unknown[]} args @param {Loose} options */
    constructor(file, args, options) {
      super();
      const { pid, pipes, failure, spawnargs, streams, tidy } = launch(file, args, options);
      [this.pid, this.spawnfile, this.spawnargs] = [pid, spawnargs[0], spawnargs];
      if (failure)
        nextTick(() => this.#ended(tidy, failure.errno ?? -1, null, errorOfSpawn(failure, 'spawn', spawnargs)));
      else {
        const ended = (/** @type {string} */ _, /** @type {Outcome} */ { value }) =>
          this.#ended(tidy, value[0], value[1]);
        this.#handle = new api.nodeHandles.Handle().open(pipes[4], `wait for the end of ${spawnargs[0]}`, true, ended);
        this.#handle.setReading(true);
        api.noteSlowWork();
        nextTick(() => this.emit('spawn'));
      }
      this.stdio = streams.map((/** @type {string} */ kind, /** @type {number} */ at) =>
        kind === 'pipe' ? socketFor(pipes[at], at) : null,
      );
      [this.stdin, this.stdout, this.stderr] = this.stdio;
      const channel = pipes[3] && api.nodeChannels.open(this, pipes[3]);
      for (const part of [this.stdout, this.stderr, channel].filter(Boolean)) {
        this.#open++;
        part.once('close', () => this.#closeIfDone());
      }
      this.#limit(options);
    }

    /** @param {Loose} options */
    #limit({ killSignal, signal, timeout }) {
      const timer = timeout > 0 ? api.nodeTimers.setTimeout(() => this.kill(killSignal), timeout) : undefined;
      const abort = () => this.kill(killSignal) && this.emit('error', api.nodeErrors.aborted(signal));
      if (signal?.aborted) nextTick(abort);
      const stopListening = signal && !signal.aborted ? api.listenForAbort(signal, abort) : undefined;
      if (timer || stopListening) this.once('exit', () => [timer?.close(), stopListening?.()]);
    }

    /** @param {() => void} tidy @param {number | null} code @param {number | null} signal @param {Error} [error] */
    #ended(tidy, code, signal, error) {
      tidy();
      [this.exitCode, this.signalCode] = [code, nameOfSignal(signal)];
      this.stdin?.destroy();
      this.#handle?.close();
      this.#handle = undefined;
      if (error) this.emit('error', error);
      else this.emit('exit', this.exitCode, this.signalCode);
      // Output that nobody reads must not keep it from closing.
      nextTick(() =>
        [this.stdout, this.stderr].forEach((it) => it?.readable && !it._readableState.readableListening && it.resume()),
      );
      this.#closeIfDone();
    }

    #closeIfDone() {
      if (--this.#open === 0) this.emit('close', this.exitCode, this.signalCode);
    }

    /** @param {string | number} [signal] */
    kill(signal = 'SIGTERM') {
      api.nodeChildPlans.numberOfSignal(signal);
      const isSent = Boolean(this.#handle) && sendSignal(this.pid, signal);
      this.killed ||= isSent;
      return isSent;
    }

    ref() {
      this.#handle?.setReferenced(true);
    }

    unref() {
      this.#handle?.setReferenced(false);
    }

    [Symbol.dispose]() {
      if (!this.killed) this.kill();
    }
  }

  /** @param {unknown[]} given */
  function spawn(...given) {
    const { file, args, options } = sort(given);
    return new ChildProcess(file, args, options);
  }

  /** @param {unknown[]} given */
  function fork(...given) {
    const { file, args, options } = sort(given);
    const { execArgv = [], execPath = api.process.execPath, silent, stdio = silent ? 'pipe' : 'inherit' } = options;
    if (Array.isArray(stdio) && !stdio.includes('ipc')) {
      const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
      throw api.nodeErrors.coded(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
    }
    const path = `${api.nodeFsArguments.pathOf(file, 'modulePath')}`;
    const script = api.nodeResolver.findScript(api.nodePath.resolve(`${options.cwd ?? ''}`, path)) ?? path;
    const streams = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio, 'ipc'];
    return spawn(execPath, [...execArgv, script, ...args], { ...options, shell: false, stdio: streams });
  }

  const module = api.lazily(
    { ChildProcess, fork, spawn },
    {
      exec: () => api.nodeExec.exec,
      execFile: () => api.nodeExec.execFile,
      execFileSync: () => api.nodeSyncChildren.execFileSync,
      execSync: () => api.nodeSyncChildren.execSync,
      spawnSync: () => api.nodeSyncChildren.spawnSync,
    },
  );
  return { nodeChildProcess: module };
};
