type KeyPath = string | string[];

/** The keys from `start` up to, but not including, `end`. */
interface Span {
  start: string;
  end: string;
}

/** What a store or an index has at one place. An index's position is its key and then the primary key. */
interface Entry {
  position: string;
  key: string;
  primaryKey: string;
}

interface Table {
  name: string;
  keyPath: KeyPath | null;
  /** What the keys of its records begin with. It also names a store's lock. */
  table: string;
}
interface IndexSchema extends Table {
  multiEntry: boolean;
  unique: boolean;
}
interface StoreSchema extends Table {
  autoIncrement: boolean;
  indexes: IndexSchema[];
}
interface Schema {
  name: string;
  version: number;
  /** How many stores and indexes it has ever had. */
  tables: number;
  stores: StoreSchema[];
}
type Listed = IndexSchema | Pick<StoreSchema, 'table' | 'indexes'>;

interface DatabaseRequest {
  readyState: string;
  transaction: Transaction | null;
  _finish(value: unknown, failure?: DOMException): Event;
}

interface TransactionOptions {
  mode: IDBTransactionMode;
  durability: string;
  /** Called after its last event. */
  onEnd?: (isCommitted: boolean) => void;
}

interface Transaction {
  state: 'active' | 'inactive' | 'committing' | 'finished';
  mode: IDBTransactionMode;
  db: Connection;
  scope: StoreSchema[];
  lock: number;
  undoing: (() => void)[];
  objectStore(name: string): SourceHandle;
  _requireActive(): void;
  _requireWritable(): void;
  _clone(value: unknown): unknown;
  /** If the operation returns a function, that gives the result just before the event. */
  _request(source: object, method: string, operation: () => unknown, request?: DatabaseRequest): DatabaseRequest;
  _attempt(operation: () => void): void;
  _dispatch(request: DatabaseRequest, event: Event, failure?: DOMException): Generator<Step, void>;
  _deactivate(): void;
}

interface SourceHandle {
  schema: StoreSchema | IndexSchema;
  store: StoreSchema;
  transaction: Transaction;
  _requireUsableCursor(): void;
}
type StoreHandle = SourceHandle;

interface Connection {
  schema: Schema;
  isClosing: boolean;
  created: Set<object>;
  close(): void;
  _add<T extends Table>(list: T[], made: T): void;
  _drop<T extends Table>(list: T[], dropped: T): void;
  _beginUpgrade(version: number, onEnd: TransactionOptions['onEnd']): Transaction;
  _forget(transaction: Transaction): void;
}

interface Host {
  /** Null if the value is no key. */
  encodeKey(value: unknown): string | null;
  decodeKey(key: string): unknown;
  /** Of the first in a run of keys. */
  lengthOfKey(keys: string): number;
}

interface Internal {
  databaseKeys: {
    PAST: string;
    canInject(value: unknown, path: string): boolean;
    dataError(message: string): DOMException;
    extract(value: unknown, path: KeyPath): string | null | undefined;
    indexKeys(value: unknown, index: IndexSchema): string[];
    inject(value: unknown, path: string, key: number): void;
    isValidPath(path: KeyPath): boolean;
    toKey(value: unknown): string;
    toSpan(query: unknown, isRequired?: boolean): Span;
    toStrings(given: unknown): KeyPath;
  };
  databaseLayout: {
    first(source: Listed, span: Span, isBackward?: boolean): Entry | undefined;
    /** The first in that direction. */
    step(source: Listed, span: Span, direction: IDBCursorDirection): Entry | undefined;
    /** What is left of the span once a cursor has been at the entry. */
    beyond(span: Span, entry: Entry, direction: IDBCursorDirection): Span;
    list(source: Listed, span: Span, direction?: IDBCursorDirection, most?: number): Entry[];
    count(source: Table, span: Span): number;
    valueOf(store: StoreSchema, entry: Entry): unknown;
    /** Returns the key, as a value. */
    put(lock: number, store: StoreSchema, value: unknown, key: string | undefined, mayOverwrite: boolean): unknown;
    erase(lock: number, store: StoreSchema, span: Span): void;
    clear(lock: number, store: StoreSchema): void;
    fillIndex(lock: number, store: StoreSchema, index: IndexSchema): void;
    newTable(schema: Schema): string;
    dropTable(lock: number, dropped: Table): void;
    readSchema(name: string): Schema;
    writeSchema(lock: number, schema: Schema): void;
    dropDatabase(lock: number, name: string): void;
    allSchemas(): Schema[];
  };
  databaseTransactions: {
    invalidState(message: string): DOMException;
    namesOf(things: { name: string }[]): object;
    newOpenRequest(): DatabaseRequest;
    newTransaction(db: Connection, scope: StoreSchema[], options: TransactionOptions): Transaction;
  };
  openCursorOn(source: SourceHandle, span: Span, direction: IDBCursorDirection, hasValues: boolean): DatabaseRequest;
  createStoreHandle(store: StoreSchema, transaction: Transaction): StoreHandle;
  createConnection(schema: Schema): Connection;
}
