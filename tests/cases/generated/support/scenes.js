// Plays a generated page's scenes, each once the last has gone quiet, and then prints what they logged.
//
// Frames never stop meanwhile. A scene starts just after one, so its tasks have a whole interval to themselves.

Object.assign(
  window,
  (() => {
    const QUIET_FRAMES = 3;
    const MOST_FRAMES = 240;

    /** @type {Map<number, string[]>} */
    const lanes = new Map([[0, []]]);
    /** @type {(() => void)[]} */
    const scenes = [];
    /** @type {Map<string, (() => void)[]>} */
    const listeners = new Map();
    /** Where each watched element began. @type {Map<EventTarget, Element>} */
    const homes = new Map();
    let [frames, quietFrames, outstanding, isOver] = [0, 0, 0, false];
    let [isUsersTurn, isCounting] = [false, false];
    /** @type {(() => void) | undefined} */
    let beginTurn;

    /** @param {string} text */
    function log(text, lane = 0) {
      if (!lanes.has(lane)) lanes.set(lane, []);
      lanes.get(lane).push(text);
      quietFrames = 0;
    }

    /** Without the messages of errors, which are each engine's own. @param {any} value @returns {string} */
    function describe(value) {
      if (typeof value !== 'object' || value === null) return String(value);
      if (value instanceof Error) return value.name;
      if ('done' in value) return value.done ? 'the end' : describe(value.value);
      return value.id || value.constructor.name;
    }

    /** Logs what a fixture has seen, and runs the code that was waiting for that. @param {string} name */
    function saw(name, detail = '') {
      log(`${name} ${detail}`.trim());
      listeners.get(name)?.shift()?.();
    }

    /** It serves once, and only in this scene. @param {string} name @param {() => void} listener */
    function on(name, listener) {
      listeners.set(name, [...(listeners.get(name) ?? []), listener]);
    }

    /** @param {any} event */
    function detailOf(event) {
      const detail = event.propertyName ?? event.animationName ?? event.inputType ?? event.newState;
      return detail ?? (event.relatedTarget ? describe(event.relatedTarget) : '');
    }

    /** @param {string} name @param {string} types @param {EventTarget} target */
    function watch(name, types, target = document.getElementById(name)) {
      if (target instanceof Element) homes.set(target, target.parentElement);
      for (const type of types.split(' ')) {
        target.addEventListener(type, (event) => {
          // Between the user's turns, nothing fixes when a still pointer is found to be over something else.
          if (isUsersTurn || !/^(pointer|mouse)/.test(type)) saw(`${name} ${type}`, detailOf(event));
        });
      }
      return target;
    }

    /** @param {number} label @param {() => unknown} steps */
    function act(label, steps) {
      try {
        const result = steps();
        log(`${label} gave ${describe(result)}`);
        if (!(result instanceof Promise)) return;
        result.then(
          (value) => log(`${label} fulfilled with ${describe(value)}`),
          (reason) => log(`${label} rejected with ${describe(reason)}`),
        );
      } catch (error) {
        log(`${label} threw ${describe(error)}`);
      }
    }

    /** The scene does not end until the returned function has been called. @param {() => void} callback */
    function awaited(callback) {
      let isCalled = false;
      outstanding++;
      return () => {
        if (isCalled) return;
        [isCalled, quietFrames] = [true, 0];
        outstanding--;
        callback();
      };
    }

    /**
     * Lets the `.input` file go on, whose selectors wait for the label. Nothing fixes how many frames the user
     * takes to act, so the turn begins only when the scene is quiet.
     * @param {number} label
     * @param {string} lastEvent
     */
    function awaitUser(label, lastEvent) {
      beginTurn = () => {
        isUsersTurn = true;
        document.documentElement.dataset.turn = String(label);
        addEventListener(
          lastEvent,
          awaited(() => {}),
          { capture: true, once: true },
        );
      };
    }

    /** Undoes whatever would keep the user from an element. @param {HTMLElement} element */
    function expose(element) {
      for (const dialog of document.querySelectorAll('dialog')) dialog.close();
      if (!element.isConnected) homes.get(element).append(element);
      for (const name of ['hidden', 'disabled', 'inert']) element.removeAttribute(name);
    }

    function print() {
      const [[, main], ...others] = [...lanes].sort(([a], [b]) => a - b);
      console.log([...main, ...others.map(([lane, texts]) => `lane ${lane}: ${texts.join(', ')}`)].join('\n'));
      console.log('done');
    }

    function goOnIfQuiet() {
      const isStuck = ++frames > MOST_FRAMES;
      if (isOver || (!isStuck && (outstanding > 0 || quietFrames < QUIET_FRAMES))) return;
      if (isStuck) log('the scene did not end');
      if (beginTurn) {
        beginTurn();
        [beginTurn, frames] = [undefined, 0];
        return;
      }
      [frames, outstanding, isUsersTurn, isOver] = [0, 0, false, scenes.length === 0];
      listeners.clear();
      if (isOver) return print();
      log('--');
      scenes.shift()();
    }

    function everyFrame() {
      if (isOver) return;
      requestAnimationFrame(everyFrame);
      setTimeout(goOnIfQuiet);
      if (isCounting) return;
      // On a busy machine, frames can pass while a background task waits.
      isCounting = true;
      /** @type {any} */ (window).scheduler.postTask(() => ([isCounting, quietFrames] = [false, quietFrames + 1]), {
        priority: 'background',
      });
    }

    // What a page throws on purpose has a method for each of these events.
    for (const type of ['error', 'unhandledrejection', 'rejectionhandled']) {
      addEventListener(type, (/** @type {any} */ event) => {
        event.preventDefault();
        const thrown = event.error ?? event.reason;
        if (thrown?.[type]) thrown[type]();
        else log(`${type} ${describe(thrown)}`);
      });
    }
    addEventListener('load', () => requestAnimationFrame(everyFrame));

    const scene = (/** @type {() => void} */ steps) => scenes.push(steps);
    return { scene, log, saw, on, watch, act, awaited, awaitUser, expose };
  })(),
);
