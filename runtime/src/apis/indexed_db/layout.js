// How databases lie among the origin's records. Each record's key is a run of keys:
//
//   'schema', database                  its version, stores and indexes
//   'data', database, store             the last key that the store has generated
//   'data', database, store, key        a value
//   'data', database, index, key, key   nothing: the second key is that of a value in the index's store
//
// Stores and indexes go by their numbers, so that renaming one moves nothing.

/** @param {Api} api */
(api) => {
  'use strict';
  const { PAST, indexKeys, inject } = api.databaseKeys;
  const { encodeKey, firstRecord, readRecord, writeRecord, eraseRecords } = api;
  const [SCHEMA, DATA] = [encodeKey('schema'), encodeKey('data')];
  /** Where a table's keys begin, past the record of its generator. */
  const FIRST = '\u0001';

  /** @param {string} message */
  const constraintError = (message) => new api.DOMException(message, 'ConstraintError');
  /** @param {number} lock @param {string} prefix */
  const eraseAll = (lock, prefix) => eraseRecords(lock, prefix, prefix + PAST);

  /** @param {string} table @param {Span} span @returns {[string, string]} */
  const bounds = (table, { start, end }) => [table + (start || FIRST), table + end];

  /** @type {Api['databaseLayout']['first']} */
  function first(source, span, isBackward = false) {
    const position = firstRecord(...bounds(source.table, span), isBackward)?.slice(source.table.length);
    if (position === undefined) return undefined;
    const length = 'indexes' in source ? position.length : api.lengthOfKey(position);
    return { position, key: position.slice(0, length), primaryKey: position.slice(length) || position };
  }

  /** @type {Api['databaseLayout']['step']} */
  function step(source, span, direction) {
    const found = first(source, span, direction.startsWith('prev'));
    // Either way, a unique direction gives the first record that has the key.
    return found && direction === 'prevunique' ? first(source, { start: found.key, end: span.end }) : found;
  }

  /** @type {Api['databaseLayout']['beyond']} */
  function beyond({ start, end }, { key, position }, direction) {
    const last = direction.endsWith('unique') ? key : position;
    return direction.startsWith('prev') ? { start, end: last } : { start: last + PAST, end };
  }

  /** @type {Api['databaseLayout']['list']} */
  function list(source, span, direction = 'next', most = Infinity) {
    const found = [];
    for (let entry; found.length < most && (entry = step(source, span, direction));) {
      found.push(entry);
      span = beyond(span, entry, direction);
    }
    return found;
  }

  /** @param {IndexSchema} index @param {string[]} keys @param {string} primaryKey */
  function requireUnique(index, keys, primaryKey) {
    const isTaken = (/** @type {string} */ key) =>
      (first(index, { start: key, end: key + PAST })?.primaryKey ?? primaryKey) !== primaryKey;
    if (index.unique && keys.some(isTaken)) {
      throw constraintError(
        `Unable to add key to index '${index.name}': at least one key does not satisfy the uniqueness requirements.`,
      );
    }
  }

  /** @type {Api['databaseLayout']['erase']} */
  function erase(lock, store, span) {
    for (const { key } of store.indexes.length ? list(store, span) : []) {
      const value = readRecord(store.table + key);
      for (const index of store.indexes) {
        indexKeys(value, index).forEach((it) => eraseAll(lock, index.table + it + key));
      }
    }
    eraseRecords(lock, ...bounds(store.table, span));
  }

  /**
   * https://w3c.github.io/IndexedDB/#store-a-record-into-an-object-store
   * @type {Api['databaseLayout']['put']}
   */
  function put(lock, store, value, key, mayOverwrite) {
    const generated = store.autoIncrement ? (readRecord(store.table) ?? 0) : undefined;
    if (key === undefined) {
      if (generated >= 2 ** 53) throw constraintError('Maximum key generator value reached.');
      key = encodeKey(generated + 1);
      if (store.keyPath !== null) inject(value, `${store.keyPath}`, generated + 1);
    }
    const span = { start: key, end: key + PAST };
    const isTaken = first(store, span) !== undefined;
    if (isTaken && !mayOverwrite) throw constraintError('Key already exists in the object store.');
    const keys = store.indexes.map((index) => indexKeys(value, index));
    store.indexes.forEach((index, at) => requireUnique(index, keys[at], key));

    if (isTaken) erase(lock, store, span);
    writeRecord(lock, store.table + key, value);
    store.indexes.forEach((index, at) => keys[at].forEach((it) => writeRecord(lock, index.table + it + key, null)));
    const number = api.decodeKey(key);
    if (typeof number === 'number' && number > generated) writeRecord(lock, store.table, Math.floor(number));
    return number;
  }

  /** @type {Api['databaseLayout']['fillIndex']} */
  function fillIndex(lock, store, index) {
    for (const { key } of list(store, { start: '', end: PAST })) {
      const keys = indexKeys(readRecord(store.table + key), index);
      requireUnique(index, keys, key);
      keys.forEach((it) => writeRecord(lock, index.table + it + key, null));
    }
  }

  /** @type {Api['databaseLayout']} */
  const databaseLayout = {
    beyond,
    erase,
    fillIndex,
    first,
    list,
    put,
    step,
    count: (source, span) => api.countRecords(...bounds(source.table, span)),
    valueOf: (store, { primaryKey }) => readRecord(store.table + primaryKey),
    clear(lock, store) {
      eraseRecords(lock, ...bounds(store.table, { start: '', end: PAST }));
      store.indexes.forEach((index) => eraseAll(lock, index.table));
    },
    newTable: (schema) => DATA + encodeKey(schema.name) + encodeKey(++schema.tables),
    dropTable: (lock, { table }) => eraseAll(lock, table),
    readSchema: (name) => readRecord(SCHEMA + encodeKey(name)) ?? { name, version: 0, tables: 0, stores: [] },
    writeSchema: (lock, schema) => writeRecord(lock, SCHEMA + encodeKey(schema.name), schema),
    dropDatabase: (lock, name) => [SCHEMA, DATA].forEach((it) => eraseAll(lock, it + encodeKey(name))),
    allSchemas: () =>
      list({ table: SCHEMA, indexes: [] }, { start: '', end: PAST }).map(({ key }) => readRecord(SCHEMA + key)),
  };
  return { databaseLayout };
};
