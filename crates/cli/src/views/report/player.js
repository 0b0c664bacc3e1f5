// The controls.

import { byId, inMs, isCall, itemOf, make, run, setRun, takesATurn } from './model.js';
import { explain, firstSeenIn, narrate, withCode } from './narration.js';
import { preparePanes, showConsole, showLoop, showScreen } from './panes.js';
import { showSource } from './source.js';
import { drawSteps, drawTime, stepAxis, stepUnder, timeAxis } from './timeline.js';
import { say, showWords, speech } from './words.js';

const PLAYING_STEP_MS = 800;
const [scrub, intoCalls, showAll, speed, language] = ['scrub', 'into-calls', 'show-all', 'speed', 'language'].map(
  (id) => /** @type {HTMLInputElement} */ (byId(id)),
);
const linked = () => new URLSearchParams(location.hash.slice(1));
let position = 0;
/** The address's step is for the first run that gets so far. */
let firstStep = Number(linked().get('step')) || 1;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let playing;

/** The playground makes another kind of link. */
export const sharing = {
  link(/** @type {Record<string, string>} */ state) {
    history.replaceState(null, '', `#${new URLSearchParams(state)}`);
    return location.href;
  },
};

export function show(index = position) {
  position = Math.max(0, Math.min(run.steps.length - 1, index));
  const step = run.steps[position];
  scrub.value = String(position);
  byId('position').textContent = say('position', position + 1, run.steps.length, inMs(step.time));
  byId('narration').replaceChildren(...withCode(narrate(step)));
  byId('explanation').replaceChildren(...withCode(explain(step)));
  byId('telling').dataset.kind = itemOf(step)?.kind ?? '';
  byId('link').textContent = say('link');
  byId('play').textContent = say(playing ? 'pause' : 'play');
  document.body.classList.toggle('shows-all', showAll.checked);
  showLoop(position);
  showSource(step);
  showConsole(position);
  showScreen(position);
  drawSteps(position, showAll.checked);
  drawTime(position);
}

/** @param {number} index */
function goTo(index) {
  clearTimeout(playing);
  playing = undefined;
  show(index);
}

/** The nearest step of a kind. @param {1 | -1} direction @param {(step: RunStep) => boolean} isWanted */
function nearest(direction, isWanted) {
  let index = position + direction;
  while (run.steps[index] && !isWanted(run.steps[index])) index += direction;
  return index;
}

const isStop = (/** @type {RunStep} */ step) => intoCalls.checked || !isCall(step);
const startsTask = (/** @type {RunStep} */ step) => step.type === 'started' && takesATurn(itemOf(step));
const isLine = (/** @type {RunStep} */ step) => step.type === 'logged';

/** @param {number} index */
function playFrom(index) {
  if (index >= run.steps.length - 1) return goTo(index);
  playing = setTimeout(() => playFrom(nearest(1, isStop)), PLAYING_STEP_MS / Number(speed.value));
  show(index);
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
  show();
}

async function copyLink() {
  const link = sharing.link({ step: String(position + 1), language: language.value });
  try {
    await navigator.clipboard.writeText(link);
    byId('link').textContent = say('copied');
  } catch {
    prompt(say('linkTip'), link);
  }
}

/** What the report leaves out, and what its clock does. */
function showBounds() {
  const count = (/** @type {number} */ number) => number.toLocaleString('en');
  const hidden = run.longTasks.filter((it) => it.isHidden).sort((a, b) => b.took - a.took)[0];
  const bounds = [
    hidden && make('button', { 'data-step': firstSeenIn(hidden).started }, say('hiddenTasks', inMs(hidden.took))),
    run.stepsLeftOut && say('stepsLeftOut', count(run.steps.length - 1), count(run.stepsLeftOut)),
    run.callsLeftOut && say('callsLeftOut', count(run.callsLeftOut)),
    run.thumbnailsAreSampled && say('sampled'),
  ].filter(Boolean);
  byId('bounds').hidden = !bounds.length;
  byId('bounds').replaceChildren(...bounds.flatMap((it) => [/** @type {Node | string} */ (it), ' ']));
}

function showRun() {
  speech.isChinese = language.value === 'zh';
  showWords();
  showBounds();
  preparePanes();
}

/** A sequel is more of the run that is shown. @param {Run | undefined} data */
export function load(data, isSequel = false) {
  setRun(data);
  byId('title').textContent = run.lanes[0]?.name ?? '';
  document.title = `${byId('title').textContent} · jsloop`;
  scrub.max = String(run.steps.length - 1);
  showRun();
  if (isSequel && firstStep === 1) return show();
  goTo(firstStep - 1);
  if (data && (isSequel || firstStep < run.steps.length)) firstStep = 1;
}

/** Each with its button and its key. @type {[string, string, () => void][]} */
const COMMANDS = [
  ['first', 'Home', () => goTo(0)],
  ['back', 'ArrowLeft', () => goTo(nearest(-1, isStop))],
  ['play', ' ', () => (playing ? goTo(position) : playFrom(position < run.steps.length - 1 ? position : 0))],
  ['forward', 'ArrowRight', () => goTo(nearest(1, isStop))],
  ['next-task', 'Shift+ArrowRight', () => goTo(nearest(1, startsTask))],
  ['', 'Shift+ArrowLeft', () => goTo(nearest(-1, startsTask))],
  ['', 'ArrowDown', () => goTo(nearest(1, isLine))],
  ['', 'ArrowUp', () => goTo(nearest(-1, isLine))],
  ['last', 'End', () => goTo(Infinity)],
  ['link', '', copyLink],
  ['theme', '', toggleTheme],
];
COMMANDS.forEach(([id, , command]) => byId(id)?.addEventListener('click', command));

addEventListener('keydown', (event) => {
  const command = COMMANDS.find((it) => it[1] === (event.shiftKey ? 'Shift+' : '') + event.key)?.[2];
  // These have their own use for the key.
  const owners = `select, dialog, [contenteditable]${event.key === ' ' ? ', [type=checkbox], button:not(nav *)' : ''}`;
  const isTaken = /** @type {Element} */ (event.target).closest(owners);
  if (!command || isTaken || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  command();
});
addEventListener('click', (event) => {
  const link = /** @type {Element} */ (event.target).closest('[data-step]');
  if (link) goTo(Number(link.getAttribute('data-step')));
});
addEventListener('resize', () => show());
addEventListener('hashchange', () => linked().has('step') && goTo((Number(linked().get('step')) || 1) - 1));
scrub.addEventListener('input', () => goTo(scrub.valueAsNumber));
showAll.addEventListener('change', () => show());
language.addEventListener('change', () => {
  showRun();
  show();
});
for (const axis of [stepAxis, timeAxis]) {
  axis.onpointerdown = axis.onpointermove = (event) => (event.buttons ? goTo(stepUnder(event)) : undefined);
}
language.value = (linked().get('language') ?? navigator.language).startsWith('zh') ? 'zh' : 'en';
speech.isChinese = language.value === 'zh';
