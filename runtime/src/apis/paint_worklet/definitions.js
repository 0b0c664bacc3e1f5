// https://drafts.css-houdini.org/css-paint-api/#registering-custom-paint

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;

  /** @typedef {{Painter: new () => object, paint: Function, instance?: object, isBroken?: boolean}} Definition */
  /** @type {Map<string, Definition>} */
  const definitions = new Map();

  class PaintSize {
    /** @type {number} */
    #width;
    /** @type {number} */
    #height;

    /** @param {number} width @param {number} height */
    constructor(width, height) {
      [this.#width, this.#height] = [width, height];
    }

    get width() {
      return this.#width;
    }

    get height() {
      return this.#height;
    }
  }
  api.define(PaintSize);

  /**
   * https://drafts.css-houdini.org/css-paint-api/#dom-paintworkletglobalscope-registerpaint
   * @param {string} givenName @param {any} Painter
   */
  function registerPaint(givenName, Painter) {
    const name = `${givenName}`;
    const problem = (/** @type {string} */ text) =>
      `Failed to execute 'registerPaint' on 'PaintWorkletGlobalScope': ${text}`;
    if (typeof Painter !== 'function') throw new TypeError(problem("parameter 2 is not of type 'Function'."));
    if (name === '') throw new TypeError(problem('The empty string is not a valid name.'));
    if (definitions.has(name))
      throw new DOMException(problem(`A class with name:'${name}' is already registered.`), 'InvalidModificationError');
    const { inputProperties = [] } = Painter;
    if (typeof inputProperties !== 'object') throw new TypeError(problem('inputProperties is not a sequence.'));
    const properties = [...inputProperties].map((property) => `${property}`);
    const { alpha = true } = Painter.contextOptions ?? {};
    const paint = Painter.prototype?.paint;
    if (typeof paint !== 'function') throw new TypeError(problem("The 'paint' property is not a function."));
    definitions.set(name, { Painter, paint });
    api.definePaint(name, properties, Boolean(alpha));
  }

  /**
   * Returns whether there is an image. A class whose constructor has thrown is not tried again.
   * @param {string} name @param {object} context @param {number} width @param {number} height
   * @param {PropertyValue[]} values
   */
  function invokePaint(name, context, width, height, values) {
    const definition = definitions.get(name);
    if (definition.isBroken) return false;
    definition.isBroken = true;
    definition.instance ??= new definition.Painter();
    definition.isBroken = false;
    const args = [context, api.wrap(new PaintSize(width, height)), api.wrap(api.createStyleMap(values))];
    Reflect.apply(definition.paint, definition.instance, args);
    return true;
  }

  return { PaintSize, registerPaint, invokePaint };
};
