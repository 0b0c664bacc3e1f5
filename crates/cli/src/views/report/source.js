// The pane that shows the source, in colour.

import { byId, itemOf, make, reveal, run } from './model.js';

const KEYWORDS =
  'as async await break case catch class const continue default delete do else enum export extends finally for from ' +
  'function if import in instanceof interface let new of return static super switch this throw try type typeof var ' +
  'void while yield';

/** Each group is named for its class in the style sheet. It is enough to read by, and no parser. */
const SCRIPT_TOKEN = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*[^]*?\*\/)/,
    /(?<string>'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\[^]|[^`\\])*`)/,
    { source: `(?<keyword>(?<![.\\w$])(?:${KEYWORDS.replaceAll(' ', '|')})(?![\\w$]))` },
    /(?<number>(?<![\w$])(?:\d[\w.]*|true|false|null|undefined)(?![\w$]))/,
    /(?<callee>(?<![\w$])[\w$]+(?=\())/,
  ]
    .map((it) => it.source)
    .join('|'),
  'g',
);
const MARKUP_TOKEN = /(?<comment><!--[^]*?-->)|(?<keyword><\/?[\w-]+)|(?<string>(?<==)"[^"\n]*")/g;

/** The playground shows its own file in its editor, and returns true. */
export const sourcePane = {
  showElsewhere: (/** @type {RunFile | undefined} */ _file, /** @type {number | undefined} */ _line) => false,
};

/** Each piece of the text, with its class. @param {string} text @param {RegExp} token @returns {string[][]} */
function tokens(text, token) {
  const pieces = [];
  let end = 0;
  for (const match of text.matchAll(token)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    pieces.push([text.slice(end, match.index)], [match[0], kind]);
    end = match.index + match[0].length;
  }
  return [...pieces, [text.slice(end)]];
}

/** @param {RunFile} file */
function colouredLines({ lines }) {
  const text = lines.map((it) => it[1]).join('\n');
  // Markup and scripts take turns.
  const parts = /^\s*</.test(text) ? text.split(/(?<=<script\b[^<>]*>)([^]*?)(?=<\/script)/i) : ['', text];
  const rows = lines.map(([line]) => make('div', { 'data-line': line }));
  let row = 0;
  for (const [piece, kind] of parts.flatMap((it, index) => tokens(it, index % 2 ? SCRIPT_TOKEN : MARKUP_TOKEN))) {
    for (const [index, part] of piece.split('\n').entries()) {
      row += Math.sign(index);
      rows[row]?.append(kind ? make('span', { class: kind }, part) : part);
    }
  }
  return rows;
}

/** @type {RunFile | undefined} */
let fileShown;

/** @param {RunStep} step */
export function showSource(step) {
  const [pane, place] = [byId('source'), step.place ?? itemOf(step)?.place];
  const file = run.files[place?.[0]] ?? (run.files.includes(fileShown) ? fileShown : run.files[0]);
  byId('file').textContent = file?.name ?? '';
  pane.parentElement.dataset.kind = itemOf(step)?.kind ?? '';
  pane.hidden = sourcePane.showElsewhere(file, place?.[1]);
  if (file !== fileShown) pane.replaceChildren(...(file ? colouredLines(file) : []));
  fileShown = file;
  pane.querySelector('.current')?.classList.remove('current');
  const line = /** @type {HTMLElement} */ (place && pane.querySelector(`[data-line="${place[1]}"]`));
  line?.classList.add('current');
  reveal(line);
}
