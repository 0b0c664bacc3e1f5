// A sentence about each step, and more where the step tends to puzzle.

import { inMs, itemOf, make, placeName, run, stateAt } from './model.js';
import { say, speech, translate } from './words.js';

/** The ticks that are explained, by their names. @type {[RegExp, string][]} */
const TICKS = [
  [/^unwrapping/, 'unwrapping'],
  [/^passing on/, 'passingOn'],
  [/^skipped/, 'skipped'],
  [/^wait for the result/, 'afterFinally'],
  [/^`await`/, 'awaiting'],
  [/^`Promise\./, 'combining'],
  [/^promise job$/, 'ownJob'],
];

/** @param {string} text */
export const withCode = (text) => text.split('`').map((part, index) => (index % 2 ? make('code', {}, part) : part));

/** @param {RunItem} item */
export function titleOf({ kind, name, callback, window }) {
  if (kind === 'function') return name ? `\`${name.replaceAll('`', "'")}()\`` : say('anonymous');
  return `${window ? `[${window}] ` : ''}${translate(name)}${callback ? ` (${callback})` : ''}`;
}

/** @param {RunItem} item */
function subjectOf(item) {
  const title = item.kind === 'function' && !item.name ? translate('the function') : titleOf(item);
  const article = speech.isChinese || /^(`|the )/.test(title) ? '' : 'The ';
  const subject = item.place ? say('at', title, placeName(item.place)) : title;
  return article + subject.replace(/^the/, 'The');
}

/** @param {RunStep} step */
export function narrate(step) {
  const item = itemOf(step);
  const subject = item ? subjectOf(item) : 'jsloop';
  const queue = item && translate(item.source || item.kind);
  switch (step.type) {
    case 'scheduled': {
      const key = {
        turn: 'joins',
        time: 'waitsForTime',
        io: 'waitsForIo',
        frame: 'waitsForFrame',
        idle: 'waitsForIdle',
      };
      return say(key[item.wait], subject, item.wait === 'time' ? inMs(item.due) : queue);
    }
    case 'threadWanted':
    case 'threadGot':
      return say(step.type, subject);
    case 'queued':
      return say(item.wait === 'io' ? 'arrives' : 'isDue', subject, queue);
    case 'started': {
      if (item.scheduled === undefined) return say(item.kind === 'phase' ? 'begins' : 'runs', subject);
      const article = item.kind.startsWith('i') ? 'an' : 'a';
      return say('runsAs', subject, speech.isChinese ? translate(item.kind) : `${article} ${item.kind}`);
    }
    case 'logged': {
      const caller = stateAt(run.steps.indexOf(step)).calls[0];
      return say('logged', caller?.name && caller.kind === 'function' ? titleOf(caller) : subject);
    }
    case 'idle':
      return say('idle', inMs(step.deadline));
    case 'remark':
      return say('remark', translate(step.text));
    case 'end':
      return say(run.items.length ? (run.stepsLeftOut ? 'cutShort' : 'end') : 'notRun');
    default:
      return say(step.type, subject);
  }
}

/** Empty if the sentence is enough. @param {RunStep} step */
export function explain(step) {
  const item = itemOf(step);
  if (!item || !['scheduled', 'started'].includes(step.type)) return '';
  const long = run.longTasks.find((it) => firstSeenIn(it) === item);
  if (long && step.type === 'started') {
    const shares = long.shares.map(([time, spender]) => say('share', inMs(time), translate(spender)));
    return `${say(long.isHidden ? 'hidden' : 'long', inMs(long.took))} ${shares.join(' · ')}`;
  }
  const tick = TICKS.find(([name]) => item.kind === 'microtask' && name.test(item.name));
  return tick ? say(item.place ? tick[1] : 'ownJob', placeName(item.place)) : '';
}

/** The task, or what it begins with if it is not shown itself. @param {LongTask} long */
export function firstSeenIn({ item }) {
  const task = run.items[item];
  return task.isUnseen ? itemOf(run.steps[task.started]) : task;
}
