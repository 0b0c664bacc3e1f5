/** What `lazy.rs` gives each of its scripts. */
interface Helper {
  call(self: unknown, callee: Function, ...args: unknown[]): any;
  goesOnAfterRejection(): boolean;
  isLikeNode(): boolean;
  /** The next promise job to be queued runs as a part of the present one. */
  hurry<T>(value?: T): T;
}
