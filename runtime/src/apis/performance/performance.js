// The timeline and its observers, with marks, measures and long tasks.
// https://w3c.github.io/performance-timeline/

/** @param {Api} api */
(api) => {
  'use strict';
  const { dictionary } = api;
  const isWindow = api.document !== undefined;
  const LOADS = api.isNode() ? [] : isWindow ? ['navigation', 'resource'] : ['resource'];
  const TYPES = Object.freeze([...(api.isNode() ? [] : ['longtask']), 'mark', 'measure', ...LOADS]);
  const LACKING = [
    'element',
    'event',
    'first-input',
    'largest-contentful-paint',
    'layout-shift',
    'long-animation-frame',
    'paint',
    'visibility-state',
  ];
  const ONLY_IN_NODE = ['dns', 'function', 'gc', 'http', 'http2', 'net', 'resource'];
  const MOST_LONG_TASKS = 200;
  /** @type {PerformanceEntry[]} */
  let timeline = [];
  /** @type {PerformanceEntry[]} */
  const longTasks = [];
  let droppedLongTasks = 0;
  /** @type {Set<PerformanceObserver>} */
  const registered = new Set();
  /** Those with entries to deliver. As in Chromium, they are called in the order in which they got their first. */
  const pending = /** @type {Set<PerformanceObserver>} */ (new Set());
  let isDeliveryQueued = false;

  /** @template T @param {any} value @param {(value: any) => T} convert */
  const optional = (value, convert) => (value === undefined ? undefined : convert(value));
  const string = (/** @type {unknown} */ value) => `${value}`;

  /** @param {any} value */
  function double(value) {
    const number = +value;
    if (!Number.isFinite(number)) throw new TypeError('The provided double value is non-finite.');
    return number;
  }

  class PerformanceEntry {
    /** @param {string} name @param {string} entryType @param {number} startTime @param {number} duration */
    constructor(name, entryType, startTime, duration) {
      this.name = name;
      this.entryType = entryType;
      this.startTime = startTime;
      this.duration = duration;
    }

    /** Node's has the detail too. */
    toJSON() {
      const { name, entryType, startTime, duration } = this;
      return api.isNode() ? { ...this } : { name, entryType, startTime, duration };
    }
  }
  api.define(PerformanceEntry, { readonly: ['name', 'entryType', 'startTime', 'duration'] });

  const copyOf = (/** @type {unknown} */ detail) => (detail === undefined ? null : api.structuredClone(detail));

  class PerformanceMark extends PerformanceEntry {
    /**
     * https://w3c.github.io/user-timing/#the-performancemark-constructor
     * @param {string} markName @param {PerformanceMarkOptions} [options]
     */
    constructor(markName, options = undefined) {
      const name = string(markName);
      const { detail, startTime } = dictionary(options);
      const time = optional(startTime, double) ?? api.readClock();
      if (time < 0) throw new TypeError(`'${name}' cannot have a negative start time.`);
      if (isWindow && api.navigationTime(name) !== undefined) {
        const problem = 'is part of the PerformanceTiming interface, and cannot be used as a mark name.';
        throw new api.DOMException(`'${name}' ${problem}`, 'SyntaxError');
      }
      super(name, 'mark', time, 0);
      this.detail = copyOf(detail);
    }
  }
  api.define(PerformanceMark, { isConstructible: true, readonly: ['detail'] });

  class PerformanceMeasure extends PerformanceEntry {
    /** @param {string} name @param {number} startTime @param {number} duration @param {unknown} detail */
    constructor(name, startTime, duration, detail) {
      super(name, 'measure', startTime, duration);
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
      const wanted = string(type);
      noteIfLacking(wanted);
      return this.#find((entry) => entry.entryType === wanted);
    }

    /** @param {string} name @param {string} [type] */
    getEntriesByName(name, type = undefined) {
      const [wantedName, wantedType] = [string(name), optional(type, string)];
      return this.#find((entry) => entry.name === wantedName && (wantedType ?? entry.entryType) === entry.entryType);
    }
  }
  api.define(PerformanceObserverEntryList);

  /** https://w3c.github.io/performance-timeline/#queue-the-performanceobserver-task */
  function queueDelivery() {
    if (isDeliveryQueued) return;
    isDeliveryQueued = true;
    function* deliverAll() {
      isDeliveryQueued = false;
      const observers = Array.from(pending);
      pending.clear();
      for (const observer of observers) {
        const deliver = observer._takeDelivery();
        if (deliver) yield deliver;
      }
    }
    if (api.isNode()) api.nodeTimers.setImmediate(() => api.run(deliverAll));
    else api.queueTask('performance timeline', '`PerformanceObserver` delivery', deliverAll);
  }

  /** https://w3c.github.io/performance-timeline/#queue-a-performanceentry @param {PerformanceEntry} entry */
  function tellObservers(entry) {
    for (const observer of registered) {
      if (observer._observes(entry.entryType)) observer._enqueue(entry);
    }
  }

  /** @param {PerformanceEntry} entry */
  function record(entry) {
    timeline.push(entry);
    tellObservers(entry);
    return entry;
  }

  /** @param {any} value */
  function strings(value) {
    if (typeof value !== 'object' || value === null) {
      throw new TypeError('The provided value cannot be converted to a sequence.');
    }
    return [...value].map(string);
  }

  class PerformanceObserver {
    #callback;
    /** Whether `observe` has been given a list of types, or one at a time. @type {boolean | undefined} */
    #takesLists;
    /** @type {Set<string>} */
    #types = new Set();
    /** @type {PerformanceEntry[]} */
    #buffer = [];
    #requiresDroppedEntries = false;

    /** @param {Function} callback */
    constructor(callback) {
      this.#callback = callback;
    }

    static get supportedEntryTypes() {
      return TYPES;
    }

    /** https://w3c.github.io/performance-timeline/#observe-method @param {PerformanceObserverInit} [options] */
    observe(options = undefined) {
      const { buffered, entryTypes, type } = dictionary(options);
      const isList = entryTypes !== undefined;
      if (isList === (type !== undefined)) throw new TypeError('Give either entryTypes or type.');
      const given = isList ? strings(entryTypes) : [string(type)];
      this.#takesLists ??= isList;
      if (this.#takesLists !== isList) {
        throw new api.DOMException('An observer cannot take both entryTypes and type.', 'InvalidModificationError');
      }
      given.forEach(noteIfLacking);
      const lacking = api.isNode() && given.find((it) => ONLY_IN_NODE.includes(it));
      if (lacking) throw api.nodeErrors.unsupported(`performance entries of type ${lacking}`);
      const types = given.filter((it) => TYPES.includes(it));
      if (!types.length) return;
      if (types.some((it) => LOADS.includes(it))) takeInLoads();
      this.#types = new Set(isList ? types : [...this.#types, ...types]);
      this.#requiresDroppedEntries = true;
      registered.add(this);
      if (isList || !buffered) return;
      for (const entry of [...timeline, ...longTasks]) {
        if (entry.entryType === types[0] && (entry !== navigation || hasLoaded)) this._enqueue(entry);
      }
    }

    disconnect() {
      registered.delete(this);
      pending.delete(this);
      this.#types.clear();
      this.#buffer = [];
    }

    takeRecords() {
      return this.#buffer.splice(0).map(api.wrap);
    }

    /** @param {string} type */
    _observes(type) {
      return this.#types.has(type);
    }

    /** @param {PerformanceEntry} entry */
    _enqueue(entry) {
      this.#buffer.push(entry);
      pending.add(this);
      queueDelivery();
    }

    /** The call of its callback, or undefined if there is nothing to tell it. */
    _takeDelivery() {
      if (!this.#buffer.length) return undefined;
      const [list, self] = [new PerformanceObserverEntryList(this.#buffer.splice(0)), this].map(api.wrap);
      const droppedEntriesCount = this.#types.has('longtask') ? droppedLongTasks : 0;
      const options = this.#requiresDroppedEntries ? { droppedEntriesCount } : {};
      this.#requiresDroppedEntries = false;
      return () => this.#callback.call(self, list, self, options);
    }
  }
  api.define(PerformanceObserver, { isConstructible: true, takes: { Function: ['constructor'] } });

  /** https://w3c.github.io/user-timing/#convert-a-mark-to-a-timestamp @param {string | number} mark */
  function timeOf(mark) {
    if (typeof mark === 'number') {
      if (mark < 0) throw new TypeError('A time stamp cannot be negative.');
      return mark;
    }
    const found = timeline.findLast((it) => it.entryType === 'mark' && it.name === mark);
    if (found) return found.startTime;
    const time = api.isNode() ? undefined : api.navigationTime(mark);
    if (time === undefined) throw new api.DOMException(`The mark '${mark}' does not exist.`, 'SyntaxError');
    if (!isWindow) throw new TypeError(`Only a window can measure from '${mark}'.`);
    if (time === null) throw new api.DOMException(`'${mark}' has not happened.`, 'InvalidAccessError');
    return time;
  }

  /** @param {unknown} value */
  const markOrTime = (value) => (typeof value === 'number' ? double(value) : string(value));

  /**
   * What the last two arguments of `measure` say, in whichever form they were given.
   * @param {unknown} startOrOptions @param {unknown} endMark
   * @returns {{ start?: string | number, end?: string | number, duration?: number, detail?: unknown }}
   */
  function measureOptions(startOrOptions, endMark) {
    if (!['function', 'object', 'undefined'].includes(typeof startOrOptions)) {
      return { start: string(startOrOptions), end: optional(endMark, string) };
    }
    const { detail, duration, end, start } = dictionary(startOrOptions);
    const given = [start, end, duration].filter((it) => it !== undefined).length;
    if (!given && detail === undefined) return { end: optional(endMark, string) };
    if (endMark !== undefined) throw new TypeError('An end mark cannot follow options.');
    if (start === undefined && end === undefined) throw new TypeError('The options need a start or an end.');
    if (given === 3) throw new TypeError('The options cannot have a start, an end and a duration.');
    return {
      detail,
      duration: optional(duration, double),
      end: optional(end, markOrTime),
      start: optional(start, markOrTime),
    };
  }

  /**
   * https://w3c.github.io/user-timing/#measure-method
   * @param {string} measureName @param {unknown} [startOrOptions] @param {unknown} [endMark]
   */
  function measure(measureName, startOrOptions, endMark) {
    const name = string(measureName);
    const { start, end, duration, detail } = measureOptions(startOrOptions, endMark);
    const [from, to] = [optional(start, timeOf), optional(end, timeOf)];
    if (duration !== undefined) return record(new PerformanceMeasure(name, from ?? to - duration, duration, detail));
    const startTime = from ?? 0;
    return record(new PerformanceMeasure(name, startTime, (to ?? api.readClock()) - startTime, detail));
  }

  /** @type {PerformanceEntry} */
  let navigation;
  let hasLoaded = false;
  const resources = { size: 0, limit: 250, overflow: /** @type {PerformanceEntry[]} */ ([]) };

  /** Entries for loads are made only for a page that asks for them. */
  function takeInLoads() {
    if (!LOADS.length) return;
    const entryFor = /** @type {(timing?: ResourceTiming) => PerformanceEntry} */ (api.entryForLoad);
    if (isWindow && !navigation) timeline.unshift((navigation = entryFor()));
    for (const entry of api.takeResourceTimings().map(entryFor)) {
      tellObservers(entry);
      if (!resources.overflow.length && keepResource(entry)) continue;
      if (resources.overflow.push(entry) === 1) {
        api.queueTask('performance timeline', '`resourcetimingbufferfull` event', makeRoom);
      }
    }
    if (!isWindow || hasLoaded || !api.hasLoaded()) return;
    hasLoaded = true;
    tellObservers(navigation);
  }

  /** Returns false if there is no room. @param {PerformanceEntry} entry */
  const keepResource = (entry) => resources.size < resources.limit && Boolean(++resources.size && timeline.push(entry));

  /** https://w3c.github.io/resource-timing/#dfn-fire-a-buffer-full-event @returns {Steps} */
  function* makeRoom() {
    for (let before = Infinity; resources.overflow.length && resources.overflow.length < before;) {
      before = resources.overflow.length;
      if (resources.size >= resources.limit) yield [api.ownPerformance(), api.event('resourcetimingbufferfull')];
      resources.overflow = resources.overflow.filter((entry) => !keepResource(entry));
    }
    resources.overflow = [];
  }

  /** @param {unknown} [type] */
  function all(type) {
    if (type !== 'mark' && type !== 'measure') takeInLoads();
    return new PerformanceObserverEntryList(timeline);
  }

  /** @param {string} type */
  const clear = (type) => (/** @type {unknown} */ given) => {
    const name = optional(given, string);
    timeline = timeline.filter((it) => it.entryType !== type || (name ?? it.name) !== it.name);
  };

  api.atLongTaskStage((start) => {
    const entry = new PerformanceEntry('self', 'longtask', start, Math.floor(api.now() - start));
    if (longTasks.length < MOST_LONG_TASKS) longTasks.push(entry);
    else droppedLongTasks++;
    tellObservers(entry);
  });

  return {
    PerformanceEntry,
    PerformanceMark,
    PerformanceMeasure,
    PerformanceObserver,
    PerformanceObserverEntryList,
    getEntries: () => all().getEntries(),
    getEntriesByType: (/** @type {string} */ type) => all(type).getEntriesByType(type),
    getEntriesByName: (/** @type {string} */ name, /** @type {string} */ type) =>
      all(type).getEntriesByName(name, type),
    mark: (/** @type {string} */ name, /** @type {PerformanceMarkOptions} */ options) =>
      record(new PerformanceMark(name, options)),
    measure,
    clearMarks: clear('mark'),
    clearMeasures: clear('measure'),
    clearResourceTimings() {
      takeInLoads();
      clear('resource')(undefined);
      resources.size = 0;
    },
    setResourceTimingBufferSize(/** @type {number} */ size) {
      takeInLoads();
      resources.limit = size >>> 0;
    },
    entryClasses: { PerformanceEntry },
    takeInLoads,
  };
};
