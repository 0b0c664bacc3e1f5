/** A list of nodes is in the document's order, and has none twice. */
type XPathValue = Node[] | string | number | boolean;

interface XPathContext {
  node: Node;
  position: number;
  size: number;
}

type XPathSteps = (context: XPathContext) => XPathValue;

interface Host {
  /** It changes whenever a tree does. */
  treeVersion(): number;
}

interface Internal {
  xpathAxes: {
    /** Each gives its nodes nearest first. */
    AXES: Map<string, (node: Node) => Node[]>;
    inDocumentOrder(nodes: Node[]): Node[];
    parentOf(node: Node): Node | null;
  };
  xpathValues: {
    /** With the fewest and the most arguments. */
    FUNCTIONS: Map<string, [number, number, (context: XPathContext, ...args: XPathValue[]) => XPathValue]>;
    compare(operator: string, left: XPathValue, right: XPathValue): boolean;
    toBoolean(value: XPathValue): boolean;
    toNodes(value: XPathValue): Node[];
    toNumber(value: XPathValue): number;
    toText(value: XPathValue): string;
  };
  compileXPath(text: string, namespaceOf: (prefix: string) => string): XPathSteps;
}
