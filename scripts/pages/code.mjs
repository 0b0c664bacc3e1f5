// Generated code is a tree, so that any statement can be taken out and leave a page that still runs.

/** Statements, each of which can do without the others. */
export class Block {
  /**
   * @param {Code[]} statements
   * @param {boolean} isBound Whether they make sense only here, as an `await` does.
   */
  constructor(statements, isBound = false) {
    this.statements = statements;
    this.isBound = isBound;
  }
}

export class Code {
  /**
   * @param {(string | Block)[]} parts
   * @param {string[]} input The lines of the `.input` file that this code waits for.
   */
  constructor(parts, input = []) {
    this.parts = parts;
    this.input = input;
  }

  get blocks() {
    return this.parts.filter((part) => part instanceof Block);
  }
}

/** A tag for templates. @param {TemplateStringsArray} texts @param {...(string | number | Code | Block)} values */
export function code(texts, ...values) {
  const partsOf = (/** @type {string | number | Code | Block} */ value) => {
    if (value instanceof Code) return value.parts;
    return [value instanceof Block ? value : String(value)];
  };
  return new Code(texts.flatMap((text, index) => [text, ...partsOf(values[index] ?? '')]));
}

/** @param {Block} block @returns {string} */
export function textOf(block) {
  const textOfPart = (/** @type {string | Block} */ part) => (part instanceof Block ? textOf(part) : part);
  const lines = block.statements.map((statement) => statement.parts.map(textOfPart).join(''));
  return lines.length ? `\n${lines.join('\n')}\n` : '';
}

/** @param {Block} block @returns {string[]} */
export function inputOf(block) {
  return block.statements.flatMap((statement) => [...statement.input, ...statement.blocks.flatMap(inputOf)]);
}

/** Lays out lines by the braces that begin and end them, and drops those that are empty. @param {string} text */
export function indented(text) {
  let depth = 0;
  const lines = text.split('\n').map((line) => line.trim());
  const layOut = (/** @type {string} */ line) => {
    if (line.startsWith('}')) depth--;
    const margin = '  '.repeat(depth);
    if (line.endsWith('{')) depth++;
    return `${margin}${line}\n`;
  };
  return lines.filter(Boolean).map(layOut).join('');
}
