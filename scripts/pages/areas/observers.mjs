// The four observers, and scrolling.

import { action, watched } from '../place.mjs';

/** @import { Area } from '../place.mjs' */

/** @param {string} name @param {string} kind @param {string} detail An expression of `records`. */
function observer(name, kind, detail) {
  return `const ${name} = new ${kind}((records) => saw('${name} called', ${detail}));`;
}

const MUTATIONS = `const tree = document.getElementById('tree');
  ${observer('older', 'MutationObserver', 'records.map(({ type }) => type).join()')}
  ${observer('newer', 'MutationObserver', 'records.length')}
  newer.observe(tree, { attributes: true, childList: true });
  older.observe(tree, { attributes: true, childList: true, characterData: true, subtree: true });`;
const MARKS = `${observer('marks', 'PerformanceObserver', 'records.getEntries().length')}
  marks.observe({ type: 'mark' });`;

/** @type {Area} */
export const observers = {
  fixtures: () => [
    { name: '(tree|older|newer)', markup: '<div id="tree">text</div>', script: MUTATIONS },
    { name: '(marks|performance)', script: MARKS },
    { name: 'box', markup: '<div id="box" style="width: 10px; height: 10px"></div>' },
    { name: 'sizes', script: observer('sizes', 'ResizeObserver', 'records[0].contentRect.width') },
    {
      name: 'sightings',
      script: observer('sightings', 'IntersectionObserver', 'records.map((it) => it.isIntersecting).join()'),
    },
    watched(
      'scroller',
      '<div id="scroller" style="height: 20px; overflow: hidden"><p style="height: 90px"></div>',
      'scroll',
    ),
  ],
  moves: [
    action(
      'nothing',
      [
        "tree.toggleAttribute('title')",
        "tree.append('text')",
        "tree.firstChild?.appendData('!')",
        'tree.replaceChildren()',
        'older.takeRecords().length',
      ],
      ['older called', 'newer called'],
    ),
    action(
      'task',
      ["performance.mark('mark').name", "performance.mark('mark').name", 'marks.takeRecords().length'],
      ['marks called'],
    ),
    action('frame', ['sizes.observe(box)', 'sizes.observe(box)', 'sizes.unobserve(box)'], ['sizes called']),
    action(
      'frame',
      ['sightings.observe(box)', 'sightings.observe(box)', 'sightings.disconnect()'],
      ['sightings called'],
    ),
    action(
      'frame',
      ["(box.style.width = '20px')", "(box.style.width = '30px')", "box.toggleAttribute('hidden')", 'box.offsetWidth'],
      ['sizes called', 'sightings called'],
    ),
    action('frame', ['(scroller.scrollTop = 10)', '(scroller.scrollTop = 20)'], ['scroller scroll']),
  ],
};
