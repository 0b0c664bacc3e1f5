// Describes its global scope, fetches itself, and sends back what it gets.
postMessage([String(self), name, location.search, self instanceof WorkerGlobalScope, typeof window, typeof requestIdleCallback, typeof navigator.userAgent].join());
addEventListener('message', async ({ data }) => {
  postMessage((await (await fetch('mirror.js')).text()).slice(0, 12));
  postMessage(data);
});
