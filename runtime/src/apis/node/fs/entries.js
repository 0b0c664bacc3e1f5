// What `stat` and `readdir` tell of a file.

() => {
  'use strict';
  const COUNTS = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'];
  const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];

  class Entry {
    #kind;

    /** @param {string} kind */
    constructor(kind) {
      this.#kind = kind;
    }
    isFile() {
      return this.#kind === 'file';
    }
    isDirectory() {
      return this.#kind === 'directory';
    }
    isSymbolicLink() {
      return this.#kind === 'link';
    }
    isBlockDevice() {
      return this.#kind === 'block';
    }
    isCharacterDevice() {
      return this.#kind === 'character';
    }
    isFIFO() {
      return this.#kind === 'fifo';
    }
    isSocket() {
      return this.#kind === 'socket';
    }
  }

  class Dirent extends Entry {
    /** @param {FilePath} name @param {string} kind @param {FilePath} parentPath */
    constructor(name, kind, parentPath) {
      super(kind);
      Object.assign(this, { name, parentPath, path: parentPath });
    }
  }

  class Stats extends Entry {}
  class BigIntStats extends Entry {}

  /** From the host's list, in which exact numbers are strings. @param {[string, ...any[]]} facts */
  function statsOf([kind, ...numbers]) {
    const isExact = typeof numbers[0] === 'string';
    const values = isExact ? numbers.map(BigInt) : numbers;
    const times = values.slice(COUNTS.length);
    const milliseconds = isExact ? times.map((nanoseconds) => nanoseconds / 1_000_000n) : times;
    return Object.assign(
      isExact ? new BigIntStats(kind) : new Stats(kind),
      Object.fromEntries([
        ...COUNTS.map((name, index) => [name, values[index]]),
        ...TIMES.map((name, index) => [`${name}Ms`, milliseconds[index]]),
        ...(isExact ? TIMES.map((name, index) => [`${name}Ns`, times[index]]) : []),
        ...TIMES.map((name, index) => [name, new Date(Math.round(Number(milliseconds[index])))]),
      ]),
    );
  }

  return { nodeFsEntries: { Dirent, Stats, statsOf } };
};
