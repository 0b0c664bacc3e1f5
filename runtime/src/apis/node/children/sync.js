// A child that the script waits for, with its loop held up.
// https://nodejs.org/docs/latest-v20.x/api/child_process.html#synchronous-process-creation
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { errorOfSpawn, launch, nameOfSignal, signal: sendSignal, sort } = api.nodeChildPlans;
  const MOST_OUTPUT = 1 << 20;
  const ERRNO = { ENOBUFS: -105, ETIMEDOUT: -110 };

  /**
   * @param {number} pid @param {(SocketFacts | null)[]} pipes @param {Uint8Array | undefined} input
   * @param {Loose} options
   */
  function attend(pid, pipes, input, { killSignal = 'SIGTERM', maxBuffer = MOST_OUTPUT, timeout }) {
    const open = new Map(pipes.flatMap((facts, index) => (facts ? [[index, facts[0]]] : [])));
    const [chunks, deadline] = [pipes.map(() => /** @type {Uint8Array[]} */ ([])), api.now() + (timeout || Infinity)];
    let [room, end] = [maxBuffer, /** @type {(number | null)[]} */ ([])];
    /** @type {keyof ERRNO | undefined} */
    let problem;
    /** @param {number} index */
    function close(index) {
      if (open.has(index)) api.closeSocket(open.get(index));
      open.delete(index);
    }
    for (const [index, id] of open) {
      api.watchSocket(id, '', () => {});
      api.setReading(id, index > 0);
    }
    if (open.has(0) && (!input || api.sendBytes(open.get(0), input).value !== false)) close(0);
    while ([...open.keys()].some(Boolean)) {
      const events = [...open].flatMap(([index, id]) =>
        api.pollSocketNow(id).map(([, { value }]) => ({ index, value })),
      );
      for (const { index, value } of events) {
        if (Array.isArray(value)) end = value;
        if (!value?.byteLength) close(index);
        else room -= chunks[index][chunks[index].push(api.nodeBuffers.from(value)) - 1].length;
      }
      if (!problem && (room < 0 || api.now() >= deadline)) {
        problem = room < 0 ? 'ENOBUFS' : 'ETIMEDOUT';
        sendSignal(pid, killSignal);
        [0, 1, 2].forEach(close);
      }
      if (!events.length) api.waitForChild(1);
    }
    close(0);
    const output = [0, 1, 2].map((index) => (index && pipes[index] ? api.nodeBuffers.concat(chunks[index]) : null));
    return { end, output, failure: problem && { code: problem, description: '', errno: ERRNO[problem] } };
  }

  /** @param {unknown[]} given */
  function spawnSync(...given) {
    const { file, args, options } = sort(given);
    const input =
      (options.input ?? undefined) === undefined
        ? undefined
        : api.nodeFsArguments.bytesOf(options.input, undefined, 'options.input');
    if ([options.stdio].flat().includes('ipc'))
      throw api.nodeErrors.coded(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
    const streams = Array.isArray(options.stdio) ? options.stdio : Array(3).fill(options.stdio);
    const started = launch(file, args, { ...options, stdio: input ? ['pipe', ...streams.slice(1)] : streams });
    const {
      end = [],
      output: raw = null,
      failure,
    } = started.failure ? started : attend(started.pid, started.pipes, input, options);
    started.tidy();
    const isText = options.encoding && options.encoding !== 'buffer';
    const output =
      raw && raw.map((/** @type {any} */ bytes) => (isText && bytes ? bytes.toString(options.encoding) : bytes));
    return {
      ...(failure && { error: errorOfSpawn(failure, 'spawnSync', started.spawnargs) }),
      status: end[0] ?? null,
      signal: nameOfSignal(end[1] ?? null),
      output,
      pid: started.pid ?? 0,
      stdout: output && output[1],
      stderr: output && output[2],
    };
  }

  /** @param {unknown[]} given */
  function execFileSync(...given) {
    const { file, args, options } = sort(given);
    const result = spawnSync(file, args, options);
    if (!options.stdio && result.stderr?.length) api.process.stderr.write(result.stderr);
    if (!result.error && result.status === 0) return result.stdout;
    const details = result.stderr?.length ? `\n${result.stderr}` : '';
    throw Object.assign(result.error ?? new Error(`Command failed: ${[file, ...args].join(' ')}${details}`), result);
  }

  /** @param {unknown} command @param {Loose} [options] */
  function execSync(command, options) {
    api.nodeErrors.requireType('command', 'string', command);
    return execFileSync(command, { ...options, shell: options?.shell || true });
  }

  return { nodeSyncChildren: { execFileSync, execSync, spawnSync } };
};
