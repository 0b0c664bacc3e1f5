// Runs each scenario alone, and prints its marks, each with the microtasks since the scenario began or with "later".
globalThis.followTasks = async (scenarios) => {
  for (const [name, scenario] of Object.entries(scenarios)) {
    const marks = [], pending = [];
    let ticks;
    const mark = (label) => void marks.push(`${label}@${ticks < 60 ? ticks : 'later'}`);
    const show = (value) =>
      value?.done ? 'done' : value?.value ? `[${value.value.length}]` : typeof value === 'string' ? value : '';
    const watch = (label, promise) =>
      void pending.push(promise.then(
        (value) => mark(`${label}=${show(value)}`),
        (error) => mark(`${label}!${error?.name ?? error}`),
      ));
    const steps = await scenario({ mark, watch });
    // By then a small file has come whole.
    await new Promise((resolve) => setTimeout(resolve, name.match(/fetched|abort/) ? 300 : 1));
    const tick = () => ++ticks < 60 && Promise.resolve().then(tick);
    ticks = 0;
    Promise.resolve().then(tick);
    try {
      steps();
    } catch (error) {
      mark(`throws ${error.name}`);
    }
    await Promise.race([Promise.all(pending), new Promise((resolve) => setTimeout(resolve, 1000))]);
    console.log(`${name}: ${marks.join(' ')}`);
  }
  console.log('done');
};
