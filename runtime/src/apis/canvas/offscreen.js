// https://html.spec.whatwg.org/multipage/canvas.html#the-offscreencanvas-interface
// https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#images-2

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException, is, unwrap } = api;
  /** @type {Picture} */
  const NOTHING = { pixels: null, width: 0, height: 0, isTainted: false };
  const CONTEXTS = ['2d', 'bitmaprenderer', 'webgl', 'webgl2', 'webgpu'];
  /** In milliseconds, between two frames for a placeholder. */
  const LEAST_INTERVAL = 8;

  const unusable = (/** @type {string} */ problem) => new DOMException(problem, 'InvalidStateError');
  const side = (/** @type {unknown} */ given) => api.enforceRange(given, Number.MAX_SAFE_INTEGER);

  class ImageBitmap {
    /** @param {Picture} picture */
    constructor(picture) {
      this.picture = picture;
    }

    get width() {
      return this.picture.width;
    }

    get height() {
      return this.picture.height;
    }

    close() {
      this.picture = NOTHING;
    }
  }
  api.define(ImageBitmap);

  class ImageBitmapRenderingContext {
    #show;

    /** @param {object} canvas @param {(picture: Picture) => void} show */
    constructor(canvas, show) {
      this.canvas = canvas;
      this.#show = show;
    }

    /** @param {unknown} given */
    transferFromImageBitmap(given) {
      const bitmap = unwrap(given, 'ImageBitmap');
      if (!bitmap && given !== null) throw new TypeError("Parameter 1 is not of type 'ImageBitmap'.");
      this.#show(bitmap ? pictureToDraw(given) : NOTHING);
      bitmap?.close();
    }
  }
  api.define(ImageBitmapRenderingContext, { readonly: ['canvas'] });

  class OffscreenCanvas {
    bitmap = api.createBitmap();
    size = [0, 0];
    /** The kind of its context, or `detached`. */
    mode = '';
    /** It leads to the placeholder, if there is one. @type {MessagePort} */
    port;
    /** @type {object} */
    #context;
    #isFrameDue = false;
    #lastFrame = -Infinity;

    /** @param {number} width @param {number} height */
    constructor(width, height) {
      this._resize(side(width), side(height));
    }

    /** @param {number} width @param {number} height */
    _resize(width, height) {
      this.size = [width, height];
      api.resizeBitmap(this.bitmap, Math.min(width, 2 ** 31), Math.min(height, 2 ** 31));
      this.#queueFrame();
    }

    #queueFrame() {
      if (!this.port || this.#isFrameDue) return;
      this.#isFrameDue = true;
      const send = () => {
        [this.#isFrameDue, this.#lastFrame] = [false, api.now()];
        if (!this.port) return;
        const { pixels, ...rest } = api.pictureOfBitmap(this.bitmap, true);
        api.postOnPort.call(this.port, [api.wrap(new ImageBitmap({ ...rest, pixels, isTainted: false })), rest]);
      };
      api.queueTask(
        'DOM manipulation',
        "offscreen canvas's frame",
        send,
        Math.max(0, this.#lastFrame + LEAST_INTERVAL - api.now()),
      );
    }

    #checkAttached() {
      if (this.mode === 'detached') throw unusable('The OffscreenCanvas object is detached.');
    }

    get width() {
      return this.size[0];
    }

    set width(width) {
      this._resize(side(width), this.height);
    }

    get height() {
      return this.size[1];
    }

    set height(height) {
      this._resize(this.width, side(height));
    }

    /** @param {string} given @param {unknown} [settings] */
    getContext(given, settings = undefined) {
      const kind = api.enumeration(`${given}`, 'OffscreenRenderingContextType', CONTEXTS);
      this.#checkAttached();
      if (this.mode) return this.mode === kind ? this.#context : null;
      if (kind.startsWith('web')) return api.noteLack(`a ${kind} canvas`) ?? null;
      const show = (/** @type {Picture} */ picture) => {
        this._resize(picture.width || this.width, picture.height || this.height);
        api.replaceBitmap(this.bitmap, picture);
      };
      this.mode = kind;
      this.#context =
        kind === '2d'
          ? api.contextOfBitmap(this.bitmap, settings, api.wrap(this), () => this.#queueFrame())
          : new ImageBitmapRenderingContext(api.wrap(this), show);
      return this.#context;
    }

    transferToImageBitmap() {
      this.#checkAttached();
      if (!this.mode) throw unusable('Cannot transfer an ImageBitmap from an OffscreenCanvas with no context.');
      const picture = api.pictureOfBitmap(this.bitmap, false);
      api.replaceBitmap(this.bitmap, NOTHING);
      return new ImageBitmap(picture);
    }

    /** @param {unknown} [options] */
    convertToBlob(options = undefined) {
      const { quality, type = '' } = api.dictionary(options);
      this.#checkAttached();
      const picture = api.pictureOfBitmap(this.bitmap, false);
      if (picture.isTainted) throw new DOMException('A tainted canvas may not be exported.', 'SecurityError');
      if (!picture.pixels) throw new DOMException('The size of the OffscreenCanvas is zero.', 'IndexSizeError');
      if (!this.mode) throw unusable('The OffscreenCanvas has no rendering context.');
      const [used, bytes] = api.encodePicture(picture, `${type}`.toLowerCase());
      if (used !== 'image/png' && quality >= 0 && quality <= 1)
        api.noteLack('a choice of quality in encoding a canvas');
      return later('`convertToBlob` result', () => new api.Blob([bytes], { type: used }));
    }
  }
  api.define(OffscreenCanvas, {
    isConstructible: true,
    handlers: ['contextlost', 'contextrestored'],
    promises: ['convertToBlob'],
  });

  /** @param {string} name @param {() => unknown} make */
  const later = (name, make) =>
    new Promise((resolve, reject) => {
      api.afterRoundTrip(name, () => {
        try {
          resolve(make());
        } catch (error) {
          reject(error);
        }
      });
    });

  /**
   * https://html.spec.whatwg.org/multipage/canvas.html#check-the-usability-of-the-image-argument
   * @param {unknown} source
   */
  function pictureToDraw(source) {
    const [bitmap, canvas] = [unwrap(source, 'ImageBitmap'), unwrap(source, 'OffscreenCanvas')];
    if (!bitmap && !canvas) throw new TypeError('The source is not an image, a canvas or an ImageBitmap.');
    /** @type {Picture} */
    const picture = bitmap?.picture ?? api.pictureOfBitmap(canvas.bitmap, false);
    if (!picture.pixels) throw unusable('The image source is detached, or has a width or height of 0.');
    return picture;
  }

  /** @param {any} source @param {any[]} rest The options, or a rectangle and then the options. */
  function createImageBitmap(source, ...rest) {
    if (rest.length === 2 || rest.length === 3) throw new TypeError('It takes 1, 2, 5 or 6 arguments.');
    const area = rest.length > 3 ? rest.splice(0, 4).map((it) => it | 0) : undefined;
    const { imageOrientation, resizeHeight, resizeQuality, resizeWidth } = api.dictionary(rest[0]);
    const flips = api.enumeration(imageOrientation, 'ImageOrientation', ['from-image', 'flipY', 'none']) === 'flipY';
    const smooths =
      api.enumeration(resizeQuality, 'ResizeQuality', ['low', 'pixelated', 'medium', 'high']) !== 'pixelated';
    const [wantedWidth, wantedHeight] = [resizeWidth, resizeHeight].map((it) =>
      it === undefined ? it : api.enforceRange(it, 2 ** 32 - 1),
    );
    if (area && !(area[2] && area[3])) throw new RangeError('The width or the height of the rectangle is 0.');
    if (wantedWidth === 0 || wantedHeight === 0) throw unusable('The width or the height to resize to is 0.');

    /** @param {Picture} picture */
    function finish(picture) {
      if (picture.pixels && (area || flips || wantedWidth || wantedHeight)) {
        const [x, y, across, down] = area ?? [0, 0, picture.width, picture.height];
        const scale = wantedWidth / Math.abs(across) || wantedHeight / Math.abs(down) || 1;
        const [width, height] = [
          wantedWidth ?? Math.ceil(Math.abs(across) * scale),
          wantedHeight ?? Math.ceil(Math.abs(down) * scale),
        ];
        // It is cropped first, so that scaling blends in nothing from outside.
        if (area)
          picture = api.redrawPicture(picture, x, y, across, down, Math.abs(across), Math.abs(down), false, false);
        picture = api.redrawPicture(picture, 0, 0, picture.width, picture.height, width, height, flips, smooths);
      }
      if (!picture.pixels) throw unusable('The source image could not be decoded, or is too large.');
      return api.wrap(new ImageBitmap(picture));
    }

    if (is(source, 'Blob'))
      return later('`createImageBitmap` result', () => finish(api.decodePicture(api.bytesOfBlob(source))));
    // Deviation: in Chromium, a source that needs no decoding needs no task either.
    if (is(source, 'ImageData')) return Promise.resolve(finish(api.pictureOfRows(source.data, source.width)));
    const isElement = is(source, 'HTMLImageElement') || is(source, 'HTMLCanvasElement');
    return Promise.resolve(finish(isElement ? api.pictureOfElement(source) : pictureToDraw(source)));
  }

  /** @param {HTMLCanvasElement} element @param {Picture} picture */
  function showFrame(element, picture) {
    if (picture.pixels && element.width !== picture.width) element.width = picture.width;
    if (picture.pixels && element.height !== picture.height) element.height = picture.height;
    api.showPicture(element, picture);
  }

  /** @param {HTMLCanvasElement} element */
  function transferControlToOffscreen(element) {
    const [canvas, [near, far]] = [new OffscreenCanvas(element.width, element.height), api.entangledPorts()];
    api.addEventListener.call(near, 'message', (/** @type {any} */ { data: [bitmap, rest] }) => {
      showFrame(element, { ...unwrap(bitmap, 'ImageBitmap').picture, ...rest });
    });
    api.startPort.call(near);
    return Object.assign(canvas, { port: far });
  }

  /** @param {HTMLCanvasElement} element */
  const bitmapRendererFor = (element) =>
    new ImageBitmapRenderingContext(element, (picture) => api.showPicture(element, picture));

  /** @param {string} problem */
  const refuse = (problem) => new DOMException(problem, 'DataCloneError');

  /** @type {Api['pictureTransfers']} */
  const pictureTransfers = {
    fieldsOf(bitmap) {
      const { pixels, width, height, isTainted } = unwrap(bitmap, 'ImageBitmap').picture;
      if (!pixels || isTainted) throw refuse('An ImageBitmap that is detached or tainted could not be cloned.');
      return [pixels, width, height];
    },
    bitmapOf: (/** @type {any[]} */ [pixels, width, height]) =>
      api.wrap(new ImageBitmap({ pixels, width, height, isTainted: false })),
    check(transferred) {
      const mode = unwrap(transferred, 'OffscreenCanvas')?.mode;
      if (mode === undefined) pictureTransfers.fieldsOf(transferred);
      else if (mode === 'detached') throw refuse('An OffscreenCanvas could not be cloned because it was detached.');
      else if (mode) throw unusable('An OffscreenCanvas could not be transferred because it had a rendering context.');
    },
    close: (bitmap) => unwrap(bitmap, 'ImageBitmap').close(),
    send(wrapper) {
      const canvas = unwrap(wrapper, 'OffscreenCanvas');
      const { port, size } = canvas;
      Object.assign(canvas, { mode: 'detached', port: undefined })._resize(0, 0);
      return [port ?? api.entangledPorts()[0], [...size, Boolean(port)]];
    },
    receive: (port, /** @type {any[]} */ [width, height, isShown]) =>
      api.wrap(Object.assign(new OffscreenCanvas(width, height), { port: isShown ? port : undefined })),
  };

  return {
    ImageBitmap,
    ImageBitmapRenderingContext,
    OffscreenCanvas,
    bitmapRendererFor,
    createImageBitmap,
    pictureToDraw,
    pictureTransfers,
    transferControlToOffscreen,
  };
};
