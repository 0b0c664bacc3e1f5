// A place in a page at which code is being written, and what may be written there.
//
// A page must log only those orders that a rule decides. So each place knows which kinds of wait end
// in a known order with the rest of its log. A callback that follows any other wait logs to a *lane*
// of its own, which is printed apart, and it touches nothing that other code can see.

import { Block, code } from './code.mjs';

/** @import { Code } from './code.mjs' */
/** @import { Random } from './random.mjs' */

/**
 * What a callback waits for. A `task` is queued at once, and a `load` is any answer from another process.
 * @typedef {'task' | 'frame' | 'idle' | 'delay' | 'load'} Wait
 */

/**
 * One kind of statement.
 * @typedef {object} Move
 * @property {(place: Place) => Code} write
 * @property {Wait | 'nothing'} [shares] It uses the page's fixtures, whose listeners log to the main lane after this wait.
 */

/**
 * Something that moves share. A page has it if the page's code matches its name, which is a regular expression.
 * @typedef {{ name: string, markup?: string, style?: string, script?: string }} Fixture
 */

/**
 * What a user may do to the fixtures, and the names of the events that should follow.
 * @typedef {{ target: string, action: string, events: string[], preparation?: string }} Gesture
 */

/**
 * @typedef {object} Area
 * @property {Move[]} moves
 * @property {(random: Random) => Fixture[]} [fixtures]
 * @property {Move[]} [openings] Each waits for one `load`, which can therefore begin a scene.
 * @property {Gesture[]} [gestures]
 */

/** @typedef {{ random: Random, labels: number, pickMove: (isAllowed: (move: Move) => boolean) => Move }} Draft */

/** The least and the most in a callback. Chromium clamps timers that are nested deeper, and then they race. */
const STATEMENTS_BY_DEPTH = [
  [2, 5],
  [2, 5],
  [0, 3],
  [0, 1],
];
const DEEPEST = STATEMENTS_BY_DEPTH.length;
const MAIN_LANE = 0;

export class Place {
  /**
   * @param {Draft} draft
   * @param {Set<Wait>} ordered The places of one lane share this set.
   */
  constructor(draft, ordered, lane = MAIN_LANE, depth = 0) {
    this.draft = draft;
    this.random = draft.random;
    this.ordered = ordered;
    this.lane = lane;
    this.depth = depth;
  }

  /** A number that the page has not used. */
  label() {
    return ++this.draft.labels;
  }

  /** The place within a callback. With no wait, it is called at once or as a microtask. @param {Wait} [wait] */
  after(wait) {
    if (wait && !this.ordered.has(wait)) return new Place(this.draft, new Set(['task']), this.label(), this.depth + 1);
    // A second one would race with this.
    if (wait === 'delay' || wait === 'load') this.ordered.delete(wait);
    return new Place(this.draft, this.ordered, this.lane, this.depth + 1);
  }

  /** @param {string} what @param {string} [detail] An expression. */
  log(what, detail) {
    const text = `'${this.label()} ${what}${detail ? ` ' + ${detail}` : "'"}`;
    return this.lane === MAIN_LANE ? code`log(${text});` : code`log(${text}, ${this.lane});`;
  }

  /** @param {number} least @param {number} most */
  statements(least, most) {
    const isAllowed = (/** @type {Move} */ { shares }) =>
      !shares || (this.lane === MAIN_LANE && (shares === 'nothing' || this.ordered.has(shares)));
    return this.random.several(least, most, () => this.draft.pickMove(isAllowed).write(this));
  }

  /** What a callback does. It logs that it was called, and the deeper it is, the less else. @param {string} what */
  body(what) {
    const [least, most] = STATEMENTS_BY_DEPTH[this.depth] ?? [0, 0];
    return new Block([this.log(what), ...this.statements(least, most)]);
  }

  /** @param {string} what */
  callback(what) {
    return code`() => {${this.body(what)}}`;
  }

  /** Code that runs when a fixture next reports one of these. @param {string[]} events */
  listeners(events, most = 1) {
    const chosen = this.depth < DEEPEST ? this.random.sample(events, this.random.between(0, most)) : [];
    return chosen.map((event) => code`on('${event}', ${this.after().callback('listener')});`);
  }
}

/**
 * A move that evaluates one of the expressions, and logs what comes of it.
 * @param {Wait | 'nothing'} shares
 * @param {string[]} expressions
 * @param {string[]} events What the fixtures may report as a result.
 * @returns {Move}
 */
export function action(shares, expressions, events = []) {
  const write = (/** @type {Place} */ place) => {
    const act = code`act(${place.label()}, () => ${place.random.pick(expressions)});`;
    const listeners = place.listeners(events);
    return listeners.length ? code`{${new Block([...listeners, act])}}` : act;
  };
  return { shares, write };
}

/** The names under which `watch` reports events. @param {string} targets @param {string} types */
export function eventsOf(targets, types) {
  return targets.split(' ').flatMap((target) => types.split(' ').map((type) => `${target} ${type}`));
}

/**
 * An element whose events are logged.
 * @param {string} name
 * @param {string} markup
 * @param {string} types
 * @returns {Fixture}
 */
export function watched(name, markup, types) {
  return { name, markup, script: `const ${name} = watch('${name}', '${types}');` };
}
