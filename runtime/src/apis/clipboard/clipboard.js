// https://w3c.github.io/clipboard-apis/#clipboard-interface

/** @param {Api} api */
(api) => {
  'use strict';

  /** @param {string} method @param {string | undefined} refusal */
  const answer = (method, refusal) =>
    new Promise((resolve, reject) => {
      api.afterRoundTrip(`\`${method}\` result`, () => {
        if (!refusal) return resolve(undefined);
        return reject(
          new api.DOMException(`Failed to execute '${method}' on 'Clipboard': ${refusal}`, 'NotAllowedError'),
        );
      });
    });

  class Clipboard {
    /** A browser would ask the user, and jsloop has nobody to ask. */
    readText() {
      return answer('readText', 'Read permission denied.');
    }

    /** @param {string} text */
    writeText(text) {
      return answer('writeText', api.writeClipboard(`${text}`) ? undefined : 'Write permission denied.');
    }
  }
  api.define(Clipboard, { promises: ['readText', 'writeText'] });

  return { Clipboard, clipboard: new Clipboard() };
};
