var log = (...words) => console.log(words.join(' '));
const sleep = (ms = 100) => new Promise((resolve) => setTimeout(resolve, ms));
const attempt = (step) => { try { return step(); } catch (error) { return `throws ${error.name}`; } };
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
const short = (url) => `${url}`.replace(/^(?!about:|data:|blob:).*\//, '');

function add(attributes = {}, parent = document.body) {
  const frame = document.createElement('iframe');
  for (const name in attributes) frame.setAttribute(name, attributes[name]);
  return parent.appendChild(frame);
}

async function loaded(attributes) {
  const frame = add(attributes);
  await next(frame, 'load');
  await sleep(0);
  return frame;
}

async function after(frame, step) {
  const load = next(frame, 'load');
  step();
  await load;
  await sleep(0);
}

const run = (test) => addEventListener('load', () => setTimeout(() => test().catch((error) => log('failed', error)).then(() => sleep()).then(() => log('done'))));
