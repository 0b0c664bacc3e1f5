// The controls.

import { inMs, itemOf, narrate, run, takesATurn } from './model.js';
import { byId, showConsole, showLoop, showScreen, showSource, withCode } from './panes.js';
import { drawTimeline, stepUnder, timeline } from './timeline.js';

const PLAYING_STEP_MS = 600;
const scrub = /** @type {HTMLInputElement} */ (byId('scrub'));
const lastStep = run.steps.length - 1;
let position = 0;
/** @type {ReturnType<typeof setInterval> | undefined} */
let playing;

/** @param {number} index */
function show(index) {
  position = Math.max(0, Math.min(lastStep, index));
  const step = run.steps[position];
  scrub.value = String(position);
  byId('position').textContent = `step ${position + 1} of ${lastStep + 1} · ${inMs(step.time)}`;
  byId('narration').replaceChildren(...withCode(narrate(step)));
  byId('narration').dataset.kind = itemOf(step)?.kind ?? '';
  showLoop(position);
  showSource(step);
  showConsole(position);
  showScreen(position);
  drawTimeline(position);
}

function pause() {
  clearInterval(playing);
  [playing, byId('play').textContent] = [undefined, 'Play'];
}

/** @param {number} index */
function goTo(index) {
  pause();
  show(index);
}

function togglePlaying() {
  if (playing) return pause();
  if (position === lastStep) show(0);
  byId('play').textContent = 'Pause';
  playing = setInterval(() => (position + 1 < lastStep ? show : goTo)(position + 1), PLAYING_STEP_MS);
}

/** Goes to the nearest step of a kind. @param {1 | -1} direction @param {(step: RunStep) => boolean} isWanted */
function seek(direction, isWanted) {
  let index = position + direction;
  while (run.steps[index] && !isWanted(run.steps[index])) index += direction;
  goTo(index);
}

const startsTask = (/** @type {RunStep} */ step) => step.type === 'started' && takesATurn(itemOf(step));
const isLine = (/** @type {RunStep} */ step) => step.type === 'logged';

function toggleTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
  drawTimeline(position);
}

/** Each with its button and its key. @type {[string, string, () => void][]} */
const COMMANDS = [
  ['first', 'Home', () => goTo(0)],
  ['back', 'ArrowLeft', () => goTo(position - 1)],
  ['play', ' ', togglePlaying],
  ['forward', 'ArrowRight', () => goTo(position + 1)],
  ['next-task', 'Shift+ArrowRight', () => seek(1, startsTask)],
  ['', 'Shift+ArrowLeft', () => seek(-1, startsTask)],
  ['', 'ArrowDown', () => seek(1, isLine)],
  ['', 'ArrowUp', () => seek(-1, isLine)],
  ['last', 'End', () => goTo(lastStep)],
  ['theme', '', toggleTheme],
];
COMMANDS.forEach(([id, , command]) => byId(id)?.addEventListener('click', command));

addEventListener('keydown', (event) => {
  const command = COMMANDS.find((it) => it[1] === (event.shiftKey ? 'Shift+' : '') + event.key)?.[2];
  if (!command || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  command();
});
addEventListener('click', (event) => {
  const link = /** @type {Element} */ (event.target).closest('[data-step]');
  if (link) goTo(Number(link.getAttribute('data-step')));
});
addEventListener('resize', () => drawTimeline(position));
scrub.addEventListener('input', () => goTo(scrub.valueAsNumber));
timeline.onpointerdown = timeline.onpointermove = (event) => (event.buttons ? goTo(stepUnder(event)) : undefined);

const bounds = [
  run.stepsLeftOut &&
    `This run was long. The report holds its first ${lastStep.toLocaleString('en')} steps, ` +
      `and leaves out ${run.stepsLeftOut.toLocaleString('en')}; --trace keeps them all.`,
  run.thumbnailsAreSampled && 'Only some of the later frames have a thumbnail.',
].filter(Boolean);
[byId('bounds').hidden, byId('bounds').textContent] = [!bounds.length, bounds.join(' ')];
byId('title').textContent = run.lanes[0]?.name ?? '';
document.title = `${byId('title').textContent} · jsloop report`;
const platform = run.items[0]?.source === 'process' ? 'node' : 'page';
document.querySelectorAll(`[data-for]:not([data-for=${platform}])`).forEach((it) => it.setAttribute('hidden', ''));
scrub.max = String(lastStep);
show(0);
