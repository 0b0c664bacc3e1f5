// What the host gives each of our scripts. The Rust side is each API's `host`.

/** An event for the host to dispatch, or a callback for it to call. */
type Step = [EventTarget, Event] | (() => unknown);
type Steps = Generator<Step, void> | void;
/** A name from the event loop's `task_sources.rs`. `check-structure.mjs` refuses any other. */
type TaskSource = string;
type Bytes = Uint8Array<ArrayBuffer>;

/** What a message carries in place of a port. */
type ShippedPort = object;

/** A property's name and value, and whether the value has a type of its own. */
type PropertyValue = [string, string, boolean];

interface Metrics {
  contentBox: DOMRect;
  transform: number[];
}

/** The name of an interface or of a built-in class. */
type Kind = {
  [Name in keyof Globals]: Name extends Capitalize<Name>
    ? Globals[Name] extends { prototype: any }
      ? Name
      : never
    : never;
}[keyof Globals];
type Globals = typeof globalThis;
type EventType = Lowercase<string>;

/**
 * What `define` cannot read from a class. The rest it can: each method and accessor, static or not, is a member
 * unless its name begins with `_`, and a parameter is required unless it has a default. A superclass is the parent
 * interface if it was defined, and otherwise a mixin. A class with `_item(index)`, which gives undefined past the end,
 * has indexed properties, and `_setItem(index, value)` sets them. An event goes on from a target to its `_parent`.
 */
interface Declaration<State> {
  /** Without it, only our scripts can make one. */
  isConstructible?: boolean;
  /** Its static members go on a plain object. */
  isNamespace?: boolean;
  constants?: Record<string, number>;
  /** The fields that are attributes. The page sees no other field. */
  readonly?: (keyof State)[];
  /** The events that have an `on…` attribute. They make it an event target. */
  handlers?: EventType[];
  /** The members that reject a wrong call, and do not throw. */
  promises?: (keyof State)[];
  /** For a type, the members whose first argument must have it. They are given that argument unwrapped. */
  takes?: { [Name in Kind]?: (keyof State | 'constructor')[] };
  /** The method that is also `Symbol.iterator`. */
  iterator?: keyof State;
  asyncIterator?: keyof State;
}

interface Host {
  /**
   * Gives a class an interface, and returns the interface object. An instance of the class is a state, which the page
   * must never see: it gets the state's wrapper.
   */
  define<State>(kind: new (...args: any[]) => State, declaration?: Declaration<State>): any;
  /**
   * A state's wrapper; any other value is left as it is. The result of a member, or of an export that Rust calls, is
   * wrapped already. What reaches the page in a list, a promise, an event or a callback is not.
   */
  wrap(value: unknown): any;
  /** The state of a wrapper from any realm, or undefined if the value is not of that interface. */
  unwrap(value: unknown, kind: Kind): any;
  /** `instanceof` for a wrapper or an event target from any realm. */
  is<Name extends Kind>(value: unknown, kind: Name): value is Globals[Name]['prototype'];
  /**
   * By its internal slots: the interface of a wrapper or an event target, or the class of a built-in that holds data.
   * It is `Object` for an ordinary object, and undefined for any other value.
   */
  kindOf(value: unknown): Kind | undefined;
  /** For a console: a wrapper's `readonly` fields. It is empty for any other object. */
  plainAttributes(object: object): Record<string, unknown>;
  /** These three convert as Web IDL does, or throw. An enumeration's first value is its default. */
  dictionary(given: unknown): Record<string, any>;
  enumeration<T extends string>(given: unknown, name: string, values: T[]): T;
  enforceRange(given: unknown, greatest: number): number;
  /** A proxy that passes the brand checks that the object does. */
  disguise<T extends object>(object: T, traps: ProxyHandler<T>): T;

  /** Page time. Unlike `readClock`, it does not move the virtual clock. */
  now(): number;
  readClock(): number;
  /** Tells `explore` that the running task only schedules another. */
  noteInertTask(): void;
  /** The name is what `--explain` calls the task. */
  queueTask(source: TaskSource, name: string, steps: () => Steps, delay?: number): number;
  /** Runs the steps as the result of I/O: Chromium asks another thread or process for it. */
  afterRoundTrip(name: string, steps: () => Steps): void;
  /** As the result of I/O too, but the answers of one source keep their order. */
  queueAnswer(source: TaskSource, name: string, steps: () => Steps): void;
  /** Runs the steps once the microtasks have run out. They must not call the page. */
  afterCheckpoint(steps: () => void): void;
  reportError(error: unknown): void;
  /** What became of an event that has been dispatched. */
  outcomeOf(event: Event): { isCanceled: boolean; didThrow: boolean };
  cancelTask(id: number): void;
  run(steps: () => Steps): void;
  /** Returns a function that takes the steps back, or undefined if it is too late to add them. */
  whenAborted(signal: AbortSignal, steps: () => Steps): (() => void) | undefined;
  /** With a source, it is a dependent signal. */
  newSignal(source?: AbortSignal): AbortSignal;
  /** Undefined unless it has been aborted. */
  abortReason(signal: AbortSignal): unknown;
  signalAbort(signal: AbortSignal, reason: unknown): void;

  atMediaQueryStage(steps: (time: number) => Steps): void;
  changesOfPreferences(): number;
  atVisualViewportStage(steps: (time: number) => Steps): void;
  atLongTaskStage(steps: (time: number) => Steps): void;
  /** The document's, or the worker's script's. */
  ownOrigin(): string;
  requestFrame(): void;
  /** Tells the user, once, that the page asked for this and that jsloop lacks it. */
  noteLack(what: string): void;
  /** Makes a trusted event. */
  event(type: string, kind?: string, init?: object): Event;
  /** The methods of `EventTarget`, which a page may have wrapped. Give each its target through `call`. */
  addEventListener: EventTarget['addEventListener'];
  removeEventListener: EventTarget['removeEventListener'];

  storeBlob(url: string, type: string, bytes: Bytes): void;
  /** Returns false unless the user has just acted. */
  writeClipboard(text: string): boolean;
  /** It is null unless the page may. */
  readClipboard(): string | null;
  isOffline(): boolean;
  /** Whether a test runner drives the page. */
  isControlled(): boolean;
  userAgent(): string;
  /** As in the header `Accept-Language`. */
  acceptedLanguages(): string;
  emulatedScreen(): { width: number; height: number } | undefined;
  isSecure(): boolean;

  document: Document;
  /** Forces a layout; null if the element has no box. */
  metrics(element: Element): Metrics | null;
  flatParent(element: Element): Element | null;
  viewport(): DOMRect;
  pixelRatio(): number;
  computedValue(element: Element, property: string): string;
  evaluateMedia(query: string): { media: string; matches: boolean };
  isValidStyle(property: string, value: string): boolean;
  parseTransform(text: string): number[] | null;
  /** The point's x and y, and the path's whole length. */
  alongPath(data: string, distance: number): number[];
  splitRules(css: string): string[];
  /** Null if the element has no sheet, and false if script may not read it. */
  sheetSource(owner: Element): string | false | null;
  /** A value is null for a file input with no file, and may be a custom element's own list of entries. */
  formEntries(form: Element, submitter: Element | null, charset: string): [string, unknown][];
  setCustomStates(element: Element, states: string[]): void;
  fireFormData(form: Element, formData: object): void;
  /** An attribute of `performance.timing`, in page time. Null if it is yet to come; undefined if unknown. */
  navigationTime(name: string): number | null | undefined;
  /** From the system's generator, unless the run has a seed. */
  randomBytes(count: number): Bytes;
  repeatableBytes(count: number): Bytes;
  /** Takes the algorithm's name in capitals. Null if that is unknown. */
  digest(algorithm: string, data: BufferSource): ArrayBuffer | null;

  /** Undefined unless the context is secure. */
  paintWorklet(): object | undefined;
  definePaint(name: string, inputProperties: string[], hasAlpha: boolean): void;

  structuredClone<T>(value: T): T;
  isProxy(value: unknown): boolean;
  detach(buffer: ArrayBuffer): void;

  /** `[CEReactions]`: custom elements react to the changes that the steps make once those have ended. */
  withReactions<T>(steps: () => T): T;

  /** It moves as the tree changes. */
  createBoundary(node: Node): object;
  pointOf(boundary: object): [Node, number];
  moveBoundary(boundary: object, node: Node, offset: number): void;
  /** The focus events that bubble wait until the change is complete. */
  holdingFocusEvents<T>(change: () => T): T;
  indexOf(node: Node): number;
  lengthOf(node: Node): number;

  canShipPort(value: object): boolean;
  /** Detaches the port. */
  shipPort(port: object): ShippedPort;
  receivePort(shipped: ShippedPort): object;
  /** Node has none of these four. The last three are a port's methods: give each its port through `call`. */
  entangledPorts(): MessagePort[];
  postOnPort(message: unknown): void;
  startPort(): void;
  closePort(): void;
  isNode(): boolean;
}

interface Observations<Owner, State> {
  owner: Owner;
  get(target: Element): State | undefined;
  add(target: Element, state: State): void;
  delete(target: Element): void;
  clear(): void;
  active(): { target: Element; state: State }[];
  settle(target: Element): void;
}

/** What files export for one another. A class that was defined is its interface object, and the rest is unwrapped. */
interface Internal {
  /** Only under Node, as are the next two. */
  sharedMemory: {
    fieldsOf(memory: SharedArrayBuffer): unknown[];
    create(sent: SharedArrayBuffer, number: number): SharedArrayBuffer;
  };
  nodeErrors: NodeErrors;
  nodeTimers: Record<string, any>;
  Observations: {
    new <Owner, State>(busy: Set<Observations<Owner, State>>, owner: Owner): Observations<Owner, State>;
    inOrder<T>(busy: Set<T>): T[];
  };
  createStyleMap(values: PropertyValue[]): object;
  rectList(rects: DOMRect[]): object;
  repeatableUUID(): string;
  lockManager: object;
  clipboard: object;
  sendBeacon(url: unknown, data: unknown): boolean;
  matrixFrom(init?: DOMMatrixInit): DOMMatrix;
  bytesOfBlob(blob: unknown): Bytes;
  encodeMultipart(formDataState: object): { bytes: Bytes; type: string };
  parseFormData(type: string, bytes: Bytes): object;
  extractBody(body: unknown): { bytes: Bytes; type?: string };
}

type Api = typeof globalThis & Host & Internal;
