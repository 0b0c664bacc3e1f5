// What the run looked like at a step, and how to say it.

export const run = /** @type {Run} */ (JSON.parse(document.getElementById('data').textContent));

/** @param {number} time */
export const inMs = (time) => `${time.toFixed(2)} ms`;

/** @param {RunStep} step @returns {RunItem | undefined} */
export const itemOf = (step) => run.items[step.item ?? -1];

/** @param {RunItem} item */
export const takesATurn = (item) => ['task', 'frame', 'idle callback'].includes(item.kind);

/** What is running, and what is waiting for what, in one lane. @param {number} index */
export function stateAt(index) {
  const hasCome = (/** @type {number | undefined} */ step) => step !== undefined && step <= index;
  const live = run.items.filter(
    (it) => it.lane === run.steps[index].lane && hasCome(it.scheduled ?? it.started) && !hasCome(it.ended),
  );
  const waiting = live.filter((it) => !hasCome(it.started));
  const waitOf = (/** @type {RunItem} */ item) => (hasCome(item.queued) ? 'turn' : item.wait);
  const waitingFor = (/** @type {string} */ wait) => waiting.filter((it) => waitOf(it) === wait);
  const queued = waitingFor('turn').sort((a, b) => (a.queued ?? a.scheduled) - (b.queued ?? b.scheduled));
  return {
    stack: live.filter((it) => hasCome(it.started)).sort((a, b) => a.depth - b.depth),
    microtasks: queued.filter((it) => it.kind === 'microtask'),
    ticks: queued.filter((it) => it.kind === 'tick'),
    tasks: queued.filter(takesATurn),
    timers: waitingFor('time').sort((a, b) => a.due - b.due),
    frameCallbacks: waitingFor('frame'),
    idleCallbacks: waitingFor('idle'),
    inFlight: run.items.filter(
      (it) => it.wait === 'io' && hasCome(it.scheduled) && ![it.queued, it.started, it.ended].some(hasCome),
    ),
  };
}

/** An item, then what caused it, and so on. @param {RunItem | undefined} item @param {number} most */
export function causesOf(item, most) {
  const chain = [];
  for (; item && chain.length < most; item = run.items[item.cause ?? -1]) chain.push(item);
  return chain;
}

/** @param {RunItem} item */
const queueOf = (item) => (item.source ? `the ${item.source} queue` : `the ${item.kind} queue`);

/** A sentence about the step. Words of code are between backticks. @param {RunStep} step */
export function narrate(step) {
  const item = itemOf(step);
  const subject = item?.phrase.replace(/^the/, 'The');
  switch (step.type) {
    case 'scheduled':
      return {
        turn: `${subject} joins ${queueOf(item)}.`,
        time: `${subject} waits until ${inMs(item.due ?? 0)}.`,
        io: `${subject} is on its way.`,
        frame: `${subject} waits for the next frame.`,
        idle: `${subject} waits for an idle period.`,
      }[item.wait];
    case 'queued':
      return `${subject} ${item.wait === 'io' ? 'has arrived' : 'is due'}, and joins ${queueOf(item)}.`;
    case 'cancelled':
      return `${subject} is cancelled.`;
    case 'started':
      return item.scheduled === undefined
        ? `${subject} ${item.kind === 'phase' ? 'begins' : 'runs'}.`
        : `${subject} runs as ${item.kind.startsWith('i') ? 'an' : 'a'} ${item.kind}.`;
    case 'idle':
      return `Nothing is queued, so an idle period begins. It may last until ${inMs(step.deadline)}.`;
    case 'logged':
      return `${subject ?? 'jsloop'} prints a line.`;
    case 'remark':
      return `Note: ${step.text}.`;
    default:
      return run.stepsLeftOut ? 'The report ends here, though the run went on.' : 'The run has ended.';
  }
}
