// What the host adds for Node, and what these files export for one another. The Rust side is `src/node`.

/** A system call's error, under libuv's name. */
type Failure = { code: string; description: string; errno?: number; syscall?: string; path?: string };
type Outcome<T = any> = { value?: T; failure?: Failure };
/** A socket's id, then the address and port of its own end and of its peer's. */
type SocketFacts = [number, string, number, string?, number?];
type AnyFunction = (...args: any[]) => any;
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
  startTimer(callback: AnyFunction, delay: number, repeats: boolean, since?: number): number;
  queueInPhase(phase: 'pending' | 'poll' | 'check' | 'close', name: string, callback: AnyFunction): number;
  setReferenced(id: number, isReferenced: boolean): void;
  cancelCallback(id: number): void;
  nextTick(callback: AnyFunction, ...args: unknown[]): void;
  drainMicrotasks(): void;
  writeToStream(descriptor: number, data: string | ArrayBufferView): void;
  tellOnce(notice: string): void;
  halt(code: number): never;
  raiseRejection(reason: unknown): void;
  processFacts(): { argv: string[]; env: [string, string][]; pid: number; platform: string };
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
  lookUp(host: string, family: number, callback: (outcome: Outcome<string>) => void): void;
  listenOn(ip: string, port: number, backlog: number): Outcome<SocketFacts>;
  connectTo(ip: string, port: number, callback: (outcome: Outcome<SocketFacts>) => void): void;
  watchSocket(
    id: number,
    name: string,
    callback: (event: 'connection' | 'data' | 'sent', outcome: Outcome) => void,
  ): void;
  setReading(id: number, isReading: boolean): void;
  referenceSocket(id: number, isReferenced: boolean): void;
  /** False if the rest must wait, until a `sent` event. */
  sendBytes(id: number, bytes: Uint8Array): Outcome<boolean>;
  shutDown(id: number): void;
  closeSocket(id: number): void;
}

interface Emitter {
  on(type: string | symbol, listener: AnyFunction): this;
  once(type: string | symbol, listener: AnyFunction): this;
  prependOnceListener(type: string | symbol, listener: AnyFunction): this;
  off(type: string | symbol, listener: AnyFunction): this;
  removeAllListeners(...type: (string | symbol)[]): this;
  emit(type: string | symbol, ...args: unknown[]): boolean;
  listenerCount(type: string | symbol): number;
}

interface NodeErrors {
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
  NodeSocket: any;
  SocketReader: any;
  SocketWriter: any;
  /** The static functions of `Buffer`, which a script may replace on the class. */
  nodeBuffers: Record<'alloc' | 'concat' | 'from', AnyFunction>;
  nodeEncodings: {
    has(name: unknown): boolean;
    get(name?: string): NodeEncoding;
    /** It is given null at the end. */
    createDecoder(name: string): (chunk: Uint8Array | null) => string;
  };
  nodeErrors: NodeErrors;
  nodeEvents: (new () => Emitter) & Record<string, any>;
  nodeFs: Record<string, any>;
  nodeFsArguments: Record<string, AnyFunction> & { constants: Record<string, number> };
  nodeFsEntries: { Dirent: any; Stats: any; statsOf(facts: any): any };
  nodeFsFunctions: Record<string, (form: FileForm, ...args: any[]) => SystemCalls>;
  nodeNet: object;
  nodeHandles: Record<string, any> & {
    Handle: new () => Emitter & Record<symbol, any>;
    lookUp(host: string, then: (error: Error | null, ip?: string) => void, family?: number): void;
  };
  nodePath: Record<string, AnyFunction>;
  nodeTimers: Record<string, any>;
  nodeUtil: object;
  nodeResolver: {
    builtInName(specifier: string): string | undefined;
    fileURLToPath(url: unknown): string;
    resolveRequire(specifier: string, ...starts: string[]): string;
    formatOf(path: string, text: string): 'module' | 'commonjs' | 'json';
    readText(path: string): string;
  };
  resolveImport(specifier: string, referrer: string | null): string;
}

type NodeApi = Omit<Api, keyof NodeInternal> & NodeHost & NodeInternal;
