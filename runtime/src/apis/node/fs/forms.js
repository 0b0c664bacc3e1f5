// The `fs` module: each function in its synchronous, callback and promise forms.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nodeFsFunctions: functions } = api;
  const { constants, isDescriptor, pathOf } = api.nodeFsArguments;
  const { ofFile, requireFunction } = api.nodeErrors;
  const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
  const BY_PATH = [
    'access',
    'appendFile',
    'copyFile',
    'lstat',
    'mkdir',
    'mkdtemp',
    'open',
    'readFile',
    'readdir',
    'realpath',
    'rename',
    'rm',
    'rmdir',
    'stat',
    'unlink',
    'writeFile',
  ];
  const BY_DESCRIPTOR = ['close', 'fstat', 'fsync', 'read', 'write'];
  /** Those that give a count and a buffer, with the name of the count. @type {Record<string, string>} */
  const COUNTS = { read: 'bytesRead', write: 'bytesWritten' };

  /** Gives a generator the outcome of its last call. @param {SystemCalls} calls @param {SystemCall} call */
  function resume(calls, [syscall, ...args], /** @type {Outcome} */ { value, failure }) {
    if (!failure) return generatorNext(calls, value);
    const count = typeof args[0] === 'number' ? 0 : syscall === 'rename' || syscall === 'copyfile' ? 2 : 1;
    const paths = args
      .slice(0, count)
      .map((path) => (typeof path === 'string' ? path : `${api.nodeBuffers.from(path)}`));
    return calls.throw(ofFile(failure, syscall, ...(syscall === 'mkdtemp' ? [`${paths[0]}XXXXXX`] : paths)));
  }

  /** These go where the console does, and in order with it. @param {SystemCall} call */
  const writesToStream = ([syscall, descriptor]) => syscall === 'write' && (descriptor === 1 || descriptor === 2);

  /** What is written may come from the script's own iterator. @param {SystemCall} call */
  const mayRunScript = ([syscall]) => syscall === 'write' || syscall === 'await';

  /** @param {SystemCall} call @returns {Outcome} */
  function perform(call) {
    if (!writesToStream(call)) return api.callSystem(call[0], call.slice(1));
    api.writeToStream(call[1], call[2]);
    return { value: call[2].length };
  }

  /** @param {SystemCalls} calls */
  function runAtOnce(calls) {
    let step = generatorNext(calls);
    while (!step.done) step = resume(calls, step.value, perform(step.value));
    return step.value;
  }

  /**
   * A wrong argument is thrown at once.
   * @param {SystemCalls} calls @param {AnyFunction} succeed @param {AnyFunction} fail
   */
  function runInLoop(calls, succeed, fail) {
    /** @param {SystemCall} last @param {() => IteratorResult<SystemCall>} advance @returns {void} */
    function goOn(last, advance) {
      let step;
      try {
        step = advance();
      } catch (error) {
        return void fail(error);
      }
      if (!step.done && !mayRunScript(last) && !mayRunScript(step.value)) api.noteInertTask();
      return void (step.done ? succeed(step.value) : start(step.value));
    }

    /** @param {SystemCall} call */
    function start(call) {
      const land = (/** @type {Outcome} */ outcome) => goOn(call, () => resume(calls, call, outcome));
      const rethrow = (/** @type {unknown} */ error) => goOn(call, () => calls.throw(error));
      if (call[0] === 'await') promiseThen(call[1], (/** @type {unknown} */ value) => land({ value }), rethrow);
      else if (writesToStream(call)) api.queueInPhase('poll', 'end of a write', land.bind(null, perform(call)));
      else api.startSystemCall(call[0], call.slice(1), land);
    }

    const first = generatorNext(calls);
    if (first.done) api.nextTick(succeed, first.value);
    else start(first.value);
  }

  /** @param {string} name */
  function syncForm(name) {
    return (/** @type {unknown[]} */ ...args) => {
      const result = runAtOnce(functions[name]('sync', ...args));
      return COUNTS[name] ? result[COUNTS[name]] : result;
    };
  }

  /** @param {string} name */
  function callbackForm(name) {
    const rethrow = (/** @type {unknown} */ error) => {
      if (error) throw error;
    };
    return (/** @type {any[]} */ ...args) => {
      const callback = name === 'close' && args[1] === undefined ? rethrow : args.pop();
      requireFunction('cb', callback);
      /** @param {any} value */
      function succeed(value) {
        if (COUNTS[name]) callback(null, value[COUNTS[name]], value.buffer);
        else callback(null, ...(value === undefined ? [] : [value]));
      }
      const fail = (/** @type {unknown} */ error) => (COUNTS[name] ? callback(error, 0, args[1]) : callback(error));
      try {
        runInLoop(functions[name]('callback', ...args), succeed, fail);
      } catch (error) {
        // Node tells of a signal that is already aborted before it returns.
        if (/** @type {Failure} */ (error).code !== 'ABORT_ERR') throw error;
        callback(error);
      }
    };
  }

  /** @param {string} name @param {unknown[]} args @param {FileForm} form */
  function promised(name, args, form = 'promise') {
    return new Promise((resolve, reject) => runInLoop(functions[name](form, ...args), resolve, reject));
  }

  /** https://nodejs.org/docs/latest-v20.x/api/fs.html#class-filehandle */
  class FileHandle extends api.nodeEvents {
    #descriptor;
    #running = 0;
    /** Set while a close waits for what is running. @type {PromiseWithResolvers<unknown> | undefined} */
    #closing;

    /** @param {number} descriptor */
    constructor(descriptor) {
      super();
      this.#descriptor = descriptor;
    }

    get fd() {
      return this.#descriptor;
    }
    /** @param {unknown[]} args */
    appendFile(...args) {
      return this.#run('writeFile', args);
    }
    /** @param {unknown[]} args */
    writeFile(...args) {
      return this.#run('writeFile', args);
    }
    /** @param {unknown[]} args */
    readFile(...args) {
      return this.#run('readFile', args);
    }
    /** @param {unknown[]} args */
    stat(...args) {
      return this.#run('fstat', args);
    }
    /** @param {Loose} [options] */
    createReadStream(options) {
      return new api.nodeFsStreams.ReadStream(undefined, { ...options, fd: this });
    }

    /** @param {Loose} [options] */
    createWriteStream(options) {
      return new api.nodeFsStreams.WriteStream(undefined, { ...options, fd: this });
    }

    /** @param {Loose} [options] */
    readLines(options) {
      return api.nodeReadline.createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
    }

    sync() {
      return this.#run('fsync', []);
    }
    /** @param {unknown[]} args */
    async read(...args) {
      // Observable: Node awaits too.
      return { __proto__: null, ...(await this.#run('read', args)) };
    }
    /** @param {unknown[]} args */
    async write(...args) {
      // Observable: Node awaits too.
      return { __proto__: null, ...(await this.#run('write', args)) };
    }
    [Symbol.asyncDispose]() {
      return this.close();
    }

    // Bound, as Node's is.
    close = () => {
      if (this.#descriptor < 0) return Promise.resolve();
      if (this.#closing) return this.#closing.promise;
      const { promise } = (this.#closing = Promise.withResolvers());
      this.#closeIfIdle();
      this.emit('close');
      return promise;
    };

    #closeIfIdle() {
      if (!this.#closing || this.#running) return;
      runInLoop(functions.close('promise', this.#descriptor), this.#closing.resolve, this.#closing.reject);
      // The number may soon be another file's.
      this.#descriptor = -1;
    }

    /** @param {string} name @param {unknown[]} args @returns {Promise<any>} */
    #run(name, args) {
      return new Promise((resolve, reject) => {
        if (this.#descriptor < 0) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall: name });
        const ending = (/** @type {AnyFunction} */ settle) => (/** @type {unknown} */ result) => {
          this.#running--;
          this.#closeIfIdle();
          settle(result);
        };
        runInLoop(functions[name]('promise', this.#descriptor, ...args), ending(resolve), ending(reject));
        this.#running++;
      });
    }
  }

  /** @param {string} name */
  function promiseForm(name) {
    const takesHandle = name === 'readFile' || name === 'writeFile' || name === 'appendFile';
    // Observable: Node's promise forms await too.
    return async (/** @type {any} */ file, /** @type {unknown[]} */ ...rest) => {
      if (takesHandle && file instanceof FileHandle) return await file[name](...rest);
      // Only the other forms take a bare descriptor.
      const result = await promised(name, [takesHandle && isDescriptor(file) ? pathOf(file) : file, ...rest]);
      return name === 'open' ? new FileHandle(result) : result;
    };
  }

  /** @param {unknown} given */
  function existsSync(given) {
    try {
      return !api.callSystem('access', [pathOf(given), constants.F_OK]).failure;
    } catch {
      return false;
    }
  }

  const { Dirent, Stats } = api.nodeFsEntries;
  const { F_OK, R_OK, W_OK, X_OK } = constants;
  /** @type {Record<string, any>} */
  const fs = { Dirent, Stats, F_OK, R_OK, W_OK, X_OK, constants, existsSync, promises: { constants } };
  for (const name of [...BY_PATH, ...BY_DESCRIPTOR]) {
    fs[name] = callbackForm(name);
    fs[`${name}Sync`] = syncForm(name);
  }
  for (const name of BY_PATH) fs.promises[name] = promiseForm(name);
  for (const name of Object.keys(COUNTS)) {
    const value = (/** @type {unknown[]} */ ...args) => promised(name, args, 'callback');
    Object.defineProperty(fs[name], PROMISIFIED, { value });
  }
  fs.realpath.native = callbackForm('nativeRealpath');
  fs.realpathSync.native = syncForm('nativeRealpath');
  return { nodeFs: fs };
};
