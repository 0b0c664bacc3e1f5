// https://nodejs.org/docs/latest-v20.x/api/process.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { argv, env, pid, platform } = api.processFacts();
  const version = api.isNode10() ? '10.0.0' : '20.0.0';
  /** Real readings are far from zero, and scripts may count on that. */
  const HRTIME_ORIGIN = 1_000_000_000_000n;
  let isExiting = false;

  /** @param {number} fd */
  const createStream = (fd) => Object.assign(new api.nodeEvents(), {
    fd,
    /** @param {string | Uint8Array} chunk @param {any[]} rest */
    write(chunk, ...rest) {
      if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) throw api.nodeErrors.wrongType('chunk', 'string or an instance of Buffer', chunk);
      api.writeText(fd, typeof chunk === 'string' && typeof rest[0] !== 'string' ? chunk : api.Buffer.from(chunk, rest[0]).toString());
      if (typeof rest.at(-1) === 'function') api.nextTick(rest.at(-1));
      return true;
    },
  });

  const nanoseconds = () => HRTIME_ORIGIN + BigInt(Math.round(api.readClock() * 1e6));

  /** @param {[number, number]} since */
  function hrtime(since = [0, 0]) {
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

  const process = Object.assign(new api.nodeEvents(), {
    [Symbol.toStringTag]: 'process',
    argv,
    execPath: argv[0],
    env: Object.fromEntries(env),
    pid,
    platform,
    version: `v${version}`,
    versions: { node: version },
    exitCode: /** @type {number | undefined} */ (undefined),
    stdout: createStream(1),
    stderr: createStream(2),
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
    /** @param {string | Error} warning @param {string | {type?: string, code?: string, detail?: string}} [options] @param {string} [code] */
    emitWarning(warning, options, code) {
      const { type = 'Warning', ...rest } = typeof options === 'object' ? options : { type: options, ...(code && { code }) };
      api.nextTick(() => process.emit('warning', typeof warning === 'string' ? Object.assign(new Error(warning), { name: type }, rest) : warning));
    },
  });
  process.on('warning', ({ name, message, code }) => api.writeText(2, `${code ? `[${code}] ` : ''}${name}: ${message}\n`));

  /** Returns whether the process goes on. @param {unknown} error @param {string} origin */
  function raise(error, origin) {
    process.emit('uncaughtExceptionMonitor', error, origin);
    return process.emit('uncaughtException', error, origin);
  }

  /** @param {unknown} reason @param {Promise<unknown>} promise */
  function announceRejection(reason, promise) {
    if (process.emit('unhandledRejection', reason, promise)) return;
    if (api.isNode10()) return process.emitWarning(String(reason), 'UnhandledPromiseRejectionWarning');
    const wrap = () => api.nodeErrors.coded(Error, 'ERR_UNHANDLED_REJECTION', `A promise was rejected with the reason "${typeof reason === 'string' ? reason : api.inspectForNode(reason)}".`);
    api.raiseRejection(Error.isError(reason) ? reason : Object.assign(wrap(), { name: 'UnhandledPromiseRejection' }));
  }

  /** @param {'beforeExit' | 'rejectionHandled'} type @param {Promise<unknown>} [promise] */
  function emitOnProcess(type, promise) {
    if (process.emit(type, promise ?? Number(process.exitCode ?? 0)) || !promise) return;
    process.emitWarning('Promise rejection was handled asynchronously', 'PromiseRejectionHandledWarning');
  }

  return { announceRejection, emitOnProcess, exitProcess, process, raise };
};
