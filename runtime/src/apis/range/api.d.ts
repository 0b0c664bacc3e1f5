type TreePoint = [Node, number];

interface RangeState {
  boundaries: object[];
  /** Called when script moves it, if it is a selection's. */
  onMove?: () => void;
  _points(): TreePoint[];
  deleteContents(): void;
}

interface Host {
  selectedEnds(): { ends: object[]; isBackward: boolean } | null;
  /** Whether the selection starts at this very boundary. */
  isSelected(start: object): boolean;
  setSelection(start?: object, end?: object, isBackward?: boolean): void;
  noteSelectionMoved(): void;
  selectedText(): string;
  modifySelection(extendsIt: boolean, isForward: boolean, granularity: string): void;
  rectsBetween(start: object, end: object): DOMRect[];
  placeAt(x: number, y: number): TreePoint | null;
}

interface Internal {
  ranges: {
    checked(node: Node, offset: number): TreePoint;
    compare(first: TreePoint, second: TreePoint): number;
    between(start: TreePoint, end?: TreePoint): RangeState;
    over(boundaries: object[]): RangeState;
  };
}
