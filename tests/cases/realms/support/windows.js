const openWindow = () => document.documentElement.appendChild(document.createElement('iframe')).contentWindow;
const closeWindow = (other) => other.frameElement.remove();

const log = (...words) => console.log(words.join(' '));
const sleep = (ms = 30) => new Promise((resolve) => setTimeout(resolve, ms));
const attempt = (step) => { try { return step(); } catch (error) { return `throws ${error.name}`; } };

async function withOtherWindow(test) {
  const other = openWindow();
  await sleep();
  await test(other);
  await sleep();
  log('done');
}
