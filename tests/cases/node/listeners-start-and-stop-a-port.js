const pause = () => new Promise((resolve) => setTimeout(resolve, 20));

async function main() {
  const { port1, port2 } = new MessageChannel();
  const hear = ({ data }) => console.log('heard', data, port2.hasRef());
  port2.addEventListener('message', hear, { once: true });
  port1.postMessage(1);
  await pause();

  port1.postMessage(2n);
  await pause();
  console.log('nothing listens', port2.hasRef());
  const controller = new AbortController();
  port2.addEventListener('message', hear, { signal: controller.signal });
  await pause();
  controller.abort();
  console.log('aborted', port2.hasRef());

  port2.addEventListener('message', hear);
  port2.addEventListener('message', hear, true);
  port2.removeEventListener('message', hear);
  console.log('one of two is left', port2.hasRef());
  port2.removeEventListener('message', hear, { capture: true });
  console.log('none is left', port2.hasRef());

  const attempts = [
    () => new MessagePort(),
    () => port1.postMessage(),
    () => port1.postMessage(0, [port1]),
  ];
  for (const attempt of attempts) {
    try {
      attempt();
    } catch (error) {
      console.log(error.name, error.code);
    }
  }
  console.log(Object.keys(new MessageChannel()).join(), `${new MessageChannel()} ${port1}`);
  port1.close(() => console.log('closed'));
  await pause();
  console.log('done');
}
main();
