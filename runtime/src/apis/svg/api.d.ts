// What the files of this folder export for one another.

/** Where one of SVG's objects keeps its value, which is never changed in place. */
interface Cell<T = any> {
  get(): T;
  /** `keepsText` is for a value that means the same as the attribute does already. */
  set(value: T, keepsText?: boolean): void;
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
  /** `condense` puts one item in the place of all, and leaves the attribute as it is. */
  addMembers?(prototype: any, condense: (list: object, item: object) => void): void;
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
