// Makes a page small, while it still shows a difference.

/** @import { Block, Code } from './code.mjs' */

/**
 * Changes the blocks in place, until no statement can go.
 * @param {Block[]} roots
 * @param {() => Promise<boolean>} stillDiffers Asked after each cut, which is undone if the answer is no.
 */
export async function shrink(roots, stillDiffers) {
  let cuts = 0;

  /** @param {Block} block @param {number} index @param {Code[]} replacement */
  async function tryReplacing(block, index, replacement) {
    const before = block.statements;
    block.statements = before.toSpliced(index, 1, ...replacement);
    const isKept = await stillDiffers();
    if (isKept) cuts++;
    else block.statements = before;
    return isKept;
  }

  /** Large cuts come first, since each try costs runs of Chromium. @param {Block} block */
  async function thin(block) {
    for (let index = block.statements.length - 1; index >= 0; index--) await tryReplacing(block, index, []);
    for (const inner of block.statements.flatMap((statement) => statement.blocks)) await thin(inner);
  }

  /** Puts what a statement's callback holds in the place of that statement. @param {Block} block */
  async function unwrap(block) {
    for (let index = block.statements.length - 1; index >= 0; index--) {
      const { blocks } = block.statements[index];
      for (const inner of blocks) await unwrap(inner);
      for (const inner of blocks.filter(({ isBound, statements }) => !isBound && statements.length)) {
        if (await tryReplacing(block, index, inner.statements)) break;
      }
    }
  }

  do {
    cuts = 0;
    for (const root of roots) await thin(root);
    for (const root of roots) await unwrap(root);
  } while (cuts > 0);
}
