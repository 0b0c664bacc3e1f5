// What the collections of a form and of a select add to plain ones.

/** @param {Api} api */
(api) => {
  'use strict';
  /**
   * https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#dom-htmloptionscollection-setter
   * @param {HTMLSelectElement} select @param {number} index @param {unknown} option
   */
  function setOption(select, index, option) {
    if (option === null || option === undefined) return select.remove(index);
    if (!api.is(option, 'HTMLOptionElement')) throw new TypeError('The value is not an option.');
    if (index < select.length) return select.item(index).replaceWith(option);
    select.length = index;
    return select.append(option);
  }

  /** @param {HTMLCollection} options @param {any} select */
  function asOptionsCollection(options, select) {
    for (const name of ['length', 'selectedIndex']) {
      Object.defineProperty(options, name, { get: () => select[name], set: Reflect.set.bind(null, select, name) });
    }
    for (const name of ['add', 'remove']) Object.defineProperty(options, name, { value: select[name].bind(select) });
    return api.disguise(options, {
      set(_, key, value) {
        if (!/^\d+$/.test(String(key))) return Reflect.set(options, key, value);
        setOption(select, Number(key), value);
        return true;
      },
    });
  }

  /** @param {NodeListOf<HTMLInputElement>} list */
  function asRadioNodeList(list) {
    const radios = [...list].filter((it) => it.type === 'radio');
    return Object.defineProperty(list, 'value', {
      get: () => radios.find((it) => it.checked)?.value ?? '',
      set(value) {
        const radio = radios.find((it) => it.value === `${value}`);
        if (radio) radio.checked = true;
      },
    });
  }

  /** No file is ever chosen. https://w3c.github.io/FileAPI/#filelist-section */
  class FileList {
    get length() {
      return 0;
    }

    /** @param {number} _index @returns {File} */
    item(_index) {
      return null;
    }

    /** @returns {File} */
    _item() {
      return undefined;
    }
  }
  api.define(FileList);

  const emptyFileList = () => new FileList();

  return { asOptionsCollection, asRadioNodeList, emptyFileList, setOption };
};
