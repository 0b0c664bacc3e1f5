// Requests, and the transactions that carry them out.
//
// Once a transaction has its lock, each request is carried out as it is made. Only its event waits, as an answer.

/** @param {Api} api */
(api) => {
  'use strict';
  /** @param {string} message */
  const invalidState = (message) => new api.DOMException(message, 'InvalidStateError');
  const FINISHED = 'The transaction has finished.';

  /** https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#the-domstringlist-interface */
  class DOMStringList {
    /** @param {{name: string}[]} things */
    constructor(things) {
      this.names = things.map((it) => it.name).sort();
    }

    get length() {
      return this.names.length;
    }

    /** @param {number} index */
    item(index) {
      return this.names[index >>> 0] ?? null;
    }

    /** @param {string} name */
    contains(name) {
      return this.names.includes(`${name}`);
    }

    /** @param {number} index */
    _item(index) {
      return this.names[index];
    }
  }
  api.define(DOMStringList);

  /** https://w3c.github.io/IndexedDB/#request-api @implements {DatabaseRequest} */
  class IDBRequest {
    readyState = 'pending';
    /** @type {unknown} */
    value = undefined;
    /** @type {DOMException} */
    failure = null;

    /** @param {object} source @param {IDBTransaction} transaction */
    constructor(source = null, transaction = null) {
      this.source = source;
      this.transaction = transaction;
      this._parent = transaction;
    }

    get result() {
      return this.#ifDone(this.value);
    }

    get error() {
      return this.#ifDone(this.failure);
    }

    /** @param {unknown} outcome */
    #ifDone(outcome) {
      if (this.readyState === 'pending') throw invalidState('The request has not finished.');
      return outcome;
    }

    /** Returns the event that says so. @param {unknown} value @param {DOMException} failure */
    _finish(value, failure = null) {
      [this.readyState, this.value, this.failure] = ['done', value, failure];
      return failure ? api.event('error', 'Event', { bubbles: true, cancelable: true }) : api.event('success');
    }
  }
  api.define(IDBRequest, { readonly: ['source', 'transaction', 'readyState'], handlers: ['success', 'error'] });

  class IDBOpenDBRequest extends IDBRequest {}
  api.define(IDBOpenDBRequest, { handlers: ['blocked', 'upgradeneeded'] });

  /** @typedef {{name: string, request?: DatabaseRequest, operation?: () => unknown}} Job */

  /** https://w3c.github.io/IndexedDB/#transaction-lifecycle @implements {Transaction} */
  class IDBTransaction {
    /** @type {Transaction['state']} */
    state = 'active';
    /** @type {DOMException} */
    error = null;
    /** @type {Map<StoreSchema, StoreHandle>} */
    handles = new Map();
    /** What an upgrade must undo in this realm if it is aborted, oldest first. @type {(() => void)[]} */
    undoing = [];
    /** The jobs whose events have yet to fire. @type {Set<Job>} */
    #pending = new Set();
    #hasLock = false;
    #isWritten = false;

    /** @param {Connection} db @param {StoreSchema[]} scope @param {TransactionOptions} options */
    constructor(db, scope, { mode, durability, onEnd }) {
      this.db = db;
      this._parent = db;
      this.scope = scope;
      this.mode = mode;
      this.durability = durability;
      this.onEnd = onEnd;
      // An upgrade has the database to itself already, and needs a lock only to write under.
      const wanted = { names: scope.map((it) => it.table), isExclusive: mode !== 'readonly' };
      if (mode === 'versionchange') wanted.names = [];
      this.lock = api.requestLock('database access', 'start of a transaction', wanted, () => this.#start());
      this.#hasLock = mode === 'versionchange';
    }

    get objectStoreNames() {
      return new DOMStringList(this.scope);
    }

    /** @param {string} name */
    objectStore(name) {
      name = `${name}`;
      if (this.state === 'finished') throw invalidState(FINISHED);
      const store = this.scope.find((it) => it.name === name);
      if (!store) throw new api.DOMException('The specified object store was not found.', 'NotFoundError');
      if (!this.handles.has(store)) this.handles.set(store, api.createStoreHandle(store, this));
      return this.handles.get(store);
    }

    commit() {
      if (this.state !== 'active')
        throw invalidState(this.state === 'finished' ? FINISHED : 'The transaction is not active.');
      this.state = 'committing';
      this.#commitIfDone();
    }

    abort() {
      if (this.state === 'committing' || this.state === 'finished') throw invalidState(FINISHED);
      this._abort(null);
    }

    _requireActive() {
      if (this.state === 'active') return;
      const message = this.state === 'inactive' ? 'The transaction is not active.' : FINISHED;
      throw new api.DOMException(message, 'TransactionInactiveError');
    }

    _requireWritable() {
      this._requireActive();
      if (this.mode === 'readonly') throw new api.DOMException('The transaction is read-only.', 'ReadOnlyError');
    }

    /** https://w3c.github.io/IndexedDB/#clone-value @param {unknown} value */
    _clone(value) {
      this.state = 'inactive';
      try {
        return api.structuredClone(value);
      } finally {
        if (this.state === 'inactive') this.state = 'active';
      }
    }

    /**
     * https://w3c.github.io/IndexedDB/#asynchronously-execute-a-request
     * @type {Transaction['_request']}
     */
    _request(source, method, operation, request = new IDBRequest(source, this)) {
      const job = { request, name: `\`${method}\` result`, operation };
      request.readyState = 'pending';
      this.#pending.add(job);
      if (this.#hasLock) this.#carryOut(job);
      return request;
    }

    /** For a step of an upgrade that has no request, and so can only abort. @param {() => void} operation */
    _attempt(operation) {
      try {
        operation();
      } catch (error) {
        const job = { name: '`createIndex` result' };
        this.#pending.add(job);
        api.queueAnswer('database access', job.name, () =>
          this.#deliver(job, undefined, /** @type {DOMException} */ (error)),
        );
      }
    }

    #start() {
      if (this.#hasLock) return;
      this.#hasLock = true;
      this.#pending.forEach((job) => this.#carryOut(job));
      this.#commitIfDone();
    }

    /** @param {Job} job */
    #carryOut(job) {
      /** @type {[unknown, DOMException?]} */
      let outcome;
      try {
        outcome = [job.operation()];
      } catch (error) {
        outcome = [undefined, /** @type {DOMException} */ (error)];
      }
      api.queueAnswer('database access', job.name, () => this.#deliver(job, ...outcome));
    }

    /** @param {Job} job @param {unknown} value @param {DOMException} [failure] @returns {Steps} */
    *#deliver(job, value, failure) {
      if (!this.#pending.delete(job)) return;
      if (!job.request) return this._abort(failure);
      const event = job.request._finish(typeof value === 'function' ? value() : value, failure);
      yield* this._dispatch(job.request, event, failure);
    }

    /**
     * The transaction is active for as long as the listeners and their microtasks run.
     * https://w3c.github.io/IndexedDB/#fire-a-success-event
     * @type {Transaction['_dispatch']}
     */
    *_dispatch(request, event, failure) {
      if (this.state === 'inactive') this.state = 'active';
      yield [api.wrap(request), event];
      const { isCanceled, didThrow } = api.outcomeOf(event);
      if (this.state === 'active' && didThrow) {
        this._abort(new api.DOMException('Uncaught exception in event handler.', 'AbortError'));
      } else if (this.state !== 'finished' && failure && !isCanceled) this._abort(failure);
      this._deactivate();
    }

    _deactivate() {
      if (this.state === 'active') this.state = 'inactive';
      this.#commitIfDone();
    }

    /** https://w3c.github.io/IndexedDB/#commit-a-transaction */
    #commitIfDone() {
      if (this.state === 'active' || this.state === 'finished' || this.#pending.size || this.#isWritten) return;
      this.state = 'committing';
      if (!this.#hasLock) return;
      this.#isWritten = true;
      if (this.mode === 'versionchange') api.databaseLayout.writeSchema(this.lock, this.db.schema);
      api.commitRecords(this.lock);
      api.queueAnswer('database access', '`complete` event', () => this.#end(api.event('complete')));
      api.releaseLock(this.lock);
    }

    /** https://w3c.github.io/IndexedDB/#abort-a-transaction @param {DOMException} error */
    _abort(error) {
      [this.state, this.error] = ['finished', error];
      this.undoing.reverse().forEach((undo) => undo());
      for (const { request, name } of this.#pending) {
        if (!request) continue;
        api.queueAnswer('database access', name, function* () {
          const failure = new api.DOMException(
            'The transaction was aborted, so the request cannot be fulfilled.',
            'AbortError',
          );
          yield [api.wrap(request), request._finish(undefined, failure)];
        });
      }
      this.#pending.clear();
      api.queueAnswer('database access', '`abort` event', () =>
        this.#end(api.event('abort', 'Event', { bubbles: true })),
      );
      api.releaseLock(this.lock);
    }

    /** @param {Event} event @returns {Steps} */
    *#end(event) {
      const isCommitted = this.state !== 'finished';
      this.state = 'finished';
      this.db._forget(this);
      yield [api.wrap(this), event];
      this.onEnd?.(isCommitted);
    }
  }
  api.define(IDBTransaction, {
    readonly: ['mode', 'durability', 'db', 'error'],
    handlers: ['abort', 'complete', 'error'],
  });

  /** @type {Api['databaseTransactions']} */
  const databaseTransactions = {
    invalidState,
    namesOf: (things) => new DOMStringList(things),
    newOpenRequest: () => new IDBOpenDBRequest(),
    newTransaction: (db, scope, options) => new IDBTransaction(db, scope, options),
  };
  return { DOMStringList, IDBOpenDBRequest, IDBRequest, IDBTransaction, databaseTransactions };
};
