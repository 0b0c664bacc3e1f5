// https://w3c.github.io/IndexedDB/#factory-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const { toKey } = api.databaseKeys;
  const layout = api.databaseLayout;

  /**
   * One request to open or delete a database, which has its turn until it ends.
   * https://w3c.github.io/IndexedDB/#connection-queue
   */
  class Turn {
    request = api.databaseTransactions.newOpenRequest();
    /** Whether a connection has heard `versionchange` and stayed open. */
    isBlocked = false;

    /** @param {string} method @param {string} name @param {(turn: Turn) => Steps} steps */
    constructor(method, name, steps) {
      requireBucket();
      this.method = method;
      this.name = name;
      this.lock = this.#lock('turn', 'turn', (news) => {
        if (news === 'granted') return steps(this);
        this.isBlocked = true;
        return api.noteInertTask();
      });
    }

    /** @param {string} resource @param {string} task @param {(news: string) => Steps} steps */
    #lock(resource, task, steps) {
      const wanted = { names: [`${resource} ${this.name}`], isExclusive: true };
      return api.requestLock('database access', `\`${this.method}\` ${task}`, wanted, steps);
    }

    /**
     * Asks the other connections to close, and goes on once they have.
     * @param {IDBVersionChangeEventInit} versions @param {() => Steps} steps
     */
    whenAlone(versions, steps) {
      const [{ request }, isBlocked] = [this, () => this.isBlocked];
      const awaitClosing = () => {
        const closed = this.#lock('open', 'after other connections closed', () => {
          api.releaseLock(closed);
          return steps();
        });
      };
      api.tellHolders(`unwarned ${this.name}`, JSON.stringify(versions));
      const warned = this.#lock('unwarned', 'after `versionchange`', function* () {
        api.releaseLock(warned);
        awaitClosing();
        if (!isBlocked()) return;
        yield [api.wrap(request), api.event('blocked', 'IDBVersionChangeEvent', versions)];
      });
    }

    /** @param {() => Event} finish */
    end(finish) {
      const { request } = this;
      api.queueAnswer('database access', `\`${this.method}\` result`, function* () {
        yield [api.wrap(request), finish()];
      });
      api.releaseLock(this.lock);
    }

    /** @param {string} message @param {string} name */
    fail(message, name) {
      this.end(() => this.request._finish(undefined, new api.DOMException(message, name)));
    }
  }

  function requireBucket() {
    if (!api.hasBucket()) {
      throw new api.DOMException('Access to the Indexed Database API is denied in this context.', 'SecurityError');
    }
  }

  /**
   * https://w3c.github.io/IndexedDB/#open-a-database-connection
   * @param {Turn} turn @param {number} [version]
   */
  function open(turn, version) {
    const schema = layout.readSchema(turn.name);
    const versions = { oldVersion: schema.version, newVersion: version ?? (schema.version || 1) };
    if (versions.newVersion > schema.version) {
      turn.whenAlone(versions, () => upgrade(turn, api.createConnection(schema), versions));
    } else if (versions.newVersion < schema.version) {
      turn.fail(
        `The requested version (${version}) is less than the existing version (${schema.version}).`,
        'VersionError',
      );
    } else {
      const connection = api.createConnection(schema);
      turn.end(() => turn.request._finish(connection));
    }
  }

  /**
   * https://w3c.github.io/IndexedDB/#upgrade-a-database
   * @param {Turn} turn @param {Connection} connection @param {IDBVersionChangeEventInit} versions
   */
  function upgrade(turn, connection, versions) {
    const { request } = turn;
    const finish = () =>
      connection.isClosing
        ? request._finish(undefined, new api.DOMException('The connection was closed.', 'AbortError'))
        : request._finish(connection);
    request.transaction = connection._beginUpgrade(versions.newVersion, (isCommitted) => {
      request.transaction = null;
      if (isCommitted) return turn.end(finish);
      connection.close();
      return turn.fail('Version change transaction was aborted in upgradeneeded event handler.', 'AbortError');
    });
    request._finish(connection);
    return request.transaction._dispatch(request, api.event('upgradeneeded', 'IDBVersionChangeEvent', versions));
  }

  /** https://w3c.github.io/IndexedDB/#delete-a-database @param {Turn} turn */
  function deleteDatabase(turn) {
    /** @type {IDBVersionChangeEventInit} */
    const versions = { oldVersion: layout.readSchema(turn.name).version, newVersion: null };
    turn.whenAlone(versions, () => {
      layout.dropDatabase(turn.lock, turn.name);
      api.commitRecords(turn.lock);
      turn.end(() => {
        turn.request._finish(undefined);
        return api.event('success', 'IDBVersionChangeEvent', versions);
      });
    });
  }

  class IDBFactory {
    /** @param {string} name @param {number} version */
    open(name, version = undefined) {
      name = `${name}`;
      if (version !== undefined) version = api.enforceRange(version, Number.MAX_SAFE_INTEGER);
      if (version === 0) throw new TypeError('The version provided must not be 0.');
      return new Turn('open', name, (turn) => open(turn, version)).request;
    }

    /** @param {string} name */
    deleteDatabase(name) {
      return new Turn('deleteDatabase', `${name}`, deleteDatabase).request;
    }

    databases() {
      requireBucket();
      const all = layout.allSchemas().map(({ name, version }) => ({ name, version }));
      return new Promise((resolve) => api.queueAnswer('database access', '`databases` result', () => resolve(all)));
    }

    /** @param {unknown} first @param {unknown} second */
    cmp(first, second) {
      const [one, other] = [toKey(first), toKey(second)];
      return Number(one > other) - Number(one < other);
    }
  }
  api.define(IDBFactory, { promises: ['databases'] });

  return { IDBFactory, indexedDB: new IDBFactory() };
};
