// Whatever is fetched or read.

import { code } from '../code.mjs';

/** @import { Area, Place } from '../place.mjs' */

/** A reused tab would have the picture in its cache, so the type is new each time. */
const INLINE_IMAGE =
  '`data:image/png;n=${Math.random()};base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAADUlEQVR4nGNgaGAAIgADhwEBNuNewQAAAABJRU5ErkJggg==`';

/** No two loads share a URL. @param {Place} place @param {string} file */
const urlOf = (place, file) => `'support/${file}?${place.label()}'`;

/** @param {Place} place @param {string} tag @param {string} properties */
function loadingElement(place, tag, properties) {
  return code`{
    const element = Object.assign(document.createElement('${tag}'), { ${properties} });
    const ended = awaited(${place.callback(`${tag} ended`)});
    element.onload = element.onerror = ({ type }) => { ${place.log(tag, 'type')} ended(); };
    document.head.append(element);
  }`;
}

/** @param {Place} place */
function script(place) {
  const [inner, label] = [place.after('load'), place.label()];
  const [type, file] = place.random.pick([
    ['', 'classic.js'],
    ['module', 'module.mjs'],
    ['', 'missing.js'],
  ]);
  return code`addEventListener('?${label}', ${inner.after().callback('script runs')});
    ${loadingElement(inner, 'script', `type: '${type}', src: 'support/${file}?${label}'`)}`;
}

/** @param {Place} place */
function dynamicImport(place) {
  const [inner, label] = [place.after('load'), place.label()];
  return code`addEventListener('?${label}', ${inner.after().callback('module runs')});
    import('./support/module.mjs?${label}').then(awaited(${inner.callback('imported')}));`;
}

/** @param {Place} place */
function link(place) {
  const properties = place.random.pick([
    `rel: 'stylesheet', href: ${urlOf(place, 'sheet.css')}`,
    `rel: 'stylesheet', media: 'print', href: ${urlOf(place, 'sheet.css')}`,
    `rel: 'stylesheet', href: ${urlOf(place, 'missing.css')}`,
    `rel: 'preload', as: 'script', href: ${urlOf(place, 'classic.js')}`,
    `rel: 'modulepreload', href: ${urlOf(place, 'module.mjs')}`,
  ]);
  return loadingElement(place.after('load'), 'link', properties);
}

/** @param {Place} place */
function image(place) {
  const url = urlOf(place, place.random.pick(['image.png', 'image.png', 'missing.png']));
  return loadingElement(place.after('load'), 'img', `src: ${url}`);
}

/** @param {Place} place */
function promisedData(place) {
  const promise = place.random.pick([
    `fetch(${urlOf(place, 'text.txt')})`,
    `fetch(${urlOf(place, 'text.txt')}).then((response) => response.text())`,
    `fetch(${urlOf(place, 'text.txt')}).then((response) => response.body.getReader().read())`,
    "new Blob(['text']).text()",
    "new Blob(['text']).arrayBuffer()",
    "new Blob(['text']).stream().getReader().read()",
  ]);
  return code`${promise}.then(awaited(${place.after('load').callback('data')}));`;
}

/** @param {Place} place */
function progressEvents(place) {
  const inner = place.after('load');
  const [kind, start] = place.random.pick([
    ['FileReader', "loader.readAsText(new Blob(['text']));"],
    ['XMLHttpRequest', `loader.open('GET', ${urlOf(place, 'text.txt')}); loader.send();`],
  ]);
  return code`{
    const loader = new ${kind}();
    loader.onload = ${inner.callback('load')};
    loader.onloadend = awaited(() => { ${inner.log('loadend')} });
    ${start}
  }`;
}

/** @param {Place} place */
function broadcast(place) {
  const label = place.label();
  return code`{
    const [sender, receiver] = [new BroadcastChannel('${label}'), new BroadcastChannel('${label}')];
    receiver.onmessage = awaited(${place.after('load').callback('broadcast')});
    sender.postMessage(0);
  }`;
}

/** These need no other process. @param {Place} place */
function fromMemory(place) {
  const inner = place.after('task');
  const inlineModule = () => {
    const label = place.label();
    return code`addEventListener('?${label}', ${inner.callback('inline module')});
      document.head.append(Object.assign(document.createElement('script'), { type: 'module', text: "dispatchEvent(new Event('?${label}'))" }));`;
  };
  return place.random.pick([
    () => code`fetch('data:,text').then(${inner.callback('data URL')});`,
    () => code`new Response('text').text().then(${inner.callback('body')});`,
    () => loadingElement(inner, 'img', `src: ${INLINE_IMAGE}`),
    () => loadingElement(inner, 'style', "textContent: 'head { color: red }'"),
    inlineModule,
  ])();
}

const OPENINGS = [script, dynamicImport, link, image, promisedData, progressEvents, broadcast].map((write) => ({
  write,
}));

/** @type {Area} */
export const loads = { openings: OPENINGS, moves: [...OPENINGS, ...Array(4).fill({ write: fromMemory })] };
