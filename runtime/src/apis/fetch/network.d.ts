// What the host gives `fetch` and `XMLHttpRequest`. The Rust side is `network.rs`.

interface HostRequest {
  url: string;
  method: string;
  headers: string[][];
  body?: Bytes;
  cache?: string;
  credentials: string;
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
  body: Bytes;
}

/** A string is why it failed, and null is a response that script may not see. */
type Fetched = HostResponse | string | null;

type HeadersGuard = 'none' | 'immutable' | 'request' | 'request-no-cors' | 'response';

interface HeadersState extends Pick<Headers, 'append' | 'get' | 'has' | 'set'> {
  guard: HeadersGuard;
  _pairs(): string[][];
}

interface Host {
  resolveURL(address: unknown): string | null;
  /** Without any user and password. */
  printableURL(address: unknown): string;
  /** Takes the name in lower case. */
  maySendHeader(name: string, value: string, isNoCors: boolean): boolean;
  startFetch(request: HostRequest, steps: (response: Fetched) => Steps): number;
  abandonFetch(id: number): void;
  /** Throws a TimeoutError after this many milliseconds, unless that is 0. */
  fetchNow(request: HostRequest, timeout: number): Fetched;
}

interface Internal {
  guardHeaders(init: unknown, guard: HeadersGuard): HeadersState;
}
