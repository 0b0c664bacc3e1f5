// Signals, and the tasks that they abort or move.

import { code } from '../code.mjs';
import { action, eventsOf } from '../place.mjs';

/** @import { Area, Place } from '../place.mjs' */

const SIGNALS = ['aborter.signal', 'tasker.signal', 'tasker.signal', 'either'];

/** @param {Place} place */
function taskWithSignal(place) {
  const [callback, signal] = [place.after('task').callback('task'), place.random.pick(SIGNALS)];
  return code`act(${place.label()}, () => scheduler.postTask(${callback}, { signal: ${signal} }));`;
}

/** @param {Place} place */
function dependentSignal(place) {
  const source = place.random.pick(SIGNALS);
  const signal = place.random.pick([
    `AbortSignal.any([${source}])`,
    `TaskSignal.any([${source}], { priority: tasker.signal })`,
    `keep(new Request('data:,', { signal: ${source} })).signal`,
  ]);
  return code`watch('signal ${place.label()}', 'abort prioritychange', ${signal});`;
}

/** @type {Area} */
export const abort = {
  fixtures: () => [
    { name: 'aborter', script: "const aborter = new AbortController();\nwatch('aborter', 'abort', aborter.signal);" },
    {
      name: 'tasker',
      script: "const tasker = new TaskController();\nwatch('tasker', 'abort prioritychange', tasker.signal);",
    },
    {
      name: 'either',
      script: "const either = watch('either', 'abort', AbortSignal.any([aborter.signal, tasker.signal]));",
    },
    { name: 'keep', script: 'const kept = [];\nconst keep = (value) => kept[kept.push(value) - 1];' },
  ],
  moves: [
    { shares: 'task', write: taskWithSignal },
    { shares: 'task', write: taskWithSignal },
    { shares: 'task', write: dependentSignal },
    action('task', ['aborter.abort()', "tasker.abort('reason')"], eventsOf('aborter tasker either', 'abort')),
    action(
      'task',
      ['user-blocking', 'user-visible', 'background'].map((priority) => `tasker.setPriority('${priority}')`),
      ['tasker prioritychange'],
    ),
    action('task', ['either.aborted', 'either.throwIfAborted()', "fetch('data:,', { signal: either })"]),
  ],
};
