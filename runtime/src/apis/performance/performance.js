// Marks, measures and long tasks.
// https://w3c.github.io/performance-timeline/

/** @param {Api} api */
(api) => {
  'use strict';
  const TYPES = Object.freeze(['longtask', 'mark', 'measure']);
  const LACKING = [
    'element',
    'event',
    'first-input',
    'largest-contentful-paint',
    'layout-shift',
    'long-animation-frame',
    'navigation',
    'paint',
    'resource',
    'visibility-state',
  ];
  const MOST_LONG_TASKS = 200;
  /** @type {PerformanceEntry[]} */
  let timeline = [];
  /** @type {PerformanceEntry[]} */
  const longTasks = [];
  /** @type {Map<PerformanceObserver, {callback: Function, types: Set<string>, entries: PerformanceEntry[]}>} */
  const observing = new Map();
  let isDeliveryQueued = false;

  class PerformanceEntry {
    /** @param {string} name @param {string} entryType @param {number} startTime @param {number} duration */
    constructor(name, entryType, startTime, duration) {
      this.name = `${name}`;
      this.entryType = entryType;
      this.startTime = startTime;
      this.duration = duration;
    }

    toJSON() {
      return { ...this };
    }
  }
  api.define(PerformanceEntry, { readonly: ['name', 'entryType', 'startTime', 'duration'] });

  const copyOf = (/** @type {unknown} */ detail) => (detail === undefined ? null : api.structuredClone(detail));

  class PerformanceMark extends PerformanceEntry {
    /** @param {string} name @param {PerformanceMarkOptions} [options] */
    constructor(name, options = undefined) {
      if (options?.startTime < 0) throw new TypeError(`'${name}' cannot have a negative start time.`);
      super(name, 'mark', options?.startTime ?? api.readClock(), 0);
      this.detail = copyOf(options?.detail);
    }
  }
  api.define(PerformanceMark, { isConstructible: true, readonly: ['detail'] });

  class PerformanceMeasure extends PerformanceEntry {
    /** @param {string} name @param {number} startTime @param {number} endTime @param {unknown} detail */
    constructor(name, startTime, endTime, detail) {
      super(name, 'measure', startTime, endTime - startTime);
      this.detail = copyOf(detail);
    }
  }
  api.define(PerformanceMeasure, { readonly: ['detail'] });

  /** @param {string} type */
  function noteIfLacking(type) {
    if (LACKING.includes(type)) api.noteLack(`performance entries of type ${type}`);
  }

  class PerformanceObserverEntryList {
    #entries;

    /** @param {PerformanceEntry[]} entries */
    constructor(entries) {
      this.#entries = entries;
    }

    /** @param {(entry: PerformanceEntry) => boolean} isWanted */
    #find(isWanted) {
      const found = this.#entries.filter(isWanted);
      return found.sort((a, b) => a.startTime - b.startTime).map(api.wrap);
    }

    getEntries() {
      return this.#find(() => true);
    }

    /** @param {string} type */
    getEntriesByType(type) {
      noteIfLacking(type);
      return this.#find((entry) => entry.entryType === type);
    }

    /** @param {string} name @param {string} [type] */
    getEntriesByName(name, type = undefined) {
      return this.#find((entry) => entry.name === name && (type ?? entry.entryType) === entry.entryType);
    }
  }
  api.define(PerformanceObserverEntryList);

  function queueDelivery() {
    if (isDeliveryQueued) return;
    isDeliveryQueued = true;
    api.queueTask('performance timeline', '`PerformanceObserver` delivery', function* () {
      isDeliveryQueued = false;
      for (const [observer, { callback }] of Array.from(observing)) {
        const entries = observer._takeEntries();
        if (!entries.length) continue;
        const [list, self] = [new PerformanceObserverEntryList(entries), observer].map(api.wrap);
        yield () => callback.call(self, list, self);
      }
    });
  }

  /** @param {PerformanceEntry} entry @param {PerformanceEntry[]} buffer */
  function record(entry, buffer) {
    buffer.push(entry);
    for (const { types, entries } of observing.values()) {
      if (!types.has(entry.entryType)) continue;
      entries.push(entry);
      queueDelivery();
    }
    return entry;
  }

  class PerformanceObserver {
    #callback;

    /** @param {Function} callback */
    constructor(callback) {
      this.#callback = callback;
    }

    static get supportedEntryTypes() {
      return TYPES;
    }

    /** @param {PerformanceObserverInit} [options] */
    observe({ entryTypes, type, buffered } = {}) {
      if (!entryTypes === !type) throw new TypeError('Give either entryTypes or type.');
      const state = observing.get(this) ?? { callback: this.#callback, types: new Set(), entries: [] };
      state.types = entryTypes ? new Set(entryTypes) : state.types.add(type);
      state.types.forEach(noteIfLacking);
      observing.set(this, state);
      if (buffered && state.entries.push(...[...timeline, ...longTasks].filter((it) => it.entryType === type)))
        queueDelivery();
    }

    disconnect() {
      observing.delete(this);
    }

    takeRecords() {
      return this._takeEntries().map(api.wrap);
    }

    _takeEntries() {
      return observing.get(this)?.entries.splice(0) ?? [];
    }
  }
  api.define(PerformanceObserver, { isConstructible: true, takes: { Function: ['constructor'] } });

  /** @param {string | number} [mark] */
  function timeOf(mark) {
    if (typeof mark !== 'string') return mark;
    if (mark === 'navigationStart') return 0;
    const found = timeline.findLast((it) => it.entryType === 'mark' && it.name === mark);
    if (!found) throw new api.DOMException(`The mark '${mark}' does not exist.`, 'SyntaxError');
    return found.startTime;
  }

  /** @param {string} name @param {string | PerformanceMeasureOptions} [from] @param {string} [to] */
  function measure(name, from, to) {
    /** @type {PerformanceMeasureOptions} */
    const { start, end = to, duration, detail } = typeof from === 'string' ? { start: from } : (from ?? {});
    const endTime =
      timeOf(end) ?? (start !== undefined && duration !== undefined ? timeOf(start) + duration : api.readClock());
    const startTime = timeOf(start) ?? (duration === undefined ? 0 : endTime - duration);
    return record(new PerformanceMeasure(name, startTime, endTime, detail), timeline);
  }

  const all = () => new PerformanceObserverEntryList(timeline);

  /** @param {string} type */
  const clear = (type) => (/** @type {string} */ name) => {
    timeline = timeline.filter((it) => it.entryType !== type || (name ?? it.name) !== it.name);
  };

  api.atLongTaskStage((start) => {
    record(new PerformanceEntry('self', 'longtask', start, Math.floor(api.now() - start)), longTasks);
    longTasks.splice(MOST_LONG_TASKS);
  });

  return {
    PerformanceEntry,
    PerformanceMark,
    PerformanceMeasure,
    PerformanceObserver,
    getEntries: () => all().getEntries(),
    getEntriesByType: (/** @type {string} */ type) => all().getEntriesByType(type),
    getEntriesByName: (/** @type {string} */ name, /** @type {string} */ type) => all().getEntriesByName(name, type),
    mark: (/** @type {string} */ name, /** @type {PerformanceMarkOptions} */ options) =>
      record(new PerformanceMark(name, options), timeline),
    measure,
    clearMarks: clear('mark'),
    clearMeasures: clear('measure'),
  };
};
