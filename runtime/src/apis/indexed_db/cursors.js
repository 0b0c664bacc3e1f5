// https://w3c.github.io/IndexedDB/#cursor-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const { PAST, dataError, extract, toKey } = api.databaseKeys;
  const { invalidState } = api.databaseTransactions;
  const layout = api.databaseLayout;

  class IDBCursor {
    /** @type {unknown} */
    key = undefined;
    /** @type {unknown} */
    primaryKey = undefined;
    /** @type {unknown} */
    value = undefined;
    /** @type {DatabaseRequest} */
    request = undefined;
    /** Undefined while it moves, and past its end. @type {Entry} */
    #entry = undefined;
    /** What it has yet to pass. */
    #span;

    /** @param {SourceHandle} source @param {Span} span @param {IDBCursorDirection} direction */
    constructor(source, span, direction) {
      this.source = source;
      this.#span = span;
      this.direction = direction;
      this.#move('openCursor', span, 1);
    }

    get #isBackward() {
      return this.direction.startsWith('prev');
    }

    /** @param {number} count */
    advance(count) {
      count = api.enforceRange(count, 2 ** 32 - 1);
      if (count === 0)
        throw new TypeError('A count argument with value 0 (zero) was supplied, must be greater than 0.');
      this.source._requireUsableCursor();
      this.#requireValue();
      this.#move('advance', this.#span, count);
    }

    /** @param {unknown} key */
    continue(key = undefined) {
      this.source._requireUsableCursor();
      this.#requireValue();
      this.#move('continue', key === undefined ? this.#span : this.#spanFrom(toKey(key), this.#entry.key), 1);
    }

    /** @param {unknown} key @param {unknown} primaryKey */
    continuePrimaryKey(key, primaryKey) {
      this.source._requireUsableCursor();
      if (this.source.schema === this.source.store) {
        throw new api.DOMException("The cursor's source is not an index.", 'InvalidAccessError');
      }
      if (this.direction.endsWith('unique')) {
        throw new api.DOMException("The cursor's direction is not 'next' or 'prev'.", 'InvalidAccessError');
      }
      this.#requireValue();
      this.#move('continuePrimaryKey', this.#spanFrom(toKey(key) + toKey(primaryKey), this.#entry.position), 1);
    }

    /** @param {unknown} value */
    update(value) {
      const { store, transaction } = this.source;
      const { primaryKey } = this.#entryToChange();
      const clone = transaction._clone(value);
      transaction._requireActive();
      if (store.keyPath !== null && extract(clone, store.keyPath) !== primaryKey) {
        throw dataError("The value's key at the object store's key path differs from the cursor's effective key.");
      }
      return transaction._request(this, 'update', () => layout.put(transaction.lock, store, clone, primaryKey, true));
    }

    delete() {
      const { store, transaction } = this.source;
      const { primaryKey } = this.#entryToChange();
      const span = { start: primaryKey, end: primaryKey + PAST };
      return transaction._request(this, 'delete', () => layout.erase(transaction.lock, store, span));
    }

    #requireValue() {
      if (!this.#entry) throw invalidState('The cursor is being iterated or has iterated past its end.');
    }

    #entryToChange() {
      this.source.transaction._requireWritable();
      this.source._requireUsableCursor();
      this.#requireValue();
      if (!(this instanceof IDBCursorWithValue)) throw invalidState('The cursor is a key cursor.');
      return this.#entry;
    }

    /** @param {string} target @param {string} current @returns {Span} */
    #spanFrom(target, current) {
      if (this.#isBackward ? target >= current : target <= current) {
        throw dataError(
          `The parameter is ${this.#isBackward ? 'greater' : 'less'} than or equal to this cursor's position.`,
        );
      }
      const { start, end } = this.#span;
      return this.#isBackward ? { start, end: target + PAST } : { start: target, end };
    }

    /**
     * https://w3c.github.io/IndexedDB/#iterate-a-cursor
     * @param {string} method @param {Span} span @param {number} count
     */
    #move(method, span, count) {
      const { schema, store, transaction } = this.source;
      const operation = () => {
        /** @type {Entry} */
        let entry;
        while (count-- && (entry = layout.step(schema, span, this.direction))) {
          span = layout.beyond(span, entry, this.direction);
        }
        const value = entry && this instanceof IDBCursorWithValue ? layout.valueOf(store, entry) : undefined;
        return () => this.#arrive(entry, span, value);
      };
      this.#entry = undefined;
      this.request = transaction._request(this.source, method, operation, this.request);
    }

    /** @param {Entry} entry @param {Span} span @param {unknown} value */
    #arrive(entry, span, value) {
      if (!entry) return null;
      [this.#entry, this.#span, this.value] = [entry, span, value];
      [this.key, this.primaryKey] = [api.decodeKey(entry.key), api.decodeKey(entry.primaryKey)];
      return this;
    }
  }
  api.define(IDBCursor, { readonly: ['source', 'direction', 'key', 'primaryKey', 'request'] });

  class IDBCursorWithValue extends IDBCursor {}
  api.define(IDBCursorWithValue, { readonly: ['value'] });

  /** @type {Api['openCursorOn']} */
  const openCursorOn = (source, span, direction, hasValues) =>
    new (hasValues ? IDBCursorWithValue : IDBCursor)(source, span, direction).request;

  return { IDBCursor, IDBCursorWithValue, openCursorOn };
};
