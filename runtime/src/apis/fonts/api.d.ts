interface FaceState {
  family: string;
  status: FontFaceLoadStatus;
  loaded: Promise<unknown>;
  descriptors: Record<string, string>;
  /** Whether a sheet's rule stands for it. */
  isConnected: boolean;
  /** Those that it is in. Each is told when its status changes. */
  sets: Set<{ _noteStatus(face: FaceState): void }>;
  load(): Promise<unknown>;
  _install(): void;
}

interface Host {
  isFont(bytes: BufferSource): boolean;
  /** The steps get undefined if it fails. */
  fetchFont(url: string, steps: (bytes?: Bytes) => Steps): void;
  /** Takes a value of the `font` property. Null if that is invalid. */
  familiesIn(font: string): string | null;
  /** Those of all the document's text, with commas between. */
  familiesInUse(): string;
  addFont(source: BufferSource | string, family: string, weight: string, style: string, descriptors: string): void;
  /** Those of the document's sheets that have at-rules, each with its base URL. */
  sheetTexts(): [string, string][];
}

interface Internal {
  /** Takes the block of a `@font-face` rule. Null if it lacks a family or a source. */
  faceOfRule(block: string, base: string): FaceState | null;
}
