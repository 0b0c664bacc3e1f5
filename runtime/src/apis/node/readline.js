// https://nodejs.org/docs/latest-v20.x/api/readline.html. A terminal edits its own lines.
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { callable } = api.nodeClasses;
  const { aborted, coded, refuseOptions, requireSignal, requireType } = api.nodeErrors;
  const LEAST_CRLF_DELAY = 100;
  const MOST_UNREAD_LINES = 1024;

  /** @param {Loose} lines @param {string} line */
  function give(lines, line) {
    const answer = lines._answer;
    if (!answer) return void lines.emit('line', line);
    [lines._answer, lines._prompt] = [undefined, lines._usualPrompt];
    return answer(line);
  }

  /** @param {Loose} lines @param {unknown} chunk */
  function take(lines, chunk) {
    let text = /** @type {string} */ (lines._decoder.write(chunk));
    if (!text) return;
    // The two halves of one line break may come apart.
    if (text.startsWith('\n') && api.now() - lines._returnedAt <= lines.crlfDelay) text = text.slice(1);
    lines._returnedAt = text.endsWith('\r') ? api.now() : NaN;
    const parts = text.split(/\r\n|[\r\n]/);
    parts[0] = lines._rest + parts[0];
    lines._rest = parts.pop();
    parts.forEach((line) => give(lines, line));
  }

  /**
   * @param {Loose} lines @param {string} query @param {AbortSignal | undefined} signal @param {AnyFunction} answer
   * @param {AnyFunction} [cancel]
   */
  function ask(lines, query, signal, answer, cancel) {
    requireSignal('options.signal', signal);
    if (signal?.aborted) return cancel?.(aborted(signal));
    if (lines.closed) throw coded(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
    const abort = () => {
      if (lines._answer) lines.output?.write('\r\n');
      [lines._answer, lines._prompt] = [undefined, lines._usualPrompt];
      cancel?.(aborted(signal));
    };
    if (!lines._answer) {
      const stopListening = signal && api.listenForAbort(signal, abort);
      [lines._usualPrompt, lines._prompt] = [lines._prompt, query];
      lines._answer = (/** @type {string} */ line) => {
        stopListening?.();
        answer(line);
      };
    }
    return lines.prompt();
  }

  class LineReader extends api.nodeEvents {
    /** @param {string} prompt */
    setPrompt(prompt) {
      this._prompt = prompt;
    }

    getPrompt() {
      return this._prompt;
    }

    prompt() {
      this.resume();
      requireType('stringToWrite', 'string', this._prompt);
      this.output?.write(this._prompt);
    }

    /** @param {unknown} [data] */
    write(data) {
      this.resume();
      if (data !== undefined) take(this, data);
    }

    pause() {
      if (this.paused) return undefined;
      this.input.pause();
      this.paused = true;
      this.emit('pause');
      return this;
    }

    resume() {
      if (!this.paused) return undefined;
      this.input.resume();
      this.paused = false;
      this.emit('resume');
      return this;
    }

    close() {
      this.pause();
      this.closed = true;
      this.emit('close');
    }

    [Symbol.asyncIterator]() {
      return (this._iterator ??= api.nodeEvents.on(this, 'line', {
        close: ['close'],
        highWaterMark: MOST_UNREAD_LINES,
        [Symbol.for('nodejs.kFirstEventParam')]: true,
      }));
    }
  }

  /** @param {Loose} lines @param {any[]} args */
  function setUp(lines, ...args) {
    const options = args[0]?.input ? args[0] : { input: args[0], output: args[1], terminal: args[3] };
    const { input, output, prompt = '> ', signal } = options;
    refuseOptions({ terminal: options.terminal ?? output?.isTTY }, 'terminal', 'readline');
    requireSignal('options.signal', signal);
    api.nodeEvents.call(lines);
    Object.assign(lines, {
      input,
      output,
      terminal: false,
      line: '',
      crlfDelay: Math.max(LEAST_CRLF_DELAY, options.crlfDelay || 0),
    });
    Object.assign(lines, { _decoder: new api.NodeStringDecoder(), _prompt: prompt, _rest: '', _returnedAt: NaN });
    const listeners = Object.entries({
      error: (/** @type {unknown} */ error) => lines.emit('error', error),
      data: (/** @type {unknown} */ chunk) => take(lines, chunk),
      end() {
        if (lines._rest) lines.emit('line', lines._rest);
        lines.close();
      },
    });
    listeners.forEach(([type, listener]) => input.on(type, listener));
    lines.once('close', () => listeners.forEach(([type, listener]) => input.removeListener(type, listener)));
    api.nodeHandles.stopOnAbort(signal, lines, () => lines.close());
    input.resume();
  }

  const Interface = callable(
    class Interface extends LineReader {
      /** @param {string} query @param {any[]} rest */
      question(query, ...rest) {
        const callback = rest.find((it) => typeof it === 'function');
        if (callback) ask(this, query, rest[0]?.signal, callback);
      }
    },
    setUp,
  );

  const PromisingInterface = callable(
    class Interface extends LineReader {
      /** @param {string} query @param {Loose} [options] */
      question(query, options) {
        return new Promise((resolve, reject) => ask(this, query, options?.signal, resolve, reject));
      }
    },
    setUp,
  );
  const value = PromisingInterface.prototype.question;
  Object.defineProperty(Interface.prototype.question, Symbol.for('nodejs.util.promisify.custom'), { value });

  /** @param {LooseClass} Kind */
  const moduleOf = (Kind) => ({
    Interface: Kind,
    createInterface: (/** @type {unknown[]} */ ...args) => new Kind(...args),
  });
  return { nodeReadline: { ...moduleOf(Interface), promises: moduleOf(PromisingInterface) } };
};
