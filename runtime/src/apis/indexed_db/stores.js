// https://w3c.github.io/IndexedDB/#object-store-interface
// https://w3c.github.io/IndexedDB/#index-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const { canInject, dataError, extract, isValidPath, toKey, toSpan, toStrings } = api.databaseKeys;
  const { invalidState, namesOf } = api.databaseTransactions;
  const layout = api.databaseLayout;
  const { decodeKey } = api;

  /** @param {unknown} given @returns {IDBCursorDirection} */
  const toDirection = (given) =>
    api.enumeration(given, 'IDBCursorDirection', ['next', 'nextunique', 'prev', 'prevunique']);
  /** Zero means no limit. @param {unknown} given */
  const toCount = (given) => (given !== undefined && api.enforceRange(given, 2 ** 32 - 1)) || Infinity;

  class IDBRecord {
    /** @param {Entry} entry @param {unknown} value */
    constructor({ key, primaryKey }, value) {
      this.key = decodeKey(key);
      this.primaryKey = decodeKey(primaryKey);
      this.value = value;
    }
  }
  api.define(IDBRecord, { readonly: ['key', 'primaryKey', 'value'] });

  /** What a store and an index can both do. @implements {SourceHandle} */
  class Source {
    /** @param {StoreSchema | IndexSchema} schema @param {StoreSchema} store @param {Transaction} transaction */
    constructor(schema, store, transaction) {
      this.schema = schema;
      this.store = store;
      this.transaction = transaction;
      this.keyPath = Array.isArray(schema.keyPath) ? [...schema.keyPath] : schema.keyPath;
      this.ownName = schema.name;
    }

    get name() {
      return this.ownName;
    }

    set name(name) {
      name = `${name}`;
      const { schema, store, transaction } = this;
      this._requireUpgrade();
      if (schema.name === name) return;
      const siblings = schema === store ? transaction.scope : store.indexes;
      if (siblings.some((it) => it.name === name)) {
        throw new api.DOMException(`An ${this.#noun} with the specified name already exists.`, 'ConstraintError');
      }
      const old = schema.name;
      schema.name = this.ownName = name;
      transaction.undoing.push(() => {
        schema.name = old;
        // What the aborted upgrade itself made keeps its last name.
        if (!transaction.db.created.has(schema)) this.ownName = old;
      });
    }

    get #noun() {
      return this.schema === this.store ? 'object store' : 'index';
    }

    _requireExisting() {
      const { schema, store, transaction } = this;
      const exists =
        transaction.scope.includes(store) && (schema === store || store.indexes.some((it) => it === schema));
      if (!exists) throw invalidState(`The ${this.#noun} has been deleted.`);
    }

    _requireUsable() {
      this._requireExisting();
      this.transaction._requireActive();
    }

    _requireUsableCursor() {
      this.transaction._requireActive();
      this._requireExisting();
    }

    _requireUpgrade() {
      if (this.transaction.mode !== 'versionchange') {
        throw invalidState('The database is not running a version change transaction.');
      }
      this._requireUsable();
    }

    /** @param {unknown} query */
    get(query) {
      return this.#getOne('get', query, (entry) => layout.valueOf(this.store, entry));
    }

    /** @param {unknown} query */
    getKey(query) {
      return this.#getOne('getKey', query, (entry) => decodeKey(entry.primaryKey));
    }

    /** @param {unknown} query @param {number} count */
    getAll(query = undefined, count = undefined) {
      return this.#getMany('getAll', query, count, (entry) => layout.valueOf(this.store, entry));
    }

    /** @param {unknown} query @param {number} count */
    getAllKeys(query = undefined, count = undefined) {
      return this.#getMany('getAllKeys', query, count, (entry) => decodeKey(entry.primaryKey));
    }

    /** @param {unknown} options */
    getAllRecords(options = undefined) {
      const read = (/** @type {Entry} */ entry) => api.wrap(new IDBRecord(entry, layout.valueOf(this.store, entry)));
      return this.#getMany('getAllRecords', api.dictionary(options), undefined, read);
    }

    /** @param {unknown} query */
    count(query = undefined) {
      this._requireUsable();
      const span = toSpan(query);
      return this.transaction._request(this, 'count', () => layout.count(this.schema, span));
    }

    /** @param {unknown} query @param {string} direction */
    openCursor(query = undefined, direction = undefined) {
      return this.#openCursor(query, toDirection(direction), true);
    }

    /** @param {unknown} query @param {string} direction */
    openKeyCursor(query = undefined, direction = undefined) {
      return this.#openCursor(query, toDirection(direction), false);
    }

    /** @param {unknown} query @param {IDBCursorDirection} direction @param {boolean} hasValues */
    #openCursor(query, direction, hasValues) {
      this._requireUsable();
      return api.openCursorOn(this, toSpan(query), direction, hasValues);
    }

    /** @param {string} method @param {unknown} query @param {(entry: Entry) => unknown} read */
    #getOne(method, query, read) {
      this._requireUsable();
      const span = toSpan(query, true);
      return this.transaction._request(this, method, () => {
        const entry = layout.first(this.schema, span);
        return entry && read(entry);
      });
    }

    /**
     * https://w3c.github.io/IndexedDB/#create-a-request-to-retrieve-multiple-items
     * @param {string} method @param {any} given @param {unknown} count @param {(entry: Entry) => unknown} read
     */
    #getMany(method, given, count, read) {
      const areOptions = api.kindOf(given) === 'Object' && !Array.isArray(given);
      const [most, direction] = [
        toCount(areOptions ? given.count : count),
        toDirection(areOptions ? given.direction : undefined),
      ];
      this._requireUsable();
      const span = toSpan(areOptions ? given.query : given);
      return this.transaction._request(this, method, () => layout.list(this.schema, span, direction, most).map(read));
    }
  }

  class IDBIndex extends Source {
    /** @param {IndexSchema} index @param {IDBObjectStore} objectStore */
    constructor(index, objectStore) {
      super(index, objectStore.store, objectStore.transaction);
      this.objectStore = objectStore;
      this.multiEntry = index.multiEntry;
      this.unique = index.unique;
    }
  }
  api.define(IDBIndex, { readonly: ['objectStore', 'keyPath', 'multiEntry', 'unique'] });

  class IDBObjectStore extends Source {
    /** @type {Map<IndexSchema, IDBIndex>} */
    #indexes = new Map();

    get indexNames() {
      return namesOf(this.transaction.scope.includes(this.store) ? this.store.indexes : []);
    }

    get autoIncrement() {
      return this.store.autoIncrement;
    }

    /** @param {unknown} value @param {unknown} key */
    put(value, key = undefined) {
      return this.#addOrPut('put', value, key);
    }

    /** @param {unknown} value @param {unknown} key */
    add(value, key = undefined) {
      return this.#addOrPut('add', value, key);
    }

    /** @param {unknown} query */
    delete(query) {
      const { store, transaction } = this.#writable();
      const span = toSpan(query, true);
      return transaction._request(this, 'delete', () => layout.erase(transaction.lock, store, span));
    }

    clear() {
      const { store, transaction } = this.#writable();
      return transaction._request(this, 'clear', () => layout.clear(transaction.lock, store));
    }

    /** @param {string} name */
    index(name) {
      name = `${name}`;
      this._requireExisting();
      if (this.transaction.state === 'finished') throw invalidState('The transaction has finished.');
      const index = this.#indexNamed(name);
      if (!this.#indexes.has(index)) this.#indexes.set(index, new IDBIndex(index, this));
      return this.#indexes.get(index);
    }

    /** @param {string} name @param {unknown} path @param {unknown} options */
    createIndex(name, path, options = undefined) {
      name = `${name}`;
      const [keyPath, given] = [toStrings(path), api.dictionary(options)];
      const [multiEntry, unique] = [Boolean(given.multiEntry), Boolean(given.unique)];
      const { store, transaction } = this;
      this._requireUpgrade();
      if (store.indexes.some((it) => it.name === name)) {
        throw new api.DOMException('An index with the specified name already exists.', 'ConstraintError');
      }
      if (!isValidPath(keyPath))
        throw new api.DOMException('The keyPath argument contains an invalid key path.', 'SyntaxError');
      if (multiEntry && Array.isArray(keyPath)) {
        throw new api.DOMException(
          'The keyPath argument was an array and the multiEntry option is true.',
          'InvalidAccessError',
        );
      }
      const index = { name, keyPath, multiEntry, unique, table: layout.newTable(transaction.db.schema) };
      transaction.db._add(store.indexes, index);
      transaction._attempt(() => layout.fillIndex(transaction.lock, store, index));
      return this.index(name);
    }

    /** @param {string} name */
    deleteIndex(name) {
      name = `${name}`;
      this._requireUpgrade();
      this.transaction.db._drop(this.store.indexes, this.#indexNamed(name));
    }

    /** @param {string} name */
    #indexNamed(name) {
      const index = this.store.indexes.find((it) => it.name === name);
      if (!index) throw new api.DOMException('The specified index was not found.', 'NotFoundError');
      return index;
    }

    #writable() {
      this._requireExisting();
      this.transaction._requireWritable();
      return this;
    }

    /**
     * https://w3c.github.io/IndexedDB/#add-or-put
     * @param {string} method @param {unknown} value @param {unknown} givenKey
     */
    #addOrPut(method, value, givenKey) {
      const { store, transaction } = this.#writable();
      const isInline = store.keyPath !== null;
      if (isInline && givenKey !== undefined) {
        throw dataError('The object store uses in-line keys and the key parameter was provided.');
      }
      if (!isInline && !store.autoIncrement && givenKey === undefined) {
        throw dataError(
          'The object store uses out-of-line keys and has no key generator and the key parameter was not provided.',
        );
      }
      const outOfLine = givenKey === undefined ? undefined : toKey(givenKey);
      const clone = transaction._clone(value);
      transaction._requireActive();
      const key = isInline ? keyWithin(clone, store) : outOfLine;
      return transaction._request(this, method, () =>
        layout.put(transaction.lock, store, clone, key, method === 'put'),
      );
    }
  }
  api.define(IDBObjectStore, { readonly: ['keyPath', 'transaction'] });

  /** Undefined if the store is to generate one. @param {unknown} value @param {StoreSchema} store */
  function keyWithin(value, { keyPath, autoIncrement }) {
    const key = extract(value, keyPath);
    if (key === null)
      throw dataError("Evaluating the object store's key path yielded a value that is not a valid key.");
    if (key !== undefined) return key;
    if (!autoIncrement) throw dataError("Evaluating the object store's key path did not yield a value.");
    if (!canInject(value, `${keyPath}`)) throw dataError('A generated key could not be inserted into the value.');
    return undefined;
  }

  /** @type {Api['createStoreHandle']} */
  const createStoreHandle = (store, transaction) => new IDBObjectStore(store, store, transaction);

  return { IDBIndex, IDBObjectStore, IDBRecord, createStoreHandle };
};
