// The timeline: a bar for each item, under the one that it ran within. Steps are evenly spaced,
// since most take next to no time. An arrow is a message from one lane to another.

import { inMs, run } from './model.js';

const BAR_HEIGHT = 15;
const AXIS_HEIGHT = 16;
const DEEPEST_BAR = 3;
export const timeline = /** @type {HTMLCanvasElement} */ (document.getElementById('timeline'));
const bars = run.items.filter((it) => it.started !== undefined && it.depth <= DEEPEST_BAR);
const rowsInLane = 1 + bars.reduce((most, it) => Math.max(most, it.depth), 0) + (run.lanes.length > 1 ? 1 : 0);

/** The colour that the style sheet gives a property. @param {string} property @param {string} [kind] */
function colour(property, kind = '') {
  const probe = document.body.appendChild(document.createElement('i'));
  [probe.dataset.kind, probe.style.color] = [kind, `var(${property})`];
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** @param {number} current */
export function drawTimeline(current) {
  const [width, height] = [timeline.clientWidth, AXIS_HEIGHT + run.lanes.length * rowsInLane * BAR_HEIGHT];
  timeline.style.height = `${height}px`;
  [timeline.width, timeline.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = timeline.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '11px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  const x = (/** @type {number} */ step) => (step / Math.max(1, run.steps.length - 1)) * width;
  const top = (/** @type {number} */ lane) =>
    AXIS_HEIGHT + run.lanes.findIndex((it) => it.id === lane) * rowsInLane * BAR_HEIGHT;
  const y = (/** @type {RunItem} */ item) =>
    top(item.lane) + (item.depth + (run.lanes.length > 1 ? 1 : 0)) * BAR_HEIGHT;
  const [muted, card, ink] = ['--muted', '--card', '--ink'].map((it) => colour(it));
  const tints = new Map([...new Set(bars.map((it) => it.kind))].map((kind) => [kind, colour('--tint', kind)]));

  pen.fillStyle = muted;
  let free = 0;
  for (const [index, step] of run.steps.entries()) {
    if (x(index) < free || x(index) > width - 70 || step.time === run.steps[index - 1]?.time) continue;
    pen.fillRect(x(index), 1, 1, AXIS_HEIGHT - 3);
    pen.fillText(inMs(step.time), x(index) + 4, AXIS_HEIGHT / 2);
    free = x(index) + 90;
  }
  if (run.lanes.length > 1) run.lanes.forEach((it) => pen.fillText(it.name, 0, top(it.id) + BAR_HEIGHT / 2));

  for (const item of bars) {
    const [left, length] = [x(item.started), Math.max(1, x(item.ended ?? run.steps.length) - x(item.started) - 1)];
    pen.globalAlpha = item.started > current ? 0.35 : 1;
    pen.fillStyle = tints.get(item.kind);
    pen.fillRect(left, y(item), length, BAR_HEIGHT - 1);
    const name = item.name.replaceAll('`', '');
    [pen.globalAlpha, pen.fillStyle] = [1, item.started > current ? ink : card];
    if (length > 24 && pen.measureText(name).width < length - 6) pen.fillText(name, left + 4, y(item) + BAR_HEIGHT / 2);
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

/** @param {PointerEvent} event */
export const stepUnder = (event) => Math.round((event.offsetX / timeline.clientWidth) * (run.steps.length - 1));
