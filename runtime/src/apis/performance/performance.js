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

  const copyOf = (/** @type {unknown} */ detail) => (detail === undefined ? null : api.structuredClone(detail));

  class PerformanceMark extends PerformanceEntry {
    /** @param {string} name @param {PerformanceMarkOptions} [options] */
    constructor(name, options) {
      if (options?.startTime < 0) throw new TypeError(`'${name}' cannot have a negative start time.`);
      super(name, 'mark', options?.startTime ?? api.readClock(), 0);
      this.detail = copyOf(options?.detail);
    }
  }

  class PerformanceMeasure extends PerformanceEntry {}

  /** @param {string} type */
  function noteIfLacking(type) {
    if (LACKING.includes(type)) api.noteLack(`performance entries of type ${type}`);
  }

  /** The three ways to look into a list. @param {() => PerformanceEntry[]} entries */
  const lookups = (entries) => ({
    getEntries: () => entries().toSorted((a, b) => a.startTime - b.startTime),
    /** @param {string} type */
    getEntriesByType(type) {
      noteIfLacking(type);
      return lookups(entries)
        .getEntries()
        .filter((it) => it.entryType === type);
    },
    /** @param {string} name @param {string} [type] */
    getEntriesByName: (name, type) =>
      lookups(entries)
        .getEntries()
        .filter((it) => it.name === name && (type ?? it.entryType) === it.entryType),
  });

  function queueDelivery() {
    if (isDeliveryQueued) return;
    isDeliveryQueued = true;
    api.queueTask('performance timeline', '`PerformanceObserver` delivery', function* () {
      isDeliveryQueued = false;
      for (const [observer, { callback }] of Array.from(observing)) {
        const entries = observer.takeRecords();
        if (entries.length)
          yield () =>
            callback.call(
              observer,
              lookups(() => entries),
              observer,
            );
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
    static supportedEntryTypes = TYPES;
    #callback;

    /** @param {Function} callback */
    constructor(callback) {
      if (typeof callback !== 'function') throw new TypeError("Parameter 1 is not of type 'Function'.");
      this.#callback = callback;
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
      return observing.get(this)?.entries.splice(0) ?? [];
    }
  }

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
    return record(
      Object.assign(new PerformanceMeasure(name, 'measure', startTime, endTime - startTime), {
        detail: copyOf(detail),
      }),
      timeline,
    );
  }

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
    ...lookups(() => timeline),
    mark: (/** @type {string} */ name, /** @type {PerformanceMarkOptions} */ options) =>
      record(new PerformanceMark(name, options), timeline),
    measure,
    clearMarks: clear('mark'),
    clearMeasures: clear('measure'),
  };
};
