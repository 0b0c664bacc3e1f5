// What the files of the Streams Standard share. Each `…State` is an instance of the class of that name.

/** A promise with its resolving functions. */
interface Deferred<T = void> {
  promise: Promise<T>;
  isPending: boolean;
  resolve(value?: T | Promise<T>): void;
  reject(reason: unknown): void;
  /** No `unhandledrejection` comes of it. */
  rejectAsHandled(reason: unknown): void;
}

interface SizedQueue {
  readonly isEmpty: boolean;
  totalSize: number;
  /** Throws if the size is negative or is not finite. */
  enqueue(value: unknown, size: number): void;
  dequeue(): any;
  peek(): any;
  /** For when a part of the first value has been taken. */
  shrinkFirst(size: number): void;
  reset(): void;
}

interface Strategy {
  highWaterMark: number;
  size(chunk: unknown): number;
}

interface SourceAlgorithms<Controller> {
  /** If this is null, the stream has started already. */
  start: ((controller: Controller) => unknown) | null;
  pull(controller: Controller): Promise<unknown>;
  cancel(reason: unknown): Promise<unknown>;
}

interface SinkAlgorithms {
  start(controller: WritableControllerState): unknown;
  write(chunk: any, controller: WritableControllerState): Promise<unknown>;
  close(): Promise<unknown>;
  abort(reason: unknown): Promise<unknown>;
}

interface TransformControllerState {
  _enqueue(chunk: unknown): void;
  terminate(): void;
}

interface TransformAlgorithms {
  transform(chunk: any, controller: TransformControllerState): Promise<unknown>;
  flush(controller: TransformControllerState): Promise<unknown>;
  cancel(reason: unknown): Promise<unknown>;
}

/** https://streams.spec.whatwg.org/#read-request. Only a read into a view is given one as it closes. */
interface ReadRequest {
  chunkSteps(chunk: any): void;
  closeSteps(view?: any): void;
  errorSteps(error: unknown): void;
}

interface ReadableState<Controller = ReadableControllerState> {
  state: 'readable' | 'closed' | 'errored';
  storedError: unknown;
  isDisturbed: boolean;
  controller: Controller;
  reader: ReaderState | undefined;
  readonly locked: boolean;
  /** How many reads are waiting. */
  readonly _reads: number;
  _cancel(reason: unknown): Promise<void>;
  _close(): void;
  _error(error: unknown): void;
}

interface ReaderState {
  stream: ReadableState | undefined;
  isBYOB: boolean;
  requests: ReadRequest[];
  closing: Deferred;
  _read(request: ReadRequest): void;
  _readInto?(view: ArrayBufferView, min: number, request: ReadRequest): void;
  _release(): void;
  _failRequests(error: unknown): void;
}

/** What the two controllers of readable streams have in common. */
interface ReadableControllerState {
  stream: ReadableState;
  queue: SizedQueue;
  isOfBytes: boolean;
  isCloseRequested: boolean;
  readonly desiredSize: number | null;
  readonly _canCloseOrEnqueue: boolean;
  readonly _shouldPull: boolean;
  _enqueue?(chunk: any): void;
  _close?(): void;
  _pullSteps?(request: ReadRequest): void;
  _releaseSteps(): void;
  _cancelSteps(reason: unknown): Promise<unknown>;
  _error(error: unknown): void;
  _start(): void;
  _pullIfNeeded(): void;
  _closeStream(): void;
  _requireOpen(member: 'close' | 'enqueue'): void;
  _reset(): void;
}

interface ByteControllerState extends ReadableControllerState {
  pullIntos: PullInto[];
  readonly byobRequest: { view: Bytes } | null;
  _pullInto(view: ArrayBufferView, min: number, request: ReadRequest): void;
  _respond(written: number): void;
  _respondWithNewView(view: ArrayBufferView): void;
}

/** https://streams.spec.whatwg.org/#pull-into-descriptor */
interface PullInto {
  buffer: ArrayBuffer;
  bufferLength: number;
  offset: number;
  length: number;
  filled: number;
  minimumFill: number;
  elementSize: number;
  readerType: 'default' | 'byob' | 'none';
  /** The part that is filled, as a view of the kind that was given. */
  result(): ArrayBufferView;
  /** Returns whether it is now full enough. */
  fillFrom(queue: SizedQueue): boolean;
}

interface WritableState {
  state: 'writable' | 'erroring' | 'errored' | 'closed';
  storedError: unknown;
  hasBackpressure: boolean;
  controller: WritableControllerState;
  writer: WriterState | undefined;
  writeRequests: Deferred[];
  inFlightWrite: Deferred | undefined;
  readonly locked: boolean;
  readonly _isClosing: boolean;
  _abort(reason: unknown): Promise<void>;
  _close(): Promise<void>;
  _startErroring(reason: unknown): void;
  _finishErroring(): void;
  _dealWithRejection(error: unknown): void;
  _beginWrite(): void;
  _finishWrite(): void;
  _failWrite(error: unknown): void;
  _beginClose(): void;
  _finishClose(): void;
  _failClose(error: unknown): void;
  _updateBackpressure(): void;
}

interface WriterState {
  readiness: Deferred;
  closing: Deferred;
  readonly desiredSize: number | null;
  _write(chunk: unknown): Promise<void>;
  _closeWithErrorPropagation(): Promise<void>;
  _rejectReady(error: unknown): void;
  _release(): void;
}

interface WritableControllerState {
  isStarted: boolean;
  queue: SizedQueue;
  readonly signal: AbortSignal;
  readonly _desiredSize: number;
  _sizeOf(chunk: unknown): number;
  _write(chunk: unknown, size: number): void;
  _close(): void;
  _errorIfNeeded(error: unknown): void;
  _abortSteps(reason: unknown): Promise<unknown>;
}

interface TransformState {
  readable: ReadableState;
  writable: WritableState;
}

interface PipeOptions {
  preventAbort: boolean;
  preventCancel: boolean;
  preventClose: boolean;
  signal: AbortSignal | undefined;
}

interface StreamTools {
  isNode: boolean;
  Deferred: new <T = void>() => Deferred<T>;
  SizedQueue: new () => SizedQueue;
  nothing(): void;
  resolved(): Promise<void>;
  inMicrotask(steps: () => void): void;
  /** The promise that follows what a callback of the page's has returned. */
  promiseOf(result: unknown): Promise<any>;
  /** A promise for what the steps return or throw. */
  attempt(steps: () => unknown): Promise<any>;
  /** The place is `Interface.member`, or an interface alone for its constructor. */
  refusal(place: string, problem: string, kind?: ErrorConstructor): Error;
  /** A TypeError for a call that comes at the wrong time. The place may be empty. */
  wrongState(place: string, problem: string): Error;
  isObject(value: unknown): boolean;
  dictionary(place: string, value: unknown): any;
  /** A method of a source, a sink or a transformer, bound to it. */
  callback(place: string, holder: any, name: string): ((...args: unknown[]) => unknown) | undefined;
  enforceRange(place: string, value: unknown): number;
  convertStrategy(place: string, value: unknown): QueuingStrategy;
  extractStrategy(place: string, given: QueuingStrategy, usualMark: number): Strategy;
  countTo(highWaterMark: number): Strategy;
}

interface Internal {
  streamTools: StreamTools;
  streamBuffers: {
    PullInto: new (view: ArrayBufferView, min: number, readerType: PullInto['readerType']) => PullInto;
    requireView(place: string, value: unknown): void;
    elementSizeOf(view: ArrayBufferView): number;
    isDetached(buffer: ArrayBufferLike): boolean;
    transfer(buffer: ArrayBufferLike): ArrayBuffer;
    copyOf(buffer: ArrayBufferLike, offset: number, length: number): Bytes;
  };
  createReadableStream(algorithms: SourceAlgorithms<ReadableControllerState>, strategy: Strategy): ReadableState;
  createByteStream(algorithms: SourceAlgorithms<ByteControllerState>): ReadableState<ByteControllerState>;
  acquireReader(stream: ReadableState, place?: string): ReaderState;
  acquireBYOBReader(stream: ReadableState, place?: string): ReaderState;
  ReadableController: new (
    stream: ReadableState,
    algorithms: SourceAlgorithms<any>,
    highWaterMark: number,
  ) => ReadableControllerState;
  setUpDefaultController(stream: ReadableState, algorithms: SourceAlgorithms<any>, strategy: Strategy): void;
  setUpByteController(
    stream: ReadableState,
    algorithms: SourceAlgorithms<any>,
    highWaterMark: number,
    autoAllocateChunkSize: number | undefined,
  ): void;
  teeStream(stream: ReadableState, clonesChunks: boolean): ReadableState[];
  iterateStream(stream: ReadableState, preventCancel: boolean): object;
  streamFromIterable(iterable: any): ReadableState;
  createWritableStream(algorithms: SinkAlgorithms, strategy: Strategy): WritableState;
  acquireWriter(stream: WritableState, place?: string): WriterState;
  setUpWritableController(stream: WritableState, algorithms: SinkAlgorithms, strategy: Strategy): void;
  createTransformStream(algorithms: TransformAlgorithms): TransformState;
  transformStreamOf(readable: ReadableState, writable: WritableState): TransformState;
  pipeStream(source: ReadableState, destination: WritableState, options: PipeOptions): Promise<void>;
  /** Takes a wrapper, and returns the ports that are to be shipped in its place. */
  sendStream(stream: object): object[];
  /** Returns a wrapper. */
  receiveStream(kind: string, ports: any[]): object;
}
