// What a page is told of its browser. It is the same on every machine, so that runs repeat.

/** @param {Api} api */
(api) => {
  'use strict';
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

  class Shared {
    get locks() {
      return api.lockManager;
    }
  }

  class Navigator extends Shared {
    get clipboard() {
      return api.clipboard;
    }

    /** @param {string} url @param {unknown} data */
    sendBeacon(url, data = null) {
      return api.sendBeacon(url, data);
    }
  }
  class WorkerNavigator extends Shared {}
  const readonly = /** @type {never[]} */ (Object.keys(FACTS));
  for (const kind of [Navigator, WorkerNavigator]) {
    const { prototype } = api.define(kind, { readonly });
    if (!api.isSecure()) ['clipboard', 'locks'].forEach((name) => delete prototype[name]);
  }

  const navigator = Object.assign(api.document ? new Navigator() : new WorkerNavigator(), FACTS);

  return { Navigator, WorkerNavigator, navigator };
};
