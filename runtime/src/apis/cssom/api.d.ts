// What the files of this folder export for one another.

interface RuleDeclarations {
  readonly style: CSSStyleDeclaration;
  /** As a browser writes them out. */
  readonly text: string;
}

/** A sheet or a rule, as the holder of a list of rules. */
interface RuleOwner {
  sheet(): object | null;
  rule: object | null;
  /** What the list may hold, besides at-rules. */
  context: 'top' | 'nested' | 'keyframes';
  changed(): void;
}

interface RuleList {
  readonly length: number;
  /** For the renderer. A rule that nobody has edited is as it was written. */
  readonly _source: string;
  _insert(text: string, index: number): number;
  _delete(index: number): void;
  _replace(css: string, keepsImports: boolean): void;
}

interface Host {
  /** Null if they are invalid. */
  serializeSelectors(text: string, isNested: boolean): string | null;
}

interface Internal {
  Declarations: new (written: string[], rule: object, changed: () => void) => RuleDeclarations;
  createMediaList(read: () => string, write: (text: string) => void): { mediaText: string };
  escapeIdentifier(text: string): string;
  createRuleList(owner: RuleOwner): RuleList;
}
