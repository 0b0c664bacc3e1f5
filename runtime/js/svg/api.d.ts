// What the files of this folder export for one another.

/** Where one of SVG's objects keeps its value, which is never changed in place. */
interface Cell<T = any> {
  get(): T;
  set(value: T): void;
  /** The element and the attribute that it belongs to, if any. */
  place?: [Element, string];
}

/** A class, and how its values are read from text and written to it. */
interface SvgType<T = any> {
  Kind: Function;
  parse(text: string): T;
  serialize(value: T): string;
}

/** As `SvgType`, for a list of objects of the class. */
interface SvgListType<T = any> extends SvgType<T[]> {
  name: string;
  addMembers?(prototype: any): void;
}

interface Internal {
  svgValues: {
    create(kind: Function, cell: Cell): any;
    cellOf(object: object, kind: Function): Cell;
    setCell(object: object, cell: Cell): void;
    holding<T>(value: T): Cell<T>;
    readOnly(cell: Cell): Cell;
    addFields(kind: Function, names: string, convert?: (value: unknown) => number): void;
    finite(value: unknown): number;
    format(...numbers: number[]): string;
    numbersIn(text: string | null): number[];
    LENGTH: SvgType;
    RATIO: SvgType;
    RECT: SvgType;
    LENGTHS: SvgListType;
    POINTS: SvgListType;
  };
  svgTransforms: { TRANSFORMS: SvgListType; matrixOf(values: DOMMatrix2DInit): object };
  svgLists: { createList(type: SvgListType, cell: Cell<any[]>): object };
}
