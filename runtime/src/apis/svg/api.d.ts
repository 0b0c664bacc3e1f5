// What the files of this folder export for one another.

/** Where one of SVG's objects keeps its value, which is never changed in place. */
interface Cell<T = any> {
  get(): T;
  /** `keepsText` is for a value that means the same as the attribute does already. */
  set(value: T, keepsText?: boolean): void;
  /** The element and the attribute that it belongs to, if any. */
  place?: [Element, string];
}

interface SvgValue {
  cell: Cell;
}

interface SvgList {
  readonly length: number;
  _item(index: number): SvgValue | undefined;
  /** Puts one item in the place of all, and leaves the attribute as it is. */
  _condense(item: SvgValue): void;
}

/** A class, and how its values are read from text and written to it. */
interface SvgType<T = any> {
  Kind: new (cell: Cell<T>) => any;
  parse(text: string): T;
  serialize(value: T): string;
}

interface Internal {
  svgValues: {
    Value: new (cell: Cell) => SvgValue;
    Point: new (cell: Cell) => SvgValue;
    holding<T>(value: T): Cell<T>;
    readOnly(cell: Cell): Cell;
    addFields(kind: Function, names: string, convert?: (value: unknown) => number): void;
    constantsOf(prefix: string, names: string): Record<string, number>;
    finite(value: unknown): number;
    format(...numbers: number[]): string;
    numbersIn(text: string | null): number[];
    LENGTH: SvgType;
    RATIO: SvgType;
    RECT: SvgType;
  };
  svgLists: {
    List: new (itemKind: SvgType['Kind'], cell: Cell) => SvgList;
    defineList(kind: new (cell: Cell) => SvgList, itemName: Kind): void;
    LENGTHS: SvgType<any[]>;
    POINTS: SvgType<any[]>;
  };
  svgTransforms: { TRANSFORMS: SvgType; matrixOf(values: DOMMatrix2DInit): object };
}

interface Host {
  /** Null unless an animation element has an effect on the attribute. */
  animatedValue(element: Element, name: string): string | null;
}
