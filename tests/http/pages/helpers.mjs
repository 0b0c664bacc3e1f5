// What the cases share. ../obedient.rs describes the server.

export const OWN = globalThis.process?.env.OWN ?? location.origin;
/** Another origin of the same site. */
export const OTHER = globalThis.process?.env.OTHER ?? new URLSearchParams(location.search).get('other');
/** An origin of another site. */
export const FAR = OTHER.replace('127.0.0.1', 'localhost');

let count = 0;

/** A new URL, which is answered with this status, these header lines and this body. */
export function url(origin, head = '200 OK', body = '', { path = '/x', ...more } = {}) {
  return `${origin}${path}?${new URLSearchParams({ id: ++count, answer: `${head}\n\n${body}`, ...more })}`;
}

export const redirect = (origin, to, status = 302, more = '') =>
  url(origin, `${status} Moved\nLocation: ${to}${more}`);

/** Prints with no ports or queries, which vary. */
export function log(...values) {
  const text = values.map(String).join(' ').replaceAll(OWN, 'OWN').replaceAll(OTHER, 'OTHER').replaceAll(FAR, 'FAR');
  console.log(text.replace(/\?id=[^\s#\]]*/g, '').trimEnd());
}

/** What the server was sent for a URL: each request's method, these headers, and its body. */
export async function seen(address, names = '') {
  const id = /id=(\w+)/.exec(address)[1];
  const bytes = new Uint8Array(await (await fetch(`${OWN}/seen?id=${id}`)).arrayBuffer());
  const describe = (request) => {
    const [head, body] = request.split('\n\n');
    const lines = head.split('\n');
    const chosen = names.split(' ').flatMap((name) => lines.filter((line) => line.startsWith(`${name}: `)));
    return `[${[lines[0].split(' ')[0], ...chosen, ...(body ? [body] : [])].join(' | ')}]`;
  };
  return (
    String.fromCharCode(...bytes)
      .split('\0')
      .filter(Boolean)
      .map(describe)
      .join(' ') || 'nothing'
  );
}

export async function attempt(steps) {
  try {
    return await steps();
  } catch (error) {
    return error.name;
  }
}

/** The type, status and text of the response, or the name of the error. */
export const get = (address, init) =>
  attempt(async () => {
    const response = await fetch(address, init);
    return `${response.type} ${response.status} ${await response.text()}`.trim();
  });

/** Gives the request once it has ended. */
export const xhr = (openWith, prepare = () => {}) =>
  new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(...openWith);
    prepare(request);
    request.onloadend = () => resolve(request);
    request.send();
  });

/** Adds an element, and gives the type of the event that ends its load. */
export const embed = (tag, attributes) =>
  new Promise((resolve) => {
    const element = document.createElement(tag);
    element.onload = element.onerror = (event) => resolve(event.type);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    document.head.append(element);
  });
