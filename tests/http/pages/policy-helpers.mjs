// What the cases of Content Security Policy share.

import { url, log, attempt } from './helpers.mjs';

export const script = (origin, code = '', more = '', path = '/x') =>
  url(origin, `200 OK\nContent-Type: text/javascript\nAccess-Control-Allow-Origin: *${more}`, code, { path });

/** Gives a worker's first message, or the type of the event that it fails with. */
export const work = (address, options) => new Promise((resolve) => {
  const worker = new Worker(address, options);
  worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.type);
});

const violations = [];
let reachEnd;
addEventListener('securitypolicyviolation', ({ target, effectiveDirective, blockedURI, sample }) => {
  if (target.id === 'end') reachEnd();
  else violations.push(`[${target.nodeName} ${effectiveDirective} ${blockedURI} ${JSON.stringify(sample)}]`);
});

/** Prints what came of the steps, and their violations. One more violation shows when all have come. */
export async function step(name, steps) {
  const result = await attempt(steps);
  const end = document.body.appendChild(Object.assign(document.createElement('b'), { id: 'end' }));
  await new Promise((resolve) => {
    reachEnd = resolve;
    end.setAttribute('onclick', '0');
  });
  log(name, result, ...violations.splice(0));
}
