// What the host adds for Node, and what these files export for one another. The Rust side is beside them.

/** A system call's error, under libuv's name. */
type Failure = { code: string; description: string; errno?: number; syscall?: string; path?: string };
type Outcome<T = any> = { value?: T; failure?: Failure };
/** A socket's id, then the address and port of its own end and of its peer's. */
type SocketFacts = [number, string, number, string?, number?];
type AnyFunction = (...args: any[]) => any;
/** An object of Node's, or of the script's, whose members are checked as it runs. */
type Loose = Record<string, any>;
type LooseClass = (new (...args: any[]) => Loose) & Loose;
/** From each `AsyncLocalStorage` to its store. */
type Context = Map<object, unknown> | undefined;
type FilePath = string | Uint8Array;
type FileForm = 'sync' | 'callback' | 'promise';
/** A call's name and arguments, or 'await' and a promise. */
type SystemCall = [string, ...any[]];
type SystemCalls = Generator<SystemCall, any, any>;
type NodeEncoding = {
  encode(text: string): ArrayLike<number>;
  decode(bytes: Uint8Array): string;
  /** How many of the bytes can be decoded without those that follow. */
  whole?(bytes: Uint8Array): number;
};
/** An ES module, as the engine has it. */
type ModuleHandle = object;

interface NodeHost {
  isNode10(): boolean;
  /** An interval gives the time at which its last run began. */
  startTimer(
    callback: AnyFunction,
    delay: number,
    repeats: boolean,
    since: number | undefined,
    context: Context,
  ): number;
  queueInPhase(phase: 'pending' | 'poll' | 'check' | 'close', name: string, callback: AnyFunction): number;
  setReferenced(id: number, isReferenced: boolean): void;
  cancelCallback(id: number): void;
  nextTick(callback: AnyFunction, ...args: unknown[]): void;
  drainMicrotasks(): void;
  /** Runs the ticks and the microtasks, as after a callback. */
  drainTicks(): void;
  /** Says that this task takes Node about a millisecond, so that a timer of that delay is usually due after it. */
  noteSlowWork(): void;
  /** The time at which the loop began, and how long it has waited. Null until it has begun. */
  timesOfLoop(): [number, number] | null;
  currentContext(): Context;
  /** Returns the one that was current. */
  enterContext(context: Context): Context;
  bytesOfLatin1(text: string): Bytes;
  latin1Of(bytes: Uint8Array): string;
  writeToStream(descriptor: number, data: string | ArrayBufferView): void;
  tellOnce(notice: string): void;
  halt(code: number): never;
  raiseRejection(reason: unknown): void;
  processFacts(): {
    argv: string[];
    env: [string, string][];
    pid: number;
    platform: string;
    arch: string;
    isCommand: boolean;
  };
  factOfMachine(name: string): any;
  cwd(): string;
  localTimeZone(): string | undefined;
  /** Whether the function is written in JavaScript. */
  isScripted(value: Function): boolean;
  /** The first value of `performance`. */
  ownPerformance(): Performance;
  promiseState(value: unknown): { state: string; value: unknown } | null;

  /** A path, null if there is none, or an error's code and message. */
  findModule(
    specifier: string,
    folder: string,
    loader: 'import' | 'require',
    isFromDialect: boolean,
  ): string | null | [string, string];
  decodeSource(bytes: Bytes): string;
  compileCommonJs(url: string, text: string): AnyFunction;
  compileModule(url: string, text: string): ModuleHandle;
  synthesizeModule(names: string[], getValues: () => unknown[]): ModuleHandle;
  evaluateModule(module: ModuleHandle): Promise<void>;
  namespaceOf(module: ModuleHandle): any;
  hasModuleSyntax(url: string, text: string): boolean;
  /** The names, and what is required and passed on whole. */
  commonJsExports(url: string, text: string): [string[], string[]];
  pathToUrl(path: string): string;
  urlToPath(url: string): string | null;

  openFlags(): [string, number][];
  callSystem(call: string, args: unknown[]): Outcome;
  startSystemCall(call: string, args: unknown[], callback: (outcome: Outcome) => void): void;

  /** Null unless it is an event target. */
  listenersOf(target: unknown, type: string): object[] | null;
  /** Has this listener for `abort` called even after `stopImmediatePropagation`. */
  resistStopping(signal: AbortSignal, listener: AnyFunction): void;
  receiveMessageOnPort(port: unknown): { message: unknown } | undefined;

  ipVersion(text: string): number;
  lookUp(host: string, callback: (outcome: Outcome<string[]>) => void): void;
  listenOn(ip: string, port: number, backlog: number): Outcome<SocketFacts>;
  connectTo(ip: string, port: number, callback: (outcome: Outcome<SocketFacts>) => void): void;
  watchSocket(
    id: number,
    name: string,
    callback: (event: 'connection' | 'data' | 'sent' | 'exit', outcome: Outcome) => void,
  ): void;
  setReading(id: number, isReading: boolean): void;
  referenceSocket(id: number, isReferenced: boolean): void;
  /** False if the rest must wait, until a `sent` event. */
  sendBytes(id: number, bytes: Uint8Array): Outcome<boolean>;
  shutDown(id: number): void;
  closeSocket(id: number): void;
  keepSocketAlive(id: number, isOn: boolean, seconds: number): void;
  /** What has happened on it, with no turn of the loop. */
  pollSocketNow(id: number): [string, Outcome][];
  /** Null until it has all come. The line is the minor version, then the method and target or the status and reason. */
  parseHttpHead(
    bytes: Uint8Array,
    isRequest: boolean,
  ): { fault?: string[]; length: number; line: any[]; headers: string[] } | null;
  httpDate(): string;

  /** Both count only until the pool's first use. */
  setThreadPoolSize(setting: string): void;
  startThreadPool(): void;
  /** A job with no work of its own. The name is what the views call it. */
  visitThreadPool(name: string, callback: () => void): void;
  hashNames(): string[];
  /** With a key, it is an HMAC. */
  createHasher(algorithm: string, key?: Uint8Array): object;
  copyHasher(hasher: object): object;
  feedHasher(hasher: object, bytes: Uint8Array): void;
  resultOfHasher(hasher: object): ArrayBuffer;
  /** With a callback, these three work on the pool. Otherwise they give their outcome at once. */
  pbkdf2(
    hash: string,
    password: Uint8Array,
    salt: Uint8Array,
    length: number,
    rounds: number,
    then?: AnyFunction,
  ): Outcome;
  scrypt(
    password: Uint8Array,
    salt: Uint8Array,
    length: number,
    N: number,
    r: number,
    p: number,
    then?: AnyFunction,
  ): Outcome;
  /** Gives the output, how much input is left, and any error's number and message. */
  stepCodec(
    codec: object,
    name: string,
    input: Uint8Array | undefined,
    flush: number,
    room: number,
    then?: AnyFunction,
  ): Outcome;
  /** The settings are the window bits, the level, the memory level and the strategy. */
  createCodec(isDeflating: boolean, ...settings: number[]): object;
  crc32(bytes: Uint8Array, start: number): number;

  /**
   * The environment is names and values in turn. A stream is `pipe`, `ignore` or a descriptor. It gives the process id,
   * and then the facts of a pipe or null for the three streams, for the channel and for the child's end.
   */
  spawnChild(
    words: string[],
    environment: string[],
    folder: string | undefined,
    streams: string[],
    hasChannel: boolean,
    isDetached: boolean,
  ): Outcome;
  sendSignal(pid: number, signal: number): Outcome;
  signalNumbers(): [string, number][];
  openChannelToParent(): Outcome<SocketFacts>;
  kindOfInput(): 'file' | 'pipe' | 'terminal';
  openInput(): Outcome<SocketFacts>;
  isNetworkForbidden(): boolean;
  /** These two hold the thread for at most this many milliseconds. */
  waitForChild(most: number): void;
  waitForThreads(most: number): void;

  /** It is 0 in the main thread. */
  threadId(): number;
  /** The worker gets the port. Returns its id. */
  startThread(port: MessagePort, name: string): number;
  terminateThread(id: number): void;
  takeExitCode(id: number): number;
  /** Undefined under Node 10. */
  originalAtomics(): Record<'load' | 'notify' | 'waitAsync', AnyFunction> | undefined;
  uniqueNumber(): number;
  /** Another object with the same memory. */
  shareAgain(memory: SharedArrayBuffer): SharedArrayBuffer;
  /** Returns a ticket. */
  addWaiter(place: string): number;
  isWaiting(ticket: number): boolean;
  removeWaiter(ticket: number): boolean;
  wakeWaiters(place: string, most: number): number;
}

interface NodeErrors {
  /** The types that a chunk may have, in words. */
  CHUNK: string;
  /** Throws if one of these, which are separated by spaces, is set. */
  refuseOptions(options: Loose | undefined, names: string, owner: string): void;
  coded(Kind: ErrorConstructor, code: string, message: string): Error;
  wrongType(name: string, type: string, value: unknown): Error;
  wrongValue(name: string, value: unknown, reason?: string): Error;
  outOfRange(name: string, range: string, value: unknown): Error;
  aborted(signal?: AbortSignal): Error;
  unsupported(what: string): Error;
  ofFile(failure: Failure, syscall: string, ...paths: string[]): Error;
  requireType(name: string, type: string, value: unknown): void;
  requireFunction(name: string, value: unknown): void;
  requireInteger(name: string, value: any, least: number, most?: number): number;
  requireChunk(chunk: unknown): void;
  requireSignal(name: string, signal: unknown): void;
}

interface NodeInternal {
  Buffer: any;
  process: any;
  formatForNode(...args: unknown[]): string;
  inspectForNode(value: unknown, options?: object): string;
  /** Returns a function that takes the listener off. */
  listenForAbort(signal: AbortSignal, listener: AnyFunction, options?: { once: boolean }): () => void;
  formatWithOptions(options: object | undefined, ...args: unknown[]): string;
  isDeepEqual(a: unknown, b: unknown, isStrict: boolean): boolean;
  loadBuiltIn(name: string): any;
  makeOtherModule(name: string): Loose;
  /** By module, with spaces between them. */
  lackingFunctions: Record<string, string>;
  /** Gives the holder members that are made at their first use. */
  lazily<T extends object>(holder: T, makers: Record<string, () => unknown>): T & Loose;
  runWorkerScript(path: string | undefined, code?: string): void;
  createStdin(): Loose;
  serveHttpConnection(server: Loose, socket: Loose): void;
  nodeClasses: {
    Stream: LooseClass;
    /** The class has the members, and `setUp` takes the place of its constructor. */
    callable(Kind: Function, setUp: (instance: Loose, ...args: any[]) => unknown): LooseClass;
  };
  nodeDuplexes: Record<'Duplex' | 'PassThrough' | 'Transform', LooseClass>;
  streamLifetime: Record<string, AnyFunction> & { Side: LooseClass };
  /** The static functions of `Buffer`, which a script may replace on the class. */
  nodeBuffers: Record<'alloc' | 'concat' | 'from' | 'viewing', AnyFunction>;
  nodeEncodings: {
    has(name: unknown): boolean;
    get(name?: string): NodeEncoding;
    /** The usual one of its names. */
    nameOf(name: string): string;
    /** It is given null at the end. */
    createDecoder(name: string): (chunk: Uint8Array | null) => string;
  };
  nodeErrors: NodeErrors;
  nodeFs: Record<string, any>;
  nodeFsArguments: Record<string, AnyFunction> & { constants: Record<string, number> };
  nodeFsEntries: { Dirent: any; Stats: any; statsOf(facts: any): any };
  nodeFsFunctions: Record<string, (form: FileForm, ...args: any[]) => SystemCalls>;
  nodeHandles: Record<string, any> & {
    Handle: LooseClass;
    lookUp(host: string, then: (error: Error | null, ip?: string) => void, family?: number): void;
  };
  nodePath: Record<string, AnyFunction>;
  nodeTimers: Record<string, any>;
  nodeResolver: {
    builtInName(specifier: string): string | undefined;
    fileURLToPath(url: unknown): string;
    findScript(path: string): string | null;
    resolveRequire(specifier: string, ...starts: string[]): string;
    formatOf(path: string, text: string): 'module' | 'commonjs' | 'json';
    readText(path: string): string;
  };
  resolveImport(specifier: string, referrer: string | null): string;
}

type NodeClassName =
  | 'HttpAgent'
  | 'HttpClientRequest'
  | 'HttpIncomingMessage'
  | 'HttpOutgoingMessage'
  | 'HttpParser'
  | 'HttpServer'
  | 'HttpServerResponse'
  | 'NodeAssertionError'
  | 'NodeReadable'
  | 'NodeSocket'
  | 'NodeStringDecoder'
  | 'NodeWorker'
  | 'NodeWritable'
  | 'StreamReader'
  | 'StreamWriter'
  | 'nodeEvents';

/** The exports that are a module, or a file's functions together. */
type NodeObjectName =
  | 'basicTypes'
  | 'httpProtocol'
  | 'laterUtil'
  | 'moduleTools'
  | 'nodeAssert'
  | 'nodeAsyncHooks'
  | 'nodeChannels'
  | 'nodeChildPlans'
  | 'nodeChildProcess'
  | 'nodeCrypto'
  | 'nodeDiagnostics'
  | 'nodeDns'
  | 'nodeExceptionAssertions'
  | 'nodeExec'
  | 'nodeFsStreams'
  | 'nodeHttp'
  | 'nodeLegacyUrl'
  | 'nodeModules'
  | 'nodeNet'
  | 'nodeOs'
  | 'nodeParseArgs'
  | 'nodePerfHooks'
  | 'nodeQueryString'
  | 'nodeReadline'
  | 'nodeStream'
  | 'nodeSyncChildren'
  | 'nodeTextTools'
  | 'nodeThread'
  | 'nodeTypes'
  | 'nodeUtil'
  | 'nodeZlib'
  | 'streamAdapters'
  | 'streamComposing'
  | 'streamConsumers'
  | 'streamEnds'
  | 'streamIteration'
  | 'streamOperators'
  | 'streamPipeline'
  | 'streamPiping'
  | 'threadTransit';

type NodeApi = Omit<Api, keyof NodeInternal> &
  NodeHost &
  NodeInternal &
  Record<NodeClassName, LooseClass> &
  Record<NodeObjectName, Loose>;
