// https://nodejs.org/docs/latest-v20.x/api/process.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { arch, argv, env, pid, platform } = api.processFacts();
  const version = api.isNode10() ? '10.0.0' : '20.0.0';
  /** Real readings are far from zero, and scripts may count on that. */
  const HRTIME_ORIGIN = 1_000_000_000_000n;
  let isExiting = false;
  /** @type {number | string | undefined} */
  let exitCode;

  /** Standard output or error. */
  class WriteStream extends api.nodeEvents {
    /** @param {number} fd */
    constructor(fd) {
      super();
      this.fd = fd;
      this.writable = true;
      this._isStdio = true;
    }

    /** @param {string | Uint8Array} chunk @param {any[]} rest */
    write(chunk, ...rest) {
      const encoding = (typeof rest[0] !== 'function' && rest[0]) || undefined;
      if (encoding && encoding !== 'buffer') api.nodeEncodings.get(encoding);
      api.nodeErrors.requireChunk(chunk);
      api.writeToStream(this.fd, encoding && typeof chunk === 'string' ? api.nodeBuffers.from(chunk, encoding) : chunk);
      const callback = rest.slice(0, 2).find((it) => typeof it === 'function');
      if (callback) api.nextTick(callback, null);
      return true;
    }

    /** As in Node, it can still be written to afterwards. @param {any[]} args */
    end(...args) {
      if (typeof args.at(-1) === 'function') this.once('finish', args.pop());
      if ((args[0] ?? null) !== null) this.write(args[0], args[1]);
      api.nextTick(() => ['finish', 'close'].forEach((type) => this.emit(type)));
      return this;
    }
  }
  const [stdout, stderr, ownWrite] = [new WriteStream(1), new WriteStream(2), WriteStream.prototype.write];

  /** Returns whether a script's own `write` has taken the line. @param {boolean} isLog @param {string} line */
  function divertConsole(isLog, line) {
    const stream = isLog ? process.stdout : process.stderr;
    if (stream.write === ownWrite) return false;
    stream.write(`${line}\n`, () => {});
    return true;
  }

  /** Every value is a string. @param {Record<string, string>} variables */
  function environmentOf(variables) {
    /** @param {string | symbol} name @param {unknown} given */
    function set(name, given) {
      const value = `${given}`;
      if (name === 'TZ' && value !== variables.TZ && value !== api.localTimeZone()) {
        throw api.nodeErrors.unsupported('a way to change the time zone of a running script. Set TZ before it starts');
      }
      if (name === 'UV_THREADPOOL_SIZE' && !api.threadId()) api.setThreadPoolSize(value);
      return Reflect.set(variables, name, value);
    }
    return new Proxy(variables, { set: (_, name, value) => set(name, value) });
  }

  const nanoseconds = () => HRTIME_ORIGIN + BigInt(Math.round(api.readClock() * 1e6));

  /** @param {[number, number]} since */
  function hrtime(since = [0, 0]) {
    if (!Array.isArray(since)) throw api.nodeErrors.wrongType('time', 'an instance of Array', since);
    if (since.length !== 2) throw api.nodeErrors.outOfRange('time', '2', since.length);
    const passed = nanoseconds() - BigInt(since[0]) * 1_000_000_000n - BigInt(since[1]);
    return [Number(passed / 1_000_000_000n), Number(passed % 1_000_000_000n)];
  }

  /** With no code, the loop has run out of work. @param {number} [code] */
  function exitProcess(code) {
    if (code !== undefined) process.exitCode = code;
    if (!isExiting) {
      isExiting = true;
      process.emit('exit', Number(process.exitCode ?? 0));
      if (code === undefined) api.drainMicrotasks();
    }
    api.halt(Number(process.exitCode ?? 0));
  }

  /** The first is set in a child that `fork` has started. */
  const { JSLOOP_CHANNEL: channel, ...variables } = Object.fromEntries(env);

  const process = Object.assign(new api.nodeEvents(), {
    [Symbol.toStringTag]: 'process',
    arch,
    argv,
    argv0: argv[0],
    execArgv: [],
    execPath: argv[0],
    env: environmentOf(variables),
    pid,
    platform,
    version: `v${version}`,
    versions: { node: version },
    exitCode: /** @type {any} */ (undefined),
    noDeprecation: /** @type {boolean | undefined} */ (undefined),
    throwDeprecation: /** @type {boolean | undefined} */ (undefined),
    stdout,
    stderr,
    hrtime: Object.assign(hrtime, { bigint: nanoseconds }),
    uptime: () => api.readClock() / 1000,
    cwd: () => api.cwd(),
    /** @param {number} [code] @returns {void} */
    exit: (code) => exitProcess(code ?? process.exitCode ?? 0),
    /** @param {AnyFunction} callback @param {unknown[]} args */
    nextTick(callback, ...args) {
      if (typeof callback !== 'function') throw api.nodeErrors.wrongType('callback', 'function', callback);
      if (!isExiting) api.nextTick(callback, ...args);
    },
    emitWarning,
  });
  Object.defineProperty(process, 'exitCode', {
    get: () => exitCode,
    set(code) {
      const number = typeof code === 'string' && code !== '' && !Number.isNaN(Number(code)) ? Number(code) : code;
      if (!api.isNode10()) api.nodeErrors.requireInteger('code', number ?? 0, Number.MIN_SAFE_INTEGER);
      exitCode = code;
    },
  });
  /** @param {number} pid @param {string | number} [signal] */
  function kill(pid, signal = 'SIGTERM') {
    if (api.nodeChildPlans.signal(api.nodeErrors.requireInteger('pid', pid, -(2 ** 31), 2 ** 31 - 1), signal))
      return true;
    throw Object.assign(new Error('kill ESRCH'), { errno: -3, code: 'ESRCH', syscall: 'kill' });
  }

  if (!api.isNode10()) {
    /** @type {unknown} */
    let stdin;
    Object.defineProperty(process, 'stdin', {
      get: () => (stdin ??= api.createStdin()),
      enumerable: true,
      configurable: true,
    });
    Object.assign(process, { kill });
  }
  if (channel && !api.threadId()) api.nodeChannels.joinParent(process);

  process.on('warning', (/** @type {Loose} */ { name, message, code, detail }) => {
    api.writeToStream(2, `${code ? `[${code}] ` : ''}${name}: ${message}\n${detail ? `${detail}\n` : ''}`);
  });
  process.on('newListener', (/** @type {unknown} */ type) => {
    if (typeof type !== 'string' || !/^SIG[A-Z\d]+$/.test(type)) return;
    api.tellOnce(`a listener for ${type} is never called, since jsloop gives no signals to a script`);
  });

  /** @param {string | Error} warning @param {any} [options] @param {unknown} [givenCode] @returns {void} */
  function emitWarning(warning, options, givenCode) {
    const isObject = typeof options === 'object' && options !== null;
    const named = typeof options === 'function' ? {} : { type: options, code: givenCode };
    const { type, code, detail } = isObject ? options : named;
    api.nodeErrors.requireType('type', 'string', type ?? '');
    if (typeof warning !== 'string' && !(warning instanceof Error)) {
      throw api.nodeErrors.wrongType('warning', 'string or an instance of Error', warning);
    }
    const more = { name: type || 'Warning', ...(typeof code === 'string' && { code }), ...(detail && { detail }) };
    const error = typeof warning === 'string' ? Object.assign(new Error(warning), more) : warning;
    const isDeprecation = error.name === 'DeprecationWarning';
    if (isDeprecation && process.noDeprecation) return;
    api.nextTick(() => {
      if (isDeprecation && process.throwDeprecation) throw error;
      process.emit('warning', error);
    });
  }

  /** Returns whether the process goes on. @param {unknown} error @param {string} origin */
  function raise(error, origin) {
    process.emit('uncaughtExceptionMonitor', error, origin);
    return process.emit('uncaughtException', error, origin) || (api.threadId() > 0 && api.nodeThread.fail(error));
  }

  /** @param {unknown} reason @param {Promise<unknown>} promise */
  function announceRejection(reason, promise) {
    if (process.emit('unhandledRejection', reason, promise)) return;
    if (api.isNode10()) return process.emitWarning(String(reason), 'UnhandledPromiseRejectionWarning');
    const wrap = () =>
      api.nodeErrors.coded(
        Error,
        'ERR_UNHANDLED_REJECTION',
        `A promise was rejected with the reason "${typeof reason === 'string' ? reason : api.inspectForNode(reason)}".`,
      );
    api.raiseRejection(Error.isError(reason) ? reason : Object.assign(wrap(), { name: 'UnhandledPromiseRejection' }));
  }

  /** @param {'beforeExit' | 'rejectionHandled'} type @param {Promise<unknown>} [promise] */
  function emitOnProcess(type, promise) {
    if (process.emit(type, promise ?? Number(process.exitCode ?? 0)) || !promise) return;
    process.emitWarning('Promise rejection was handled asynchronously', 'PromiseRejectionHandledWarning');
  }

  return { announceRejection, divertConsole, emitOnProcess, exitProcess, process, raise };
};
