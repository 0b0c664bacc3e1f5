// https://w3c.github.io/clipboard-apis/#clipboard-interface

/** @param {Api} api */
(api) => {
  'use strict';

  /** @param {string} method @param {string | undefined} refusal @param {string} [text] */
  const answer = (method, refusal, text) =>
    new Promise((resolve, reject) => {
      api.afterRoundTrip(`\`${method}\` result`, () => {
        if (!refusal) return resolve(text);
        return reject(
          new api.DOMException(`Failed to execute '${method}' on 'Clipboard': ${refusal}`, 'NotAllowedError'),
        );
      });
    });

  class Clipboard {
    readText() {
      const text = api.readClipboard();
      return answer('readText', text === null ? 'Read permission denied.' : undefined, text);
    }

    /** @param {string} text */
    writeText(text) {
      return answer('writeText', api.writeClipboard(`${text}`) ? undefined : 'Write permission denied.');
    }
  }
  api.define(Clipboard, { promises: ['readText', 'writeText'] });

  return { Clipboard, clipboard: new Clipboard() };
};
