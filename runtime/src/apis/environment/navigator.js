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

  class Navigator {}
  class WorkerNavigator {}
  const readonly = /** @type {never[]} */ (Object.keys(FACTS));
  api.define(Navigator, { readonly });
  api.define(WorkerNavigator, { readonly });

  const navigator = Object.assign(api.document ? new Navigator() : new WorkerNavigator(), FACTS);

  return { Navigator, WorkerNavigator, navigator };
};
