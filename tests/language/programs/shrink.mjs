// Makes a program smaller, a cut at a time, for as long as it still shows a fault.

import { Script } from 'node:vm';
import { isGap, tokenize } from './layout.mjs';
import { MODULE_HEADING } from './modules.mjs';

const CUTS_AT_ONCE = 40;
const opens = (token) => /^[([{]$|\$\{$/.test(token);
const closes = (token) => /^[)\]}]/.test(token);

/** The bracketed groups, and the whole text. A group's `parts` are where its tokens and inner groups begin. */
function findGroups(tokens) {
  const whole = { open: -1, close: tokens.length, parts: [] };
  const [groups, unclosed] = [[whole], [whole]];
  tokens.forEach((token, at) => {
    if (closes(token) && unclosed.length > 1) unclosed.pop().close = at;
    else if (!isGap(token)) unclosed.at(-1).parts.push(at);
    if (!opens(token)) return;
    const group = { open: at, close: tokens.length, parts: [] };
    groups.push(group);
    unclosed.push(group);
  });
  return groups;
}

/** Each cut puts `text` in the place of the tokens `from` one index `to` another. The largest come first. */
function findCuts(tokens) {
  const groups = findGroups(tokens);
  const wordBefore = (at) => tokens.slice(Math.max(at - 2, 0), Math.max(at, 0)).findLast((token) => !isGap(token));
  // A cut in the head of a counting loop would mostly leave one that never ends.
  const isCounting = ({ open, parts }) => ['for', 'while'].includes(wordBefore(open)) && !parts.some((at) => ['of', 'in'].includes(tokens[at]));
  const heads = groups.filter(isCounting);
  const cuts = tokens.flatMap((token, at) => (isGap(token) && !token.includes('// module') ? [' ', '\n'].map((text) => ({ from: at, to: at + 1, text })) : []));
  for (const { open, close, parts } of groups) {
    if (heads.some((head) => head.open <= open && close <= head.close)) continue;
    const bounds = [...parts, close];
    const inner = groups.filter((group) => parts.includes(group.open));
    const isBoundary = (index) => index === 0 || index === parts.length || /[;,}\n]\s*$/.test(tokens.slice(bounds[index - 1], bounds[index]).join(''));
    const boundaries = bounds.filter((_, index) => isBoundary(index));
    const spans = (edges, most) => edges.flatMap((from, index) => edges.slice(index + 1, index + 1 + most).map((to) => [from, to]));
    for (const [from, to] of [[open + 1, close], ...spans(boundaries, 3), ...spans(bounds, 3)]) {
      cuts.push({ from, to, text: '' });
      if (to - from > 3) cuts.push({ from, to, text: '0' });
      for (const group of inner.filter((each) => from <= each.open && each.close < to)) {
        cuts.push({ from, to, text: tokens.slice(group.open + 1, group.close).join('') });
      }
    }
  }
  const offsets = [0];
  for (const token of tokens) offsets.push(offsets.at(-1) + token.length);
  const saving = ({ from, to, text }) => offsets[to] - offsets[from] - text.length;
  return cuts.map((cut) => ({ ...cut, saving: saving(cut) })).filter((cut) => cut.saving > 0).sort((a, b) => b.saving - a.saving);
}

const applyCuts = (tokens, cuts) => cuts.toSorted((a, b) => b.from - a.from)
  .reduce((rest, { from, to, text }) => rest.toSpliced(from, to - from, text), tokens).join('');

function compiles(text) {
  // A module is judged as the body of an async function.
  const asScript = (section) => `async () => { ${section.replace(/^import .*;$|^export (default |[*{].*;$)?/gm, (_, kind) => (kind === 'default ' ? '_ = ' : ''))} }`;
  const [code, ...sections] = text.split(MODULE_HEADING);
  if (/load\((?!"\w"\))/.test(code)) return false;
  const isMissing = ([name]) => !sections.includes(name);
  if ([...text.matchAll(/\w+(?=\.mjs)|(?<=load\(")\w+/g)].some(isMissing)) return false;
  try {
    return [code, ...sections.filter((_, index) => index % 2).map(asScript)].every((each) => new Script(each));
  } catch {
    return false;
  }
}

/** `stillFail` takes texts, and says of each whether it shows the fault. */
export async function shrink(text, stillFail) {
  const tried = new Set();

  /** Finds the largest cuts that keep the fault, if any do. */
  async function cutOnce(tokens) {
    const waiting = findCuts(tokens);
    while (waiting.length) {
      const batch = [];
      while (waiting.length && batch.length < CUTS_AT_ONCE) {
        const cut = waiting.shift();
        const surroundings = `${tokens.slice(Math.max(cut.from - 4, 0), cut.to + 4).join('')}→${cut.text}`;
        if (!tried.has(surroundings) && compiles(applyCuts(tokens, [cut]))) batch.push(cut);
        tried.add(surroundings);
      }
      const verdicts = await stillFail(batch.map((cut) => applyCuts(tokens, [cut])));
      const apart = [];
      for (const cut of batch.filter((_, index) => verdicts[index])) {
        if (apart.every((other) => other.to <= cut.from || cut.to <= other.from)) apart.push(cut);
      }
      // Each is tried again alone, since a cut program may leave a global behind for the next.
      for (const cuts of [...apart.length > 1 ? [apart] : [], ...apart.map((cut) => [cut])]) {
        const smaller = applyCuts(tokens, cuts);
        if ((await stillFail([smaller]))[0]) return smaller;
      }
    }
    return null;
  }

  // A cut that failed may work after others, so all are tried again until none does.
  for (let before = null; before !== text; tried.clear()) {
    before = text;
    for (let smaller = text; smaller !== null; smaller = await cutOnce(tokenize(text))) text = smaller;
  }
  return text;
}
