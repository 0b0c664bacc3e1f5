// A child whose output is gathered for a callback.
// https://nodejs.org/docs/latest-v20.x/api/child_process.html#child_processexecfilefile-args-options-callback
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { sort } = api.nodeChildPlans;
  const MOST_OUTPUT = 1 << 20;

  /** @param {unknown[]} given */
  function execFile(...given) {
    const { file, args, options, callback } = sort(given);
    const { encoding = 'utf8', killSignal, maxBuffer = MOST_OUTPUT, timeout = 0 } = options;
    api.nodeErrors.requireInteger('timeout', timeout, 0);
    const child = api.nodeChildProcess.spawn(file, args, { ...options, stdio: 'pipe', timeout: undefined });
    const command = [file, ...args].join(' ');
    /** @type {any} */
    let error;
    let isOver = false;
    const stopReading = () => [child.stdout, child.stderr].forEach((it) => it.destroy());
    function kill() {
      stopReading();
      child.kill(killSignal);
    }
    const timer = timeout > 0 ? api.nodeTimers.setTimeout(kill, timeout) : undefined;

    /** @param {string} name */
    function gather(name) {
      const [chunks, isText] = [/** @type {Uint8Array[]} */ ([]), api.nodeEncodings.has(encoding)];
      let room = maxBuffer;
      if (isText) child[name].setEncoding(encoding);
      child[name].on('data', (/** @type {any} */ chunk) => {
        const bytes = api.nodeBuffers.from(chunk, encoding);
        chunks.push(bytes.subarray(0, Math.max(0, room)));
        if ((room -= bytes.length) >= 0) return;
        error = api.nodeErrors.coded(
          RangeError,
          'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
          `${name} maxBuffer length exceeded`,
        );
        kill();
      });
      return () => (isText ? api.nodeBuffers.concat(chunks).toString(encoding) : api.nodeBuffers.concat(chunks));
    }
    const outputs = ['stdout', 'stderr'].map(gather);

    /** @param {number | null} [code] @param {string | null} [signal] */
    function conclude(code, signal) {
      if (isOver) return;
      isOver = true;
      timer?.close();
      const [stdout, stderr] = outputs.map((result) => result());
      if (code !== 0)
        error ??= Object.assign(new Error(`Command failed: ${command}\n${stderr}`), {
          code,
          killed: child.killed,
          signal,
        });
      callback?.(error ? Object.assign(error, { cmd: command }) : null, stdout, stderr);
    }
    return child.on('close', conclude).on('error', (/** @type {Error} */ failure) => {
      error = failure;
      stopReading();
      conclude();
    });
  }

  /** @param {unknown} command @param {unknown[]} rest */
  function exec(command, ...rest) {
    api.nodeErrors.requireType('command', 'string', command);
    const { options, callback } = sort([command, [], ...rest]);
    return execFile(command, { ...options, shell: options.shell || true }, callback);
  }

  for (const start of [exec, execFile]) {
    /** @param {[any, ...unknown[]]} args */
    function value(...args) {
      const { promise, resolve, reject } = Promise.withResolvers();
      const settle = (/** @type {Error} */ error, /** @type {unknown} */ stdout, /** @type {unknown} */ stderr) =>
        error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
      return Object.assign(promise, { child: start(...args, settle) });
    }
    Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value });
  }

  return { nodeExec: { exec, execFile } };
};
