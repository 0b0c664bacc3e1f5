// Shows the inspector's snapshots, and sends it commands.

/** @typedef {{kind: string, name: string, note: string, place: string | null}} Row */
/**
 * @typedef {object} Snapshot
 * @property {number} time
 * @property {boolean} isPaused
 * @property {number} speed
 * @property {Record<string, {count: number, rows: Row[]}>} queues
 * @property {[string, string][]} lines Each with its level first.
 * @property {string} remark
 * @property {number[]} frameTimes
 */
/** @typedef {{takeSnapshot(): Snapshot | null, sendCommand(command: string): void}} Inspector */

{
  const REFRESH_MS = 100;
  const GRAPH_BARS = 90;
  const inspector = /** @type {Inspector} */ (/** @type {unknown} */ (globalThis));
  const byId = (/** @type {string} */ id) => document.getElementById(id);
  const buttons = [...document.querySelectorAll('button')];
  /** What each element was last built from. @type {Map<string, string>} */
  const shown = new Map();

  /** @param {string} tag @param {string} className @param {(Node | string)[]} children */
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };

  /** @param {string} id @param {unknown} value @param {() => (Node | string)[]} build */
  const update = (id, value, build) => {
    const key = JSON.stringify(value);
    if (shown.get(id) !== key) byId(id).replaceChildren(...build());
    shown.set(id, key);
  };

  /** @param {Row} row */
  const makeRow = ({ kind, name, note, place }) => {
    const element = make(
      'div',
      'row',
      make('span', '', name),
      make('small', '', [note, place].filter(Boolean).join(' · ')),
    );
    element.dataset.kind = kind;
    return element;
  };

  /** A frame that took half as long again as the usual one is red. @param {number[]} times */
  const drawGraph = (times) => {
    const canvas = /** @type {HTMLCanvasElement} */ (byId('graph'));
    const [pen, sorted] = [canvas.getContext('2d'), times.toSorted((a, b) => a - b)];
    const [usual, worst, width] = [sorted[sorted.length >> 1], sorted.at(-1), canvas.width / GRAPH_BARS];
    pen.clearRect(0, 0, canvas.width, canvas.height);
    times.forEach((time, index) => {
      const height = Math.min(1, time / (usual * 3)) * canvas.height;
      pen.fillStyle = time > usual * 1.5 ? '#ff7b86' : '#4fd6be';
      pen.fillRect(index * width, canvas.height - height, width - 2, height);
    });
    return [
      times.length
        ? `Frame time: ${usual.toFixed(1)} ms, at worst ${worst.toFixed(1)}`
        : 'Frame time: no animation yet',
    ];
  };

  const refresh = () => {
    const snapshot = inspector.takeSnapshot();
    if (!snapshot) return;
    const { time, isPaused, speed, queues, remark, lines, frameTimes } = snapshot;
    byId('state').textContent = isPaused ? 'Paused' : 'Running';
    byId('time').textContent = `at ${time.toFixed(1)} ms`;
    byId('pause').textContent = isPaused ? 'Resume F8' : 'Pause F8';
    buttons.forEach((it) => it.classList.toggle('on', it.id === 'pause' ? isPaused : Number(it.value) === speed));
    for (const [id, { count, rows }] of Object.entries(queues)) {
      const title = byId(id).title + (count > rows.length ? ` (${count})` : '');
      update(id, [title, rows], () => [make('h2', '', title), make('div', 'rows', ...rows.map(makeRow))]);
    }
    update('remark', remark, () => [remark]);
    update('lines', lines, () => lines.map(([level, text]) => make('div', level, text)));
    update('frame-time', frameTimes, () => drawGraph(frameTimes));
  };

  buttons.forEach((it) => it.addEventListener('click', () => inspector.sendCommand(it.value)));
  setInterval(refresh, REFRESH_MS);
  refresh();
}
