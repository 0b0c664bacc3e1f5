// Puts line breaks and comments between a program's tokens, and drops semicolons that can be inserted.

import { allows, oneIn, pick } from './random.mjs';

const TOKEN = /(?:\s|\/\/.*|\/\*[^]*?\*\/)+|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\d_]*\.?\d*(?:e-?\d+|n)?|#?[\w$]+|\.\.\.|\?\.|=>|\+\+|--|[=!]==?|(?:>>>|<<|>>|\*\*|&&|\|\||\?\?|[-+*/%&|^<>])=?|[^]/y;
const TEMPLATE_PART = /[`}](?:\\.|\$(?!\{)|[^`\\$])*(?:`|\$\{)/y;

/** White space and comments between two tokens count as one more. */
export const isGap = (token) => /^(\s|\/[/*])/.test(token);

/** Splits generated code, which has no regular expression literal. */
export function tokenize(code) {
  const tokens = [];
  const openBraces = [];
  for (let at = 0; at < code.length; at += tokens.at(-1).length) {
    const closed = code[at] === '}' ? openBraces.pop() : undefined;
    const pattern = code[at] === '`' || closed === 'template' ? TEMPLATE_PART : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(code)?.[0] ?? code[at];
    if (token.endsWith('{')) openBraces.push(token === '{' ? 'block' : 'template');
    tokens.push(token);
  }
  return tokens;
}

/** https://tc39.es/ecma262/#sec-rules-of-automatic-semicolon-insertion */
function mayBreakBetween(before, after) {
  if (after === ';' && !allows('semicolon first')) return false;
  if (after === ',' && !allows('comma first')) return false;
  return !['return', 'throw', 'yield', 'break', 'continue', 'async'].includes(before) && !['=>', '++', '--'].includes(after);
}

export function relayout(code) {
  const tokens = tokenize(code).filter((token) => !isGap(token));
  const odds = pick(2, 5, 15);
  const openBrackets = [];
  return tokens.map((token, index) => {
    const next = tokens[index + 1] ?? '';
    if (token === '(' || token === '{') openBrackets.push(token);
    if (token === ')' || token === '}') openBrackets.pop();
    const endsStatement = token === ';' && openBrackets.at(-1) !== '(';
    if (endsStatement && /^[\w}]/.test(next) && oneIn(2)) return next === '}' ? pick(' ', '\n') : '\n';
    if (!oneIn(odds)) return `${token} `;
    return token + (mayBreakBetween(token, next) ? pick('\n', '\n', '\r\n', ' // note;\n', ' /* a\nb */ ', ' /* ) */ ', '\n\n') : ' /**/ ');
  }).join('');
}
