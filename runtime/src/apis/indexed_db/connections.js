// https://w3c.github.io/IndexedDB/#database-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const { isValidPath, toStrings } = api.databaseKeys;
  const { invalidState, namesOf, newTransaction } = api.databaseTransactions;
  const layout = api.databaseLayout;
  const NOT_UPGRADING = 'The database is not running a version change transaction.';

  /**
   * A connection shares two locks, which an upgrade or a deletion must get from all. It gives up the first once it
   * has heard `versionchange`, and asks for it again unless it is closing. It gives up the second once it has closed.
   * @implements {Connection}
   */
  class IDBDatabase {
    isClosing = false;
    /** The stores and indexes that its upgrade has made. @type {Set<object>} */
    created = new Set();
    /** @type {Transaction} */
    #upgrade = null;
    /** Those that have not ended. @type {Set<Transaction>} */
    #transactions = new Set();
    #locks;

    /** @param {Schema} schema */
    constructor(schema) {
      this.schema = schema;
      const open = { names: [`open ${schema.name}`], isExclusive: false };
      this.#locks = {
        unwarned: this.#listen(),
        open: api.requestLock('database access', 'connection to a database', open, () => api.noteInertTask()),
      };
    }

    get name() {
      return this.schema.name;
    }

    get version() {
      return this.schema.version;
    }

    get objectStoreNames() {
      return namesOf(this.schema.stores);
    }

    /** @param {unknown} storeNames @param {string} givenMode @param {unknown} options */
    transaction(storeNames, givenMode = undefined, options = undefined) {
      const names = new Set([toStrings(storeNames)].flat());
      const mode = api.enumeration(givenMode, 'IDBTransactionMode', ['readonly', 'readwrite', 'versionchange']);
      const given = api.dictionary(options).durability;
      const durability = api.enumeration(given, 'IDBTransactionDurability', ['default', 'strict', 'relaxed']);
      if (this.#upgrade) throw invalidState('A version change transaction is running.');
      if (this.isClosing) throw invalidState('The database connection is closing.');
      const scope = this.schema.stores.filter((store) => names.has(store.name));
      if (scope.length < names.size) {
        throw new api.DOMException('One of the specified object stores was not found.', 'NotFoundError');
      }
      if (!scope.length) throw new api.DOMException('The storeNames parameter was empty.', 'InvalidAccessError');
      if (mode === 'versionchange') {
        throw new TypeError("The mode provided ('versionchange') is not one of 'readonly' or 'readwrite'.");
      }
      const transaction = newTransaction(this, scope, { mode, durability });
      this.#transactions.add(transaction);
      // https://w3c.github.io/IndexedDB/#cleanup-indexed-database-transactions
      api.afterCheckpoint(() => transaction._deactivate());
      return transaction;
    }

    /** https://w3c.github.io/IndexedDB/#close-a-database-connection */
    close() {
      this.isClosing = true;
      api.releaseLock(this.#locks.unwarned);
      if (!this.#transactions.size) api.releaseLock(this.#locks.open);
    }

    /** @param {string} name @param {unknown} options */
    createObjectStore(name, options = undefined) {
      name = `${name}`;
      const given = api.dictionary(options);
      const [autoIncrement, path = null] = [Boolean(given.autoIncrement), given.keyPath];
      const keyPath = path === null ? null : toStrings(path);
      const upgrade = this.#activeUpgrade();
      if (keyPath !== null && !isValidPath(keyPath)) {
        throw new api.DOMException('The keyPath option is not a valid key path.', 'SyntaxError');
      }
      if (this.schema.stores.some((it) => it.name === name)) {
        throw new api.DOMException('An object store with the specified name already exists.', 'ConstraintError');
      }
      if (autoIncrement && (keyPath === '' || Array.isArray(keyPath))) {
        const message = 'The autoIncrement option was set but the keyPath option was empty or an array.';
        throw new api.DOMException(message, 'InvalidAccessError');
      }
      this._add(this.schema.stores, { name, keyPath, autoIncrement, indexes: [], table: layout.newTable(this.schema) });
      return upgrade.objectStore(name);
    }

    /** @param {string} name */
    deleteObjectStore(name) {
      name = `${name}`;
      const { lock } = this.#activeUpgrade();
      const store = this.schema.stores.find((it) => it.name === name);
      if (!store) throw new api.DOMException('The specified object store was not found.', 'NotFoundError');
      layout.clear(lock, store);
      this._drop(this.schema.stores, store);
    }

    #activeUpgrade() {
      if (!this.#upgrade) throw invalidState(NOT_UPGRADING);
      this.#upgrade._requireActive();
      return this.#upgrade;
    }

    /** @type {Connection['_add']} */
    _add(list, made) {
      list.push(made);
      this.created.add(made);
      this.#upgrade.undoing.push(() => list.splice(list.indexOf(made), 1));
    }

    /** @type {Connection['_drop']} */
    _drop(list, dropped) {
      list.splice(list.indexOf(dropped), 1);
      layout.dropTable(this.#upgrade.lock, dropped);
      this.#upgrade.undoing.push(() => list.push(dropped));
    }

    /** @type {Connection['_beginUpgrade']} */
    _beginUpgrade(version, onEnd) {
      const { schema } = this;
      const old = schema.version;
      schema.version = version;
      this.#upgrade = newTransaction(this, schema.stores, { mode: 'versionchange', durability: 'default', onEnd });
      this.#upgrade.undoing.push(() => (schema.version = old));
      this.#transactions.add(this.#upgrade);
      return this.#upgrade;
    }

    /** @param {Transaction} transaction */
    _forget(transaction) {
      this.#transactions.delete(transaction);
      if (transaction === this.#upgrade) this.#upgrade = null;
      if (this.isClosing) this.close();
    }

    /** @returns {number} */
    #listen() {
      const wanted = { names: [`unwarned ${this.schema.name}`], isExclusive: false };
      return api.requestLock('database access', '`versionchange` event', wanted, (news) => this.#hear(news));
    }

    /** @param {string} news @returns {Steps} */
    *#hear(news) {
      if (news === 'granted') return api.noteInertTask();
      yield [api.wrap(this), api.event('versionchange', 'IDBVersionChangeEvent', JSON.parse(news))];
      if (this.isClosing) return;
      api.tellHolders(`turn ${this.schema.name}`, 'blocked');
      const { unwarned } = this.#locks;
      this.#locks.unwarned = this.#listen();
      api.releaseLock(unwarned);
    }
  }
  api.define(IDBDatabase, { handlers: ['abort', 'close', 'error', 'versionchange'] });

  /** @type {Api['createConnection']} */
  const createConnection = (schema) => new IDBDatabase(schema);

  return { IDBDatabase, createConnection };
};
