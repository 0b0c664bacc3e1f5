// The two axes. On the first, steps are evenly spaced, since most take next to no time: each item has a
// bar under the one that it ran within, and an arrow is a message between lanes. The second is time.

import { byId, inMs, run, takesATurn } from './model.js';
import { titleOf } from './narration.js';

const BAR_HEIGHT = 15;
const DEEPEST_BAR = 3;
const TIME_AXIS_HEIGHT = 26;
/** The least room for a label on the axis of time, in pixels. */
const LABEL_ROOM = 90;

export const [stepAxis, timeAxis] = ['timeline', 'clock'].map((id) => /** @type {HTMLCanvasElement} */ (byId(id)));

/** The colour that the style sheet gives a property. @param {string} property @param {string} [kind] */
function colour(property, kind = '') {
  const probe = document.body.appendChild(document.createElement('i'));
  [probe.dataset.kind, probe.style.color] = [kind, `var(${property})`];
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** @param {RunItem[]} items */
const tintsOf = (items) => new Map([...new Set(items.map((it) => it.kind))].map((it) => [it, colour('--tint', it)]));

/** Clears it. @param {HTMLCanvasElement} canvas @param {number} height */
function penFor(canvas, height) {
  canvas.style.height = `${height}px`;
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, { font: '11px system-ui, sans-serif', textBaseline: 'middle' });
}

/** @param {number} current @param {boolean} namesTheFuture */
export function drawSteps(current, namesTheFuture) {
  const bars = run.items.filter((it) => it.started !== undefined && !it.isUnseen && it.depth <= DEEPEST_BAR);
  const rowsForName = run.lanes.length > 1 ? 1 : 0;
  const rowsInLane = 1 + bars.reduce((most, it) => Math.max(most, it.depth), 0) + rowsForName;
  const [width, height] = [stepAxis.clientWidth, run.lanes.length * rowsInLane * BAR_HEIGHT];
  const pen = penFor(stepAxis, height);
  const x = (/** @type {number} */ step) => (step / Math.max(1, run.steps.length - 1)) * width;
  const top = (/** @type {number} */ lane) => run.lanes.findIndex((it) => it.id === lane) * rowsInLane * BAR_HEIGHT;
  const y = (/** @type {RunItem} */ item) => top(item.lane) + (item.depth + rowsForName) * BAR_HEIGHT;
  const [[muted, card, ink], tints] = [['--muted', '--card', '--ink'].map((it) => colour(it)), tintsOf(bars)];

  pen.fillStyle = muted;
  if (rowsForName) run.lanes.forEach((it) => pen.fillText(it.name, 0, top(it.id) + BAR_HEIGHT / 2));
  for (const item of bars) {
    const [left, length] = [x(item.started), Math.max(1, x(item.ended ?? run.steps.length) - x(item.started) - 1)];
    const isToCome = item.started > current;
    // Even a colour would tell a student what comes next.
    [pen.globalAlpha, pen.fillStyle] = [isToCome ? 0.3 : 1, isToCome && !namesTheFuture ? muted : tints.get(item.kind)];
    pen.fillRect(left, y(item), length, BAR_HEIGHT - 1);
    if (length < 24 || (isToCome && !namesTheFuture)) continue;
    const name = titleOf(item).replaceAll('`', '');
    [pen.globalAlpha, pen.fillStyle] = [1, isToCome ? ink : card];
    if (pen.measureText(name).width < length - 6) pen.fillText(name, left + 4, y(item) + BAR_HEIGHT / 2);
  }

  [pen.strokeStyle, pen.fillStyle, pen.globalAlpha] = [ink, ink, 0.7];
  for (const message of bars.filter((it) => it.cause !== null && run.items[it.cause].lane !== it.lane)) {
    const [from, to] = [run.items[message.cause], message].map((it) => y(it) + BAR_HEIGHT / 2);
    pen.save();
    pen.translate(x(message.started), to);
    pen.rotate(Math.atan2(from - to, x(message.scheduled) - x(message.started)));
    pen.stroke(new Path2D(`M6 0H${Math.hypot(from - to, x(message.scheduled) - x(message.started))}`));
    pen.fill(new Path2D('M0 0L8 -3.5V3.5Z'));
    pen.restore();
  }
  pen.globalAlpha = 1;
  pen.fillRect(Math.min(x(current), width - 2), 0, 2, height);
}

const wholeTime = () => Math.max(0.1, run.steps.at(-1).time);

/** A long task is red, and one that the virtual clock has hidden has a star. @param {number} current */
export function drawTime(current) {
  const [pen, width] = [penFor(timeAxis, TIME_AXIS_HEIGHT), timeAxis.clientWidth];
  const x = (/** @type {number} */ time) => Math.min((time / wholeTime()) * width, width - 2);
  const tasks = run.items.filter((it) => takesATurn(it) && it.startTime !== undefined);
  const [tints, error] = [tintsOf(tasks), colour('--error')];

  const least = (wholeTime() * LABEL_ROOM) / width;
  const interval = [1, 2, 5, 10].map((it) => it * 10 ** Math.floor(Math.log10(least))).find((it) => it >= least);
  pen.fillStyle = colour('--muted');
  pen.fillRect(0, 12, width, 1);
  for (let time = 0; time <= wholeTime(); time += interval) {
    pen.fillRect(x(time), 12, 1, 12);
    pen.fillText(
      inMs(time).replace(/\.?0+ /, (zeros) => (zeros[0] === '.' ? ' ' : zeros)),
      x(time) + 4,
      20,
    );
  }
  const draw = (/** @type {RunItem} */ { startTime, endTime = wholeTime() }) =>
    pen.fillRect(x(startTime), 2, Math.max(2, x(endTime) - x(startTime)), 10);
  for (const task of tasks) {
    pen.fillStyle = tints.get(task.kind);
    draw(task);
  }
  pen.fillStyle = error;
  for (const { item, isHidden } of run.longTasks) {
    draw(run.items[item]);
    if (isHidden) pen.fillText('★', Math.min(x(run.items[item].startTime) + 3, width - 14), 7);
  }
  pen.fillStyle = colour('--ink');
  pen.fillRect(x(run.steps[current].time), 0, 2, TIME_AXIS_HEIGHT);
}

/** @param {PointerEvent} event */
export function stepUnder({ target, offsetX }) {
  const share = offsetX / stepAxis.clientWidth;
  if (target === stepAxis) return Math.round(share * (run.steps.length - 1));
  return run.steps.findLastIndex((it) => it.time <= share * wholeTime());
}
