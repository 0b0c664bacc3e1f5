// The parts of images and canvases that are made of other APIs.

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;

  /** https://html.spec.whatwg.org/multipage/canvas.html#imagedata */
  class ImageData {
    #data;
    #width;

    /**
     * Takes the pixels and a width, or a width and a height.
     * @param {any} first @param {number} second @param {any[]} rest
     */
    constructor(first, second, ...rest) {
      const hasData = api.kindOf(first) === 'Uint8ClampedArray';
      const [height, settings] = hasData ? rest : [undefined, ...rest];
      if ((settings?.colorSpace ?? 'srgb') !== 'srgb') api.noteLack('image data whose color space is not sRGB');
      this.#width = (hasData ? second : first) >>> 0;
      this.#data = hasData ? first : new Uint8ClampedArray(4 * this.#width * (second >>> 0));
      if (!(Number.isInteger(this.height) && this.height > 0) || (hasData && (height ?? this.height) !== this.height)) {
        throw new DOMException('The size is zero, or does not fit the data.', 'IndexSizeError');
      }
      // As in Chromium, each has its own property too, which a loop over the pixels reads far quicker.
      Object.defineProperty(api.wrap(this), 'data', { value: this.#data, enumerable: true, configurable: true });
    }

    get data() {
      return this.#data;
    }

    get width() {
      return this.#width;
    }

    get height() {
      return this.#data.length / 4 / this.#width;
    }

    get colorSpace() {
      return 'srgb';
    }
  }
  api.define(ImageData, { isConstructible: true });

  /** @param {globalThis.ImageData | number} width @param {number} [height] */
  function createImageData(width, height) {
    return api.is(width, 'ImageData')
      ? new ImageData(width.width, width.height)
      : new ImageData(
          .../** @type {[number, number]} */ ([width, height].map((it) => api.enforceRange(Math.abs(it), 2 ** 31))),
        );
  }

  /** @param {HTMLCanvasElement} canvas @param {(blob: Blob) => void} callback @param {any[]} format */
  function toBlob(canvas, callback, ...format) {
    const [, type, encoded] = /^data:(.+);base64,(.*)/.exec(canvas.toDataURL(...format)) ?? [];
    const blob = type ? new api.Blob([Uint8Array.from(api.atob(encoded), (it) => it.charCodeAt(0))], { type }) : null;
    api.afterRoundTrip('`toBlob` result', function* () {
      yield () => callback(blob);
    });
  }

  return { ImageData, createImageData, toBlob };
};
