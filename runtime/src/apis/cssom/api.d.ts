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
  /** As an array's `splice` tells it. An edited rule takes its own place. */
  changed(index: number, count: number, rules: { _source: string }[]): void;
}

interface RuleList {
  readonly length: number;
  /** Their text is for the renderer. A rule that nobody has edited is as it was written. */
  readonly items: { _source: string }[];
  _insert(text: string, index: number): number;
  _delete(index: number): void;
  _replace(css: string, keepsImports: boolean): void;
}

interface Host {
  /** Null if they are invalid. */
  serializeSelectors(text: string, isNested: boolean): string | null;
  /** As `sheetSource`, for a sheet that another has imported. */
  importSource(url: string): string | false | null;
  /** The renderer's copy of a sheet's rules. */
  createSheetText(): object;
  spliceSheet(text: object, index: number, count: number, rules: string[]): void;
  /** Null disables it. */
  setSheetMedia(text: object, media: string | null): void;
  /** Null brings back the sheet as it was loaded. */
  editSheet(owner: Element, text: object | null): void;
  adoptSheets(root: Node, texts: object[]): void;
}

interface Internal {
  Declarations: new (written: string[], rule: object, changed: () => void) => RuleDeclarations;
  createMediaList(read: () => string, write: (text: string) => void): { mediaText: string };
  escapeIdentifier(text: string): string;
  /** Null until it has loaded. */
  importedSheet(rule: { href: string; parentStyleSheet: any; media: any }): object | null;
  createRuleList(owner: RuleOwner): RuleList;
}
