// Runs each scenario in a task of its own, and prints after how many microtasks each of its marks is made.
globalThis.countTicks = async (scenarios) => {
  for (const [name, scenario] of Object.entries(scenarios)) {
    const marks = [];
    let ticks = 0;
    const mark = (label) => void marks.push(`${label}@${ticks}`);
    const watch = (label, promise) =>
      void promise.then(
        (value) => mark(value?.done ? `${label}=done` : label),
        (error) => mark(`${label}!${error?.name ?? error}`),
      );
    /** Callbacks of these names, which mark their calls and return what `result` does. */
    const spies = (names, result = () => {}) =>
      Object.fromEntries(names.split(' ').map((key) => [key, (...args) => (mark(key), result(key, ...args))]));
    const inTask = (steps) =>
      new Promise((resolve) => {
        const tick = () => (++ticks < 90 ? Promise.resolve().then(tick) : setTimeout(resolve));
        ticks = 0;
        Promise.resolve().then(tick);
        steps();
      });
    let later;
    await inTask(() => (later = scenario({ mark, watch, spies })));
    if (typeof later === 'function') await inTask(() => (marks.push('|'), later()));
    console.log(`${name}: ${marks.join(' ')}`);
  }
  console.log('done');
};
