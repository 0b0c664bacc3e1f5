// The measures of the loop in https://nodejs.org/docs/latest-v20.x/api/perf_hooks.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { outOfRange, requireInteger, requireType } = api.nodeErrors;
  /** An HDR histogram with three figures tells this many bits of a value apart. */
  const BITS = 11;
  const EMPTY_MIN = 2 ** 63;

  /** https://nodejs.org/docs/latest-v20.x/api/perf_hooks.html#class-histogram */
  class Histogram {
    /** By the least value of each bucket. @type {Map<number, number>} */
    #counts = new Map();
    #leastWidth;
    #total = 0;
    #exceeds = 0;

    constructor(lowest = 1, highest = Number.MAX_SAFE_INTEGER) {
      this.#leastWidth = 2 ** Math.floor(Math.log2(lowest));
      Object.defineProperty(this, '_highest', { value: highest });
    }

    /** @param {number} value */
    #widthAt(value) {
      return Math.max(this.#leastWidth, 2 ** (value.toString(2).length - BITS));
    }

    /** @param {Histogram} histogram @param {number} value @returns {void} */
    static _record(histogram, value, count = 1) {
      if (value > Reflect.get(histogram, '_highest')) return void histogram.#exceeds++;
      const least = value - (value % histogram.#widthAt(value));
      histogram.#total += count;
      return void histogram.#counts.set(least, (histogram.#counts.get(least) ?? 0) + count);
    }

    /** @param {Histogram} histogram @returns {number[][]} */
    static _buckets(histogram) {
      return [...histogram.#counts].sort(([a], [b]) => a - b);
    }

    /** @param {(middle: number) => number} measure */
    #average(measure) {
      const weigh = (/** @type {number[]} */ [least, count]) =>
        count * measure(least + Math.floor(this.#widthAt(least) / 2));
      return Histogram._buckets(this).reduce((sum, bucket) => sum + weigh(bucket), 0) / this.#total;
    }

    get count() {
      return this.#total;
    }

    get exceeds() {
      return this.#exceeds;
    }

    get min() {
      return Histogram._buckets(this)[0]?.[0] ?? EMPTY_MIN;
    }

    get max() {
      return this.#total && this.percentile(100);
    }

    get mean() {
      return this.#average((middle) => middle);
    }

    get stddev() {
      const { mean } = this;
      return Math.sqrt(this.#average((middle) => (middle - mean) ** 2));
    }

    /** Each step halves what is left. */
    get percentiles() {
      const all = new Map(this.#total ? [[0, this.min]] : []);
      for (
        let left = 50;
        this.#total && (left * 2 * this.#total) / 100 > this.#counts.get(this.#leastAt(100));
        left /= 2
      ) {
        all.set(100 - left, this.#leastAt(100 - left, Math.ceil));
      }
      return all.set(100, this.#total && this.#leastAt(100));
    }

    /** @param {number} percent */
    #leastAt(percent, round = Math.round) {
      let left = Math.max(1, round((percent / 100) * this.#total));
      return Histogram._buckets(this).find(([, count]) => (left -= count) <= 0)?.[0] ?? 0;
    }

    /** @param {number} percent */
    percentile(percent) {
      requireType('percentile', 'number', percent);
      if (!(percent > 0 && percent <= 100)) throw outOfRange('percentile', '> 0 && <= 100', percent);
      const least = this.#leastAt(percent);
      return least + this.#widthAt(least) - 1;
    }

    reset() {
      this.#counts.clear();
      [this.#total, this.#exceeds] = [0, 0];
    }

    toJSON() {
      const { count, min, max, mean, exceeds, stddev } = this;
      return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(this.percentiles) };
    }

    [Symbol.for('nodejs.util.inspect.custom')]() {
      const { min, max, mean, exceeds, stddev, count, percentiles } = this;
      return `Histogram ${api.inspectForNode({ min, max, mean, exceeds, stddev, count, percentiles })}`;
    }
  }

  for (const name of ['count', 'exceeds', 'max', 'min']) {
    /** @this {Loose} */
    const get = function () {
      return this[name] === EMPTY_MIN ? BigInt(EMPTY_MIN) - 1n : BigInt(this[name]);
    };
    Object.defineProperty(Histogram.prototype, `${name}BigInt`, { get, configurable: true });
  }

  class RecordableHistogram extends Histogram {
    /** @type {number | undefined} */
    #last;

    /** @param {number | bigint} value */
    record(value) {
      Histogram._record(this, typeof value === 'bigint' ? Number(value) : requireInteger('val', value, 1));
    }

    recordDelta() {
      const now = Math.round(api.readClock() * 1e6);
      if (this.#last !== undefined) Histogram._record(this, now - this.#last);
      this.#last = now;
    }

    /** @param {Histogram} other */
    add(other) {
      Histogram._buckets(other).forEach(([value, count]) => Histogram._record(this, value, count));
    }
  }

  /** It records the time between the runs of a timer, in nanoseconds. */
  class ELDHistogram extends Histogram {
    #resolution;
    /** @type {Loose | undefined} */
    #timer;
    /** @type {number | undefined} */
    #last;

    /** @param {number} resolution */
    constructor(resolution) {
      super(1000);
      this.#resolution = resolution;
    }

    enable() {
      if (this.#timer) return false;
      const sample = () => {
        const now = Math.round(api.now() * 1e6);
        if (this.#last !== undefined) Histogram._record(this, now - this.#last);
        this.#last = now;
      };
      this.#timer = api.nodeTimers.setInterval(sample, this.#resolution).unref();
      return true;
    }

    disable() {
      const wasOn = Boolean(this.#timer?.close());
      this.#timer = undefined;
      return wasOn;
    }

    reset() {
      super.reset();
      this.#last = undefined;
    }
  }

  /** @typedef {{idle: number, active: number}} Utilization */

  /**
   * With one argument, it is since that reading; with two, between them.
   * @param {Utilization} [first] @param {Utilization} [second]
   */
  function eventLoopUtilization(first, second) {
    const times = api.timesOfLoop();
    if (!times) return { idle: 0, active: 0, utilization: 0 };
    const [end, start] = second
      ? [first, second]
      : [{ idle: times[1], active: api.readClock() - times[0] - times[1] }, first];
    const [idle, active] = [end.idle - (start?.idle ?? 0), end.active - (start?.active ?? 0)];
    return { idle, active, utilization: active / (idle + active) };
  }

  return {
    eventLoopUtilization,
    nodePerfHooks: {
      /** @param {Loose} options */
      createHistogram(options = {}) {
        if ((options.figures ?? 3) !== 3) api.nodeErrors.refuseOptions(options, 'figures', 'a histogram');
        const lowest = requireInteger('options.lowest', Number(options.lowest ?? 1), 1);
        const highest = requireInteger(
          'options.highest',
          Number(options.highest ?? Number.MAX_SAFE_INTEGER),
          2 * lowest,
        );
        return new RecordableHistogram(lowest, highest);
      },
      monitorEventLoopDelay: ({ resolution = 10 } = {}) =>
        new ELDHistogram(requireInteger('options.resolution', resolution, 1)),
    },
  };
};
