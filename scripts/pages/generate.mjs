// From a seed to a page, and from a page to its files.

import { abort } from './areas/abort.mjs';
import { animations } from './areas/animations.mjs';
import { dialogs } from './areas/dialogs.mjs';
import { elements } from './areas/elements.mjs';
import { focus } from './areas/focus.mjs';
import { forms } from './areas/forms.mjs';
import { history } from './areas/history.mjs';
import { loads } from './areas/loads.mjs';
import { observers } from './areas/observers.mjs';
import { scheduling } from './areas/scheduling.mjs';
import { streams } from './areas/streams.mjs';
import { Block, indented, inputOf, textOf } from './code.mjs';
import { Random } from './random.mjs';
import { loadingScene, parsedScripts, plainScene, usersScene } from './scenes.mjs';

/** @import { Area, Draft, Fixture } from './place.mjs' */

/** @typedef {{ seed: number, areas: string[], fixtures: Fixture[], scenes: Block, scripts: Block }} Page */
/** @typedef {{ html: string, input: string }} Files */

/** @type {Record<string, Area>} */
export const AREAS = { abort, animations, dialogs, elements, focus, forms, history, loads, observers, streams };

/** Each fixture has a cell of its own, away from the middle of the window, where the pointer rests. */
const LAYOUT = 'html { height: 100% } section { float: left; width: 190px; height: 50px }';

/** A page keeps to a few areas, so that its moves often meet. @param {number} seed @returns {Page} */
export function generate(seed) {
  const random = new Random(seed);
  const names = random.sample(Object.keys(AREAS), random.pick([0, 1, 1, 1, 1, 2, 2, 2, 2, 3])).sort();
  const areas = names.map((name) => AREAS[name]);
  /** @type {Draft} */
  const draft = {
    random,
    labels: 0,
    pickMove(isAllowed) {
      const own = areas.flatMap(({ moves }) => moves).filter(isAllowed);
      return random.pick(own.length && random.chance(0.6) ? own : scheduling.moves);
    },
  };
  const openings = areas.flatMap((area) => area.openings ?? []);
  const gestures = areas.flatMap((area) => area.gestures ?? []);
  const writeScene = () => {
    if (gestures.length && random.chance(0.5)) return usersScene(draft, random.pick(gestures));
    if (openings.length && random.chance(0.5)) return loadingScene(draft, random.pick(openings));
    return plainScene(draft);
  };
  return {
    seed,
    areas: names,
    fixtures: areas.flatMap((area) => area.fixtures?.(random) ?? []),
    scripts: new Block(random.chance(0.2) ? parsedScripts(draft) : []),
    scenes: new Block(random.several(2, 3, writeScene)),
  };
}

/** Those that the code names, or that one of those names. @param {Fixture[]} fixtures @param {string} code @returns {Fixture[]} */
function fixturesUsedBy(fixtures, code) {
  const namedIn = (/** @type {string} */ text) => {
    const withoutStrings = text.replace(/'.*?'/g, '');
    return fixtures.filter(({ name }) => new RegExp(`\\b${name}\\b`).test(withoutStrings));
  };
  const named = namedIn(code);
  const withScripts = code + named.map(({ script }) => script ?? '').join('\n');
  return namedIn(withScripts).length > named.length ? fixturesUsedBy(fixtures, withScripts) : named;
}

/** @param {Page} page @returns {Files} */
export function filesOf({ seed, fixtures, scenes, scripts }) {
  const used = fixturesUsedBy(fixtures, textOf(scenes) + textOf(scripts));
  const cells = used.filter(({ markup }) => markup).map(({ markup }) => `<section>${markup}</section>`);
  const input = inputOf(scenes);
  // Tab would otherwise take the focus out of the page.
  if (input.includes('press Tab')) cells.push('<button id="last">last</button>');
  const html = `<!doctype html>
    <!-- Written by scripts/pages.mjs from seed ${seed}. -->
    <style>${[LAYOUT, ...used.map(({ style }) => style ?? '')].join('\n')}</style>
    <script src="support/scenes.js"></script>
    <body>
    ${cells.join('\n')}
    <script>
    ${used.map(({ script }) => script ?? '').join('\n')}
    ${textOf(scenes)}
    </script>
    ${textOf(scripts)}`;
  return { html: indented(html), input: input.map((line) => `${line}\n`).join('') };
}
