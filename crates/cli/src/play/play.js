// The playground: an editor in the report's pane for source, and the means to run what it holds.

import { make, byId, readData } from '../views/report/model.js';
import { load, sharing, show } from '../views/report/player.js';
import { sourcePane } from '../views/report/source.js';
import { addWords, say, translate } from '../views/report/words.js';

/** @typedef {{code: string, kind: string, platform: string}} Job */
/** @typedef {{status: number | null, notice: string, report: string | null}} Result */
/** @typedef {{stdout: string, stderr: string, choices: string[], replay: string}} Outcome */

addWords({
  run: ['Run', '运行'],
  runTip: ['Run the code (Ctrl+Enter)', '运行代码（Ctrl+Enter）'],
  stop: ['Stop', '停止'],
  examples: ['Examples', '示例'],
  kindTip: ['The kind of file', '文件类型'],
  platformTip: ['Whose event loop', '使用哪种事件循环'],
  browser: ['Browser', '浏览器'],
  explore: ['Explore', '探索顺序'],
  exploreTip: ['List the other orders that the rules allow', '列出规范允许的其他执行顺序'],
  save: ['Save report', '保存报告'],
  saveTip: ['Save this run as one file to share', '把本次运行保存为单个文件以便分享'],
  close: ['Close', '关闭'],
  code: ['Code', '代码'],
  ready: ['Press Run, and then step with the arrow keys.', '按“运行”，然后用方向键单步执行。'],
  fromLink: ['This code came with the link. Read it, and then press Run.', '这段代码来自链接。请先阅读，再按“运行”。'],
  changed: ['The code has changed. Run it again.', '代码已修改，请重新运行。'],
  working: ['Running…', '正在运行…'],
  ended: ['Step through the run with the arrow keys.', '用方向键单步查看运行过程。'],
  lastFrame: ['The page was stopped after {0} frames.', '页面在 {0} 帧后被停止。'],
  uncaught: ['An error went uncaught: {0}', '有未捕获的错误：{0}'],
  stopped: ['You stopped the run. The steps so far are here.', '运行已停止，可以查看此前的步骤。'],
  unreachable: ['jsloop play is no longer running.', 'jsloop play 已不在运行。'],
  needsBrowser: ['Node runs no HTML. Choose the browser.', 'Node 不能运行 HTML，请选择“浏览器”。'],
  verdict: ['Outcomes: {0}. Runs: {1}. {2}', '共 {0} 种结果，运行了 {1} 次。{2}'],
  complete: ['Every order was tried.', '已尝试所有顺序。'],
  incomplete: ['Not every order was tried.', '尚未尝试所有顺序。'],
  usual: ['The usual order', '通常的顺序'],
  replay: ['Step through outcome {0}', '单步查看结果 {0}'],
  silent: ['(It prints nothing.)', '（没有输出。）'],
});

const FIRST_EXAMPLE = 'call-stack.js';
/** @type {{first: Job | null, examples: {name: string, code: string}[], kinds: string[], mostFrames: number}} */
const setup = readData(document);
const [examples, kindOfFile, platform] = ['examples', 'kind', 'platform'].map(
  (id) => /** @type {HTMLSelectElement} */ (byId(id)),
);
const editorPane = byId('source').parentElement.appendChild(make('div', { id: 'editor' }));
const editor = /** @type {{editing: typeof import('../../editor/editor.js')}} */ (
  /** @type {unknown} */ (globalThis)
).editing.createEditor(editorPane, { label: say('code'), onChange: noteChange, onRun: () => void runCode() });

/** The run that is shown, with its report. @type {{job: Job, report: string} | undefined} */
let shown;
let requests = 0;
/** @type {() => string} */
let statusText = () => '';

/** @returns {Job} */
const currentJob = () => ({ code: editor.text(), kind: kindOfFile.value, platform: platform.value });
const isShown = () => JSON.stringify(shown?.job) === JSON.stringify(currentJob());

/** @param {() => string} text */
function tell(text, isProblem = false) {
  statusText = text;
  byId('status').textContent = text();
  byId('status').classList.toggle('problem', isProblem);
}

function noteChange() {
  editor.setLanguage(kindOfFile.value);
  if (!shown || isShown()) return;
  tell(() => say('changed'));
  show();
}

/**
 * Gives undefined if it fails, or if a later request has taken its place.
 * @param {string} action @param {Job & {replay?: string, isPreview?: boolean}} body
 */
async function ask(action, body) {
  const own = ++requests;
  tell(() => say('working'));
  byId('stop').hidden = action !== 'run';
  try {
    if (body.kind === 'html' && body.platform !== 'browser') throw new Error(say('needsBrowser'));
    const response = await fetch(action, { method: 'POST', body: JSON.stringify(body) }).catch(() => {
      throw new Error(say('unreachable'));
    });
    if (!response.ok) throw new Error(response.status === 403 ? say('unreachable') : await response.text());
    const result = await response.json();
    return own === requests ? result : undefined;
  } catch (error) {
    if (own === requests) tell(() => /** @type {Error} */ (error).message, true);
  } finally {
    if (own === requests) byId('stop').hidden = true;
  }
}

/** @param {Job} job @param {Result} result @param {boolean} isSequel */
function showResult(job, { report }, isSequel) {
  shown = { job, report };
  const data = /** @type {Run} */ (readData(new DOMParser().parseFromString(report, 'text/html')));
  load(data, isSequel);
  if (!isSequel) byId('forward').focus();
  return data;
}

/**
 * An animation takes a while to run and paint, so its first frame is shown meanwhile. Both runs begin alike.
 * @param {string} [replay]
 */
async function runCode(replay) {
  const job = currentJob();
  const isPreview = job.kind === 'html' && !replay;
  let result = /** @type {Result} */ (await ask('run', { ...job, replay, isPreview }));
  const goesOn = isPreview && Boolean(result?.report) && [0, 1].includes(result.status);
  if (goesOn) {
    showResult(job, result, false);
    byId('save').setAttribute('disabled', '');
    result = await ask('run', job);
  }
  if (!result) return;
  if (!result.report) return tell(() => result.notice, true);
  const data = showResult(job, result, goesOn);
  byId('save').removeAttribute('disabled');
  const error = data.steps.find((step) => step.isUncaught)?.text.split('\n')[0];
  const frames = data.items.filter((it) => it.kind === 'frame' && it.lane === 0 && it.started !== undefined);
  if (result.status === null) tell(() => say('stopped'));
  else if (result.status > 1 && result.notice) tell(() => translate(result.notice), true);
  else if (error) tell(() => say('uncaught', error), true);
  else if (result.notice.startsWith('stopped after')) tell(() => translate(result.notice));
  else if (frames.length >= setup.mostFrames) tell(() => say('lastFrame', setup.mostFrames));
  else tell(() => say('ended'));
}

/** @param {Outcome} outcome @param {number} index */
function outcomeRow({ stdout, stderr, choices, replay }, index) {
  const button = make('button', {}, say('replay', index + 1));
  button.addEventListener('click', () => {
    /** @type {HTMLDialogElement} */ (byId('outcomes')).close();
    runCode(replay);
  });
  const reasons = (index ? choices.map(translate) : [say('usual')]).map((text) => make('p', {}, text));
  return make('li', {}, button, ...reasons, make('pre', {}, stdout + stderr || say('silent')));
}

async function explore() {
  const result = /** @type {{outcomes: Outcome[], runs: number, complete: boolean}} */ (
    await ask('explore', currentJob())
  );
  if (!result) return;
  tell(() => say('verdict', result.outcomes.length, result.runs, say(result.complete ? 'complete' : 'incomplete')));
  byId('verdict').textContent = statusText();
  byId('outcome-list').replaceChildren(...result.outcomes.map(outcomeRow));
  /** @type {HTMLDialogElement} */ (byId('outcomes')).showModal();
}

function save() {
  const href = URL.createObjectURL(new Blob([shown.report], { type: 'text/html' }));
  make('a', { href, download: 'jsloop-report.html' }).click();
  URL.revokeObjectURL(href);
}

/** @param {Partial<Job>} job */
function open({ code, kind, platform: wanted }) {
  kindOfFile.value = setup.kinds.includes(kind) ? kind : 'js';
  if (['browser', 'node', 'node10'].includes(wanted)) platform.value = wanted;
  editor.setText(code);
}

/** @param {string} name */
function openExample(name) {
  const { code } = setup.examples.find((it) => it.name === name);
  open({ code, kind: name.split('.').at(-1), platform: name.startsWith('node-') ? 'node' : 'browser' });
}

/** Returns false if the address has no code. It is never run unasked. */
function openLink() {
  const link = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (link.code === undefined) return false;
  open(link);
  queueMicrotask(() => tell(() => say('fromLink')));
  return true;
}

sourcePane.showElsewhere = (file, line) => {
  const isOwn = !file || !isShown() || file.name === `main.${kindOfFile.value}`;
  editorPane.hidden = !isOwn;
  editor.markLine(isOwn && isShown() ? line : undefined);
  return isOwn;
};
// The link leaves out the secret, which is all of the path.
sharing.link = (state) => `${location.origin}/#${new URLSearchParams({ ...state, ...currentJob() })}`;
localStorage.playground = location.pathname;

examples.append(...setup.examples.map(({ name }) => make('option', {}, name)));
kindOfFile.append(...setup.kinds.map((kind) => make('option', { value: kind }, `main.${kind}`)));
examples.addEventListener('change', () => examples.value && openExample(examples.value));
[kindOfFile, platform].forEach((it) => it.addEventListener('change', noteChange));
byId('run').addEventListener('click', () => runCode());
byId('stop').addEventListener('click', () => fetch('stop', { method: 'POST', body: 'null' }));
byId('explore').addEventListener('click', explore);
byId('save').addEventListener('click', save);
byId('language').addEventListener('change', () => (byId('status').textContent = statusText()));
addEventListener('hashchange', openLink);

tell(() => say('ready'));
if (!openLink()) {
  if (setup.first) open(setup.first);
  else openExample(FIRST_EXAMPLE);
}
load(undefined);
