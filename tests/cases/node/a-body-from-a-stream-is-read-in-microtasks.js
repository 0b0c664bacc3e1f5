const chunk = new Uint8Array([49]);
const sources = {
  empty: { start: (controller) => controller.close() },
  full: { start(controller) { controller.enqueue(chunk); controller.enqueue(chunk); controller.close(); } },
  pulled: { pull(controller) { controller.enqueue(chunk); controller.close(); } },
  broken: { start: (controller) => controller.error('its reason') },
};
(async () => {
  for (const [name, source] of Object.entries(sources)) {
    let ticks = 0;
    const log = (outcome) => console.log(name, 'gives', outcome, 'after', ticks);
    new Response(new ReadableStream(source)).text().then(log, log);
    for (; ticks < 30; ticks++) await 0;
  }
  console.log('done');
})();
