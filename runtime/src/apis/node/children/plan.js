// From the arguments of `spawn` and its kin to what the host is to start.
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { coded, refuseOptions, requireInteger, requireSignal, requireType, unsupported } = api.nodeErrors;
  const { wrongType, wrongValue } = api.nodeErrors;
  const SIGNALS = Object.fromEntries(api.signalNumbers());
  const { argv, isCommand } = api.processFacts();

  /** @param {unknown} signal @returns {number} */
  function numberOfSignal(signal) {
    const number = typeof signal === 'string' ? SIGNALS[signal.toUpperCase()] : signal;
    if (number === 0 || Object.values(SIGNALS).includes(/** @type {number} */ (number))) return Number(number);
    throw coded(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  }
  const nameOfSignal = (/** @type {number | null} */ number) =>
    number === null ? null : (Object.keys(SIGNALS).find((name) => SIGNALS[name] === number) ?? `${number}`);

  /** @param {string} name @param {any} text */
  function requireText(name, text) {
    requireType(name, 'string', text);
    if (text.includes('\0')) throw wrongValue(name, text, 'must be a string without null bytes');
    return text;
  }

  /** From `(file, args, options, callback)`, of which all but the first may be left out. @param {any[]} given */
  function sort([file, ...rest]) {
    const args = Array.isArray(rest[0]) || (rest[0] ?? null) === null ? (rest.shift() ?? []) : [];
    const options = typeof rest[0] === 'function' ? {} : (rest.shift() ?? {});
    requireType('options', 'object', options);
    if (rest[0] !== undefined && rest[0] !== null) requireType('callback', 'function', rest[0]);
    return { file, args, options, callback: rest[0] };
  }

  /** @param {any} stream @param {number} index */
  function streamOf(stream, index) {
    if (stream === null || stream === undefined || stream === 'pipe' || stream === 'overlapped') return 'pipe';
    if (stream === 'ignore' || stream === 'inherit') return stream === 'ignore' ? stream : `${index}`;
    if (typeof (stream.fd ?? stream) === 'number') return `${stream.fd ?? stream}`;
    if (typeof stream === 'object') throw unsupported('a way to give a child a stream that has no `fd`. Use `pipe`');
    throw wrongValue('stdio', stream);
  }

  /** `process.execPath` is jsloop, which has other flags than Node. @param {string[]} args @param {Loose} scratch */
  function ownCommand(args, scratch) {
    if (!isCommand) throw unsupported('a way to start Node again, when it is embedded in another program');
    let [script, ...rest] = args;
    if (script === '-e' || script === '--eval') {
      scratch.folder = api.nodeFs.mkdtempSync(`${api.nodeOs.tmpdir()}/jsloop-`);
      script = `${scratch.folder}/eval.cjs`;
      api.nodeFs.writeFileSync(script, `${rest.shift()}`);
    }
    if (script?.startsWith('-') !== false)
      throw unsupported(`Node's ${script ? `flag ${script}` : 'REPL'} for a child`);
    return [
      argv[0],
      ...(api.isNetworkForbidden() ? ['--offline'] : []),
      '--node',
      '--clock',
      'real',
      script,
      '--',
      ...rest,
    ];
  }

  /** @param {string} file @param {string[]} args @param {string | boolean} [shell] */
  function wordsOf(file, args, shell) {
    if (!shell) return [file, ...args];
    const line = [file, ...args].join(' ');
    if (line.includes(argv[0])) throw unsupported('a way to start `process.execPath` through a shell. Use `execFile`');
    if (api.process.platform === 'win32') throw unsupported('the option `shell` on Windows');
    return [shell === true ? '/bin/sh' : shell, '-c', line];
  }

  /** Starts it. @param {any} file @param {unknown[]} givenArgs @param {Loose} options */
  function launch(file, givenArgs, options) {
    if (!requireText('file', file)) throw wrongValue('file', file, 'cannot be empty');
    const args = givenArgs.map((arg, index) => requireText(`args[${index}]`, `${arg}`));
    refuseOptions(options, 'argv0 gid uid windowsVerbatimArguments', 'a child process');
    if ((options.serialization ?? 'json') !== 'json') refuseOptions(options, 'serialization', 'a child process');
    requireInteger('timeout', options.timeout ?? 0, 0);
    requireSignal('options.signal', options.signal);
    numberOfSignal(options.killSignal ?? 'SIGTERM');
    const given = typeof (options.stdio ?? '') === 'string' ? Array(3).fill(options.stdio) : options.stdio;
    if (!Array.isArray(given)) throw wrongType('options.stdio', 'string or an instance of Array', given);
    if (given.some((it, index) => (index > 2 ? it !== 'ipc' : it === 'ipc')))
      throw unsupported("more than a child's three streams and `ipc`");
    const streams = [0, 1, 2].map((index) => streamOf(given[index], index));
    const spawnargs = wordsOf(file, args, options.shell);
    const isOwn = spawnargs[0] === argv[0];
    if (given.includes('ipc') && !isOwn) throw unsupported('`ipc` with another program than itself');
    const folder = options.cwd ? `${api.nodeFsArguments.pathOf(options.cwd, 'options.cwd')}` : undefined;
    const variables = Object.entries(options.env ?? api.process.env).filter(([, value]) => value !== undefined);
    const environment = variables.flat().map((text) => requireText('options.env', `${text}`));

    /** @type {Loose} */
    const scratch = {};
    const words = isOwn ? ownCommand(args, scratch) : spawnargs;
    const { value, failure } = api.spawnChild(
      words,
      environment,
      folder,
      streams,
      given.includes('ipc'),
      Boolean(options.detached),
    );
    const [pid, ...pipes] = value ?? [];
    const tidy = () => scratch.folder && api.nodeFs.rmSync(scratch.folder, { recursive: true, force: true });
    return { pid, pipes, failure, spawnargs, streams, tidy };
  }

  /** @param {Failure} failure @param {string} call @param {string[]} spawnargs */
  function errorOfSpawn({ code, description, errno }, call, [path, ...spawnargs]) {
    const message = `${call} ${path} ${code}${errno === undefined ? `: ${description}` : ''}`;
    return Object.assign(new Error(message), { errno, code, syscall: `${call} ${path}`, path, spawnargs });
  }

  /** Returns false if there is no such process. @param {number} pid @param {unknown} signal */
  function signal(pid, signal) {
    const { failure } = api.sendSignal(pid, numberOfSignal(signal));
    if (failure && failure.code !== 'ESRCH') throw api.nodeHandles.systemError('kill', failure);
    return !failure;
  }

  return { nodeChildPlans: { SIGNALS, errorOfSpawn, launch, nameOfSignal, numberOfSignal, signal, sort } };
};
