// A request's signal aborts among the listeners of the signal that it follows.
const controller = new AbortController();
const log = (text) => () => console.log(text);
controller.signal.addEventListener('abort', log('earlier listener'));
const request = new Request('data:,', { signal: controller.signal });
request.signal.addEventListener('abort', log('request'));
request.clone().signal.addEventListener('abort', log('clone'));
controller.signal.addEventListener('abort', log('later listener'));
controller.abort();
console.log('done');
