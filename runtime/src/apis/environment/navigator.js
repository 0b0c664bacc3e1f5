// What a page is told of its browser. It is the same on every machine, so that runs repeat.

/** @param {Api} api */
(api) => {
  'use strict';
  const FACTS = {
    appCodeName: 'Mozilla',
    appName: 'Netscape',
    platform: 'Linux x86_64',
    product: 'Gecko',
    vendor: '',
    cookieEnabled: true,
    hardwareConcurrency: 4,
    maxTouchPoints: 0,
  };

  /** It stays the same list until the languages change. */
  let languages = { header: '', list: /** @type {readonly string[]} */ ([]) };

  class Shared {
    get userAgent() {
      return api.userAgent();
    }

    get appVersion() {
      return this.userAgent.slice(this.userAgent.indexOf('/') + 1);
    }

    get language() {
      return this.languages[0];
    }

    get languages() {
      const header = api.acceptedLanguages();
      if (header !== languages.header)
        languages = { header, list: Object.freeze(header.split(',').map((item) => item.split(';')[0].trim())) };
      return languages.list;
    }

    get onLine() {
      return !api.isOffline();
    }

    get locks() {
      return api.lockManager;
    }
  }

  class Navigator extends Shared {
    get webdriver() {
      return api.isControlled();
    }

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
