/** In the viewport. */
type Area = { x: number; y: number; width: number; height: number } | null;

interface Host {
  atIntersectionStage(steps: (time: number) => Steps): void;
  /** Null if it has no box. */
  boundsOf(element: Element): Area;
  /** Null unless it clips. */
  clipOf(element: Element): Area;
  /** The ancestors that clip, short of the root. Null if the root is no ancestor. */
  clippersBetween(target: Element, root: Element | null): Element[] | null;
}
