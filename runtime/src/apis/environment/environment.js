// What a page is told of its browser. It is the same on every machine, so that runs repeat.

/** @param {Api} api */
(api) => {
  'use strict';
  const MOST_RANDOM_BYTES = 65536;

  const FACTS = {
    userAgent: 'Mozilla/5.0 (X11; Linux x86_64) jsloop',
    appCodeName: 'Mozilla',
    appName: 'Netscape',
    appVersion: '5.0 (X11; Linux x86_64) jsloop',
    platform: 'Linux x86_64',
    product: 'Gecko',
    vendor: '',
    language: 'en-US',
    languages: Object.freeze(['en-US', 'en']),
    cookieEnabled: true,
    hardwareConcurrency: 4,
    maxTouchPoints: 0,
    onLine: !api.isOffline(),
  };

  /** Gives an interface its read-only members. @param {() => void} kind */
  function withFacts(kind) {
    for (const [name, value] of Object.entries(FACTS))
      Object.defineProperty(kind.prototype, name, { get: () => value, enumerable: true, configurable: true });
    return kind;
  }
  const Navigator = withFacts(function Navigator() {
    throw new TypeError('Illegal constructor');
  });
  const WorkerNavigator = withFacts(function WorkerNavigator() {
    throw new TypeError('Illegal constructor');
  });
  const navigator = Object.create((api.document ? Navigator : WorkerNavigator).prototype);

  const screen = {
    [Symbol.toStringTag]: 'Screen',
    colorDepth: 24,
    pixelDepth: 24,
    get width() {
      return api.viewport().width;
    },
    get height() {
      return api.viewport().height;
    },
    get availWidth() {
      return this.width;
    },
    get availHeight() {
      return this.height;
    },
  };

  /** @param {Bytes} bytes */
  function asUUID(bytes) {
    [bytes[6], bytes[8]] = [(bytes[6] & 0x0f) | 0x40, (bytes[8] & 0x3f) | 0x80];
    return Array.from(
      bytes,
      (it, index) => ([4, 6, 8, 10].includes(index) ? '-' : '') + it.toString(16).padStart(2, '0'),
    ).join('');
  }

  /** For names that are no secret, and that should not make runs differ. */
  const repeatableUUID = () => asUUID(api.repeatableBytes(16));

  const crypto = {
    [Symbol.toStringTag]: 'Crypto',
    /** @param {ArrayBufferView} array */
    getRandomValues(array) {
      if (!/Int|Uint/.test(ArrayBuffer.isView(array) && Object.prototype.toString.call(array))) {
        throw new api.DOMException('The array is not one of integers.', 'TypeMismatchError');
      }
      if (array.byteLength > MOST_RANDOM_BYTES)
        throw new api.DOMException(`No more than ${MOST_RANDOM_BYTES} bytes can be had at once.`, 'QuotaExceededError');
      new Uint8Array(array.buffer, array.byteOffset).set(api.randomBytes(array.byteLength));
      return array;
    },
    randomUUID() {
      return asUUID(api.randomBytes(16));
    },
  };
  if (globalThis.isSecureContext === false) delete crypto.randomUUID;

  return { Navigator, WorkerNavigator, crypto, navigator, repeatableUUID, screen };
};
