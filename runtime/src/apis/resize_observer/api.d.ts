/** An element's sizes in CSS pixels, which are all 0 if it has no box. */
interface BoxSizes {
  /** Where the content box begins within the padding box. */
  left: number;
  top: number;
  contentWidth: number;
  contentHeight: number;
  borderWidth: number;
  borderHeight: number;
  /** In the tree. */
  depth: number;
}

interface Host {
  atResizeStage(steps: (time: number) => Steps): void;
  boxSizes(element: Element): BoxSizes;
}
