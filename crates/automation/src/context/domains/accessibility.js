// Lists each element under `root` that has the wanted role and name, each followed by those two.
// The roles have Chromium's names. https://w3c.github.io/html-aam/ and https://w3c.github.io/accname/

/** @param {Element | Document | ShadowRoot} root @param {{role: string | null, name: string | null}} wanted */
(root, wanted) => {
  'use strict';

  /** From `tag:role` or, where the two are the same, `tag`. @param {string} pairs */
  const table = (pairs) => new Map(pairs.split(/\s+/).map((pair) => [pair.split(':')[0], pair.split(':').at(-1)]));

  const ROLES = table(`address:group article aside:complementary blockquote button caption code dd:definition
    del:deletion details:group dialog dt:term em:emphasis fieldset:group figure form h1:heading h2:heading h3:heading
    h4:heading h5:heading h6:heading hgroup:group hr:separator iframe:Iframe img:image ins:insertion label:LabelText
    li:listitem main mark menu:list meter nav:navigation ol:list optgroup:group option output:status p:paragraph
    progress:progressbar search strong sub:subscript summary:DisclosureTriangle sup:superscript svg:image table td:cell
    textarea:textbox tfoot:rowgroup thead:rowgroup time tr:row ul:list`);
  const INPUT_ROLES = table(`button checkbox color:ColorWell date:Date file:button image:button number:spinbutton radio
    range:slider reset:button search:searchbox submit:button time:InputTime`);
  const NAMED_BY_CONTENT = table(`button cell checkbox columnheader DisclosureTriangle gridcell heading link menuitem
    menuitemcheckbox menuitemradio option radio rowheader switch tab term tooltip treeitem`);
  const SYNONYMS = table('img:image presentation:none');
  const CAPTIONS = table('fieldset:legend svg:title table:caption');
  const DEFAULT_LABELS = table('image:Submit reset:Reset submit:Submit');

  /** @param {any} element @returns {string} */
  function roleOf(element) {
    const [given] = (element.getAttribute('role') ?? '').trim().toLowerCase().split(/\s+/);
    if (given) return SYNONYMS.get(given) ?? given;
    const isOfSection = () => element.closest('article, aside, main, nav, section');
    switch (element.localName) {
      case 'a':
      case 'area':
        return element.hasAttribute('href') ? 'link' : 'generic';
      case 'footer':
        return isOfSection() ? 'sectionfooter' : 'contentinfo';
      case 'header':
        return isOfSection() ? 'sectionheader' : 'banner';
      case 'img':
        return element.getAttribute('alt') === '' ? 'none' : 'image';
      case 'input':
        return element.hasAttribute('list') ? 'combobox' : (INPUT_ROLES.get(element.type) ?? 'textbox');
      case 'section':
        return element.matches('[aria-label], [aria-labelledby], [title]') ? 'region' : 'generic';
      case 'select':
        return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
      case 'th':
        return element.matches('[scope^=row], :not([scope]):has(~ td)') ? 'rowheader' : 'columnheader';
      default:
        return ROLES.get(element.localName) ?? 'generic';
    }
  }

  /** In the tree as it is shown. @param {any} node @returns {any[]} */
  function childrenOf(node) {
    const assigned = node.assignedNodes?.() ?? [];
    return assigned.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
  }

  /** With all that is in it. @param {Element} element */
  function isHidden(element) {
    const isFolded = element.matches('details:not([open]) > :not(summary)');
    if (isFolded || element.matches('[aria-hidden=true], [inert]')) return true;
    // A closed `<select>` gives its options no boxes.
    return element.matches('select *') ? element.matches('[hidden]') : getComputedStyle(element).display === 'none';
  }

  /** @param {Element} element @param {Set<Node>} seen */
  function contentOf(element, seen) {
    const parts = childrenOf(element).map((child) => {
      if (child.nodeType === Node.TEXT_NODE) return child.data;
      if (child.nodeType !== Node.ELEMENT_NODE || isHidden(child)) return '';
      const { display, visibility } = getComputedStyle(child);
      const text = visibility === 'visible' ? textOf(child, seen, true) : '';
      return display === 'inline' && !child.matches('br, img') ? text : ` ${text} `;
    });
    const generated = (/** @type {string} */ pseudo) => /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1];
    return [generated('::before'), ...parts, generated('::after')].join('');
  }

  /** What the language itself gives it. @param {any} element @param {Set<Node>} seen @returns {string} */
  function nativeLabelOf(element, seen) {
    const caption = [...element.children].find((child) => child.localName === CAPTIONS.get(element.localName));
    const labels = caption ? [caption] : [...(element.labels ?? [])];
    if (labels.length) return labels.map((label) => textOf(label, seen, true)).join(' ');
    if (element.matches('area, img, input[type=image][alt]')) return element.getAttribute('alt') ?? '';
    if (element.matches('option, optgroup')) return element.getAttribute('label') ?? '';
    const isButton = element.localName === 'input' && INPUT_ROLES.get(element.type) === 'button';
    return isButton ? (element.getAttribute('value') ?? DEFAULT_LABELS.get(element.type) ?? '') : '';
  }

  /** @param {any} element @param {Set<Node>} seen @param {boolean} isPart Of another's name. @returns {string} */
  function textOf(element, seen, isPart) {
    if (seen.has(element)) return '';
    seen.add(element);
    const sources = [
      () => {
        const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
        const labels = ids.flatMap((/** @type {string} */ id) => element.getRootNode().getElementById?.(id) ?? []);
        const textOfLabel = (/** @type {Element} */ label) =>
          label === element ? (label.getAttribute('aria-label') ?? contentOf(label, seen)) : textOf(label, seen, true);
        return labels.map(textOfLabel).join(' ');
      },
      () => (isPart && ['textbox', 'spinbutton', 'slider'].includes(roleOf(element)) ? element.value : ''),
      () => (isPart && element.localName === 'select' ? element.selectedOptions[0]?.text : ''),
      () => element.getAttribute('aria-label'),
      () => nativeLabelOf(element, seen),
      () => (isPart || NAMED_BY_CONTENT.has(roleOf(element)) ? contentOf(element, seen) : ''),
      () => element.getAttribute('title'),
      () => element.getAttribute('placeholder'),
    ];
    for (const source of sources) {
      const text = source();
      if (text?.trim()) return text;
    }
    return isPart && element.textContent ? ' ' : '';
  }

  /** @type {unknown[]} */
  const found = [];

  /** @param {any} element */
  function consider(element) {
    const role = roleOf(element);
    if (role === 'none' || (wanted.role ?? role) !== role) return;
    if (getComputedStyle(element.closest('select') ?? element).visibility !== 'visible') return;
    const name = textOf(element, new Set(), false)
      .replace(/[\t\n\f\r ]+/g, ' ')
      .trim();
    if ((wanted.name ?? name) === name) found.push(element, role, name);
  }

  /** @param {any} node */
  function search(node) {
    if (node.nodeType === Node.ELEMENT_NODE) {
      if (isHidden(node)) return;
      consider(node);
    }
    childrenOf(node).forEach(search);
  }

  search(root);
  return found;
};
