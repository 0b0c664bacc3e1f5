// What the host gives `fetch` and `XMLHttpRequest`. The Rust side is `network.rs`.

interface HostRequest {
  url: string;
  method: string;
  headers: string[][];
  body?: Bytes;
  /** From `resolveBlob`. */
  blobEntry?: object;
  cache?: string;
  credentials: string;
  /** As resource timing names it. */
  initiator?: string;
  integrity?: string;
  keepalive?: boolean;
  mode?: string;
  redirect?: string;
  /** A URL, `about:client`, or empty for none. */
  referrer: string;
  referrerPolicy?: string;
}

interface HostResponse {
  url: string;
  redirected: boolean;
  status: number;
  statusText: string;
  type: string;
  headers: string[][];
  /** As much as came with the head. For `fetchNow`, that is all of it. */
  body: Bytes;
  /** What the server says that the body will come to, or 0. */
  length: number;
  /** The places in `body` at which the server paused. */
  pauses: number[];
  /** What follows `body`: nothing, a string that says why it was lost, or a download. */
  rest: Download | string | null;
  /** It takes the place of the last four if the server is a Node script's own. */
  supplier?: Supplier;
}

/** The part of a body that is still on its way. */
type Download = object;

interface Piece {
  bytes: Bytes;
  isLast: boolean;
}

/** A string is why it failed, and null is a response that script may not see. */
type Fetched = HostResponse | string | null;

type HeadersGuard = 'none' | 'immutable' | 'request' | 'request-no-cors' | 'response';

interface HeadersState extends Pick<Headers, 'append' | 'get' | 'has' | 'set'> {
  guard: HeadersGuard;
  _pairs(isSorted?: boolean): string[][];
}

interface Host {
  resolveURL(address: unknown, base?: string): string | null;
  /** Without any user and password. */
  printableURL(address: unknown): string;
  /** What a `blob:` URL stands for now, if anything. */
  resolveBlob(url: string): object | undefined;
  /** Takes the name in lower case. */
  maySendHeader(name: string, value: string, isNoCors: boolean): boolean;
  startFetch(request: HostRequest, steps: (response: Fetched) => Steps): number;
  /** Only under Node: whether the script itself listens there. */
  isOwnServer(url: string): boolean;
  /** Also ends a wait for a piece. */
  abandonFetch(id: number): void;
  /** The steps get null if the download has failed. */
  awaitPiece(download: Download, steps: (piece: Piece | null) => Steps): number;
  /** Tells the user why a resource was of no use. */
  noteFailure(url: string, cause: string): void;
  /** Closes the connection. */
  closeDownload(download: Download): void;
  /** Throws a TimeoutError after this many milliseconds, unless that is 0. */
  fetchNow(request: HostRequest, timeout: number): Fetched;
}

/** Gives the pieces of a body one at a time, each in a task. */
interface Supplier {
  /** The steps get null if the body has failed. */
  ask(steps: (piece: Piece | null) => Steps): void;
  /** The steps that are waiting will not be called. */
  stop(): void;
}

/** The bytes of a body that does not come from a stream of the page's. */
interface Feed {
  /** Those that have come, and have not been taken. Other feeds may hold them too. */
  chunks: Bytes[];
  /** Whether no more will come. */
  hasEnded: boolean;
  failure: { error: unknown } | null;
  /** Says when it has more, has ended or has failed. */
  onChange: () => void;
  /** Whether that was all that `onChange` did at the end of the body. */
  hasOnlyQueuedTask: boolean;
  ask(): void;
  cancel(): void;
  fail(error: unknown): void;
  clone(): Feed;
}

/** https://fetch.spec.whatwg.org/#concept-body */
interface Content {
  /** All of it, if that was known from the start. */
  readonly bytes: Bytes | undefined;
  readonly isFromStream: boolean;
  readonly isUnusable: boolean;
  readonly isUsed: boolean;
  readonly stream: ReadableState;
  readAll(succeed: (bytes: Bytes) => void, fail: (error: unknown) => void): void;
  /** Leaves this one used, and returns one that has what it had. */
  move(): Content;
  /** Leaves this one used, and returns two that have what it had. */
  tee(): Content[];
}

interface BodyState {
  content: Content | null;
  headers: HeadersState;
  text(): Promise<string>;
  json(): Promise<unknown>;
  bytes(): Promise<Bytes>;
  arrayBuffer(): Promise<ArrayBuffer>;
  blob(): Promise<Blob>;
  formData(): Promise<FormData>;
  /** Gives this body a new content, and returns its twin. */
  _cloneContent(): Content | null;
}

interface Internal {
  /** Only under Node. Returns a function that gives it up. */
  fetchFromOwnServer(request: HostRequest, steps: (response: Fetched | Error) => void): () => void;
  bodies: {
    Body: new () => BodyState;
    /** The headers get its type, if they have none. */
    contentOf(body: unknown, headers: HeadersState, name: string): Content | null;
    contentOfResponse(response: HostResponse, signal: AbortSignal | undefined): Content;
  };
  feeds: {
    join(chunks: Bytes[]): Bytes;
    supplierOf(response: HostResponse): Supplier;
    feedAtHand(bytes: Bytes): Feed;
    feedOfBlob(bytes: Bytes): Feed;
    feedFrom(supplier: Supplier): Feed;
  };
  streamOfFeed(feed: Feed, isStarted: boolean, onEnd?: () => void): ReadableState;
  /** Reads all of a stream, which must give bytes. */
  readStream(stream: ReadableState, succeed: (chunks: Bytes[]) => void, fail: (error: unknown) => void): void;
  guardHeaders(init: unknown, guard: HeadersGuard): HeadersState;
}
