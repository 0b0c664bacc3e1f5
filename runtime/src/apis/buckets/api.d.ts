interface Host {
  /** False if the origin is opaque, or the window has closed. */
  hasBucket(): boolean;
  /**
   * The steps run in an answer of that source and name, each time that there is news of the lock: `granted`,
   * `stolen`, or what `tellHolders` was given. None comes once it has been released.
   */
  requestLock(
    source: TaskSource,
    name: string,
    wanted: { names: string[]; isExclusive: boolean; steals?: boolean },
    steps: (news: string) => Steps,
  ): number;
  /** It also undoes what was written under the lock and not committed. */
  releaseLock(lock: number): void;
  isLockAvailable(name: string, isExclusive: boolean): boolean;
  tellHolders(name: string, news: string): void;
  /** For each lock whose first name begins so: the rest of that, whether it is exclusive and held, and its client. */
  listLocks(prefix: string): [string, boolean, boolean, number][];

  /** A copy of the value. */
  readRecord(key: string): any;
  writeRecord(lock: number, key: string, value: unknown): void;
  /** These three take the keys from `start` up to, but not including, `end`. */
  eraseRecords(lock: number, start: string, end: string): void;
  countRecords(start: string, end: string): number;
  firstRecord(start: string, end: string, isFromTheEnd?: boolean): string | null;
  commitRecords(lock: number): void;
}
