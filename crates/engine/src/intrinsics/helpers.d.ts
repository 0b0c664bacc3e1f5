// What `helpers.rs` gives all of our own JavaScript.

/** `promise.then(…)`, but it reads no `then`, `constructor` or species. It takes only a real promise. */
declare function promiseThen<T, Fulfilled = T, Rejected = never>(
  promise: Promise<T>,
  onFulfilled?: (value: T) => Fulfilled | PromiseLike<Fulfilled>,
  onRejected?: (reason: any) => Rejected | PromiseLike<Rejected>,
): Promise<Fulfilled | Rejected>;

/** `generator.next(value)`, but it reads no `next`. It takes only a generator that is not async. */
declare function generatorNext<Yielded, Returned, Given>(
  generator: Generator<Yielded, Returned, Given>,
  value?: Given,
): IteratorResult<Yielded, Returned>;
