// The entries for resources, and for the document itself. jsloop does not time the steps within a request, so
// those before the response all have the time of its start.
// https://w3c.github.io/resource-timing/#sec-performanceresourcetiming
// https://w3c.github.io/navigation-timing/#sec-PerformanceNavigationTiming

/** @param {Api} api */
(api) => {
  'use strict';
  const { PerformanceEntry } = api.entryClasses;
  /** What the standard counts for a response's headers. */
  const HEADERS_SIZE = 300;
  const AT_START = 'domainLookupStart domainLookupEnd connectStart connectEnd requestStart'.split(' ');
  const NEVER = 'workerStart redirectStart redirectEnd firstInterimResponseStart'.split(' ');
  const MILESTONES = `unloadEventStart unloadEventEnd domInteractive domContentLoadedEventStart domContentLoadedEventEnd
    domComplete loadEventStart loadEventEnd`.split(/\s+/);

  /** @param {ResourceTiming} timing */
  function attributesOf({ name, initiator, start, end, isTimingAllowed, status, size, contentType }) {
    const shown = (/** @type {number} */ value) => (isTimingAllowed ? value : 0);
    return {
      initiatorType: initiator,
      deliveryType: '',
      nextHopProtocol: isTimingAllowed ? 'http/1.1' : '',
      contentType,
      ...Object.fromEntries(NEVER.map((it) => [it, 0])),
      fetchStart: start,
      ...Object.fromEntries(AT_START.map((it) => [it, shown(start)])),
      secureConnectionStart: name.startsWith('https:') ? shown(start) : 0,
      responseStart: shown(end),
      finalResponseHeadersStart: shown(end),
      responseEnd: end,
      transferSize: shown(size + HEADERS_SIZE),
      encodedBodySize: size,
      decodedBodySize: size,
      responseStatus: status,
      serverTiming: Object.freeze([]),
    };
  }
  const OF_RESOURCES = Object.keys(attributesOf(/** @type {ResourceTiming} */ ({ name: '' })));

  /** @param {any} entry @param {string[]} names */
  const pick = (entry, names) => Object.fromEntries(names.map((name) => [name, entry[name]]));

  class PerformanceResourceTiming extends PerformanceEntry {
    /** @param {ResourceTiming} timing */
    constructor(timing, entryType = 'resource') {
      super(timing.name, entryType, timing.start, timing.end - timing.start);
      Object.assign(this, attributesOf(timing));
    }

    toJSON() {
      return { ...super.toJSON(), ...pick(this, OF_RESOURCES) };
    }
  }
  api.define(PerformanceResourceTiming, { readonly: /** @type {never[]} */ (OF_RESOURCES) });

  class PerformanceNavigationTiming extends PerformanceResourceTiming {
    constructor() {
      const { type, redirectCount, ...timing } = api.navigationTiming();
      super(timing, 'navigation');
      this.type = type;
      this.redirectCount = redirectCount;
      this.activationStart = 0;
      Object.defineProperty(this, 'duration', { get: () => api.milestoneTime('loadEventEnd') });
    }

    toJSON() {
      return { ...super.toJSON(), ...pick(this, [...MILESTONES, 'type', 'redirectCount', 'activationStart']) };
    }
  }
  for (const name of MILESTONES) {
    Object.defineProperty(PerformanceNavigationTiming.prototype, name, { get: () => api.milestoneTime(name) });
  }
  api.define(PerformanceNavigationTiming, { readonly: ['type', 'redirectCount', 'activationStart'] });

  /** @type {Api['entryForLoad']} */
  const entryForLoad = (timing) => (timing ? new PerformanceResourceTiming(timing) : new PerformanceNavigationTiming());

  return { PerformanceNavigationTiming, PerformanceResourceTiming, entryForLoad };
};
