/** What `lazy.rs` gives each of its scripts. A page cannot replace these. */
interface Intrinsics {
  call(self: unknown, callee: Function, ...args: unknown[]): any;
  goesOnAfterRejection(): boolean;
  /** The next promise job to be queued runs as a part of the present one. */
  hurry<T>(value?: T): T;
  Array: ArrayConstructor;
  Error: ErrorConstructor;
  Object: ObjectConstructor;
  Proxy: ProxyConstructor;
  ReferenceError: ReferenceErrorConstructor;
  Reflect: typeof Reflect;
  Symbol: SymbolConstructor;
  SyntaxError: SyntaxErrorConstructor;
  TypeError: TypeErrorConstructor;
  Uint8Array: Uint8ArrayConstructor;
}
