// Just enough of Node and Mocha to run the Promises/A+ suite. Its files come before this one, each
// wrapped as `modules[name] = function (module, exports, require) {…}`.

var global = globalThis;
global.adapter = {
  resolved: (value) => Promise.resolve(value),
  rejected: (reason) => Promise.reject(reason),
  deferred: () => Promise.withResolvers(),
};
const check = (holds) => { if (!holds) throw new Error('assertion failed') };
const loaded = {
  assert: Object.assign(check, { strictEqual: (a, b) => check(a === b), notStrictEqual: (a, b) => check(a !== b) }),
  sinon,
};
function require(path) {
  const name = path.split('/').pop();
  if (!(name in loaded)) {
    const module = { exports: {} };
    modules[name](module, module.exports, require);
    loaded[name] = module.exports;
  }
  return loaded[name];
}

const suites = [];
const tests = [];
function describe(name, body) {
  suites.push({ name, before: [], after: [] });
  body();
  suites.pop();
}
const specify = (name, body) => tests.push({ name, body, suites: [...suites] });
const it = specify;
const beforeEach = (hook) => suites.at(-1).before.push(hook);
const afterEach = (hook) => suites.at(-1).after.push(hook);

// The suite leaves rejections unhandled on purpose.
onunhandledrejection = () => false;
Object.keys(modules).filter((name) => /^\d/.test(name)).forEach(require);

(async () => {
  let passed = 0;
  for (const { name, body, suites } of tests) {
    suites.flatMap((suite) => suite.before).forEach((hook) => hook());
    const failure = await new Promise((done) => {
      setTimeout(done, 200, 'timed out');
      body(done);
      if (!body.length) done();
    }).catch(String);
    suites.flatMap((suite) => suite.after).forEach((hook) => hook());
    if (failure) console.log([...suites.map((suite) => suite.name), name, failure].join(' > '));
    else passed++;
  }
  console.log(`${passed} of ${tests.length} passed`);
})();
