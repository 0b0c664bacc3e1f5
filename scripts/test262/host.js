// Runs in the page before each test. It gives what test262 asks of a host, and prints what goes uncaught.
// Tests break built-ins on purpose, so the listeners use none that they have not saved.

{
  const { log } = console;
  const toText = String;

  Object.assign(globalThis, {
    print: (/** @type {unknown} */ text) => log(toText(text)),
    $262: {
      global: globalThis,
      /** A script element gives no completion value, so this gives none. @param {string} code */
      evalScript(code) {
        const outerErrors = nestedErrors;
        const errors = (nestedErrors = /** @type {unknown[]} */ ([]));
        document.head.appendChild(Object.assign(document.createElement('script'), { text: code }));
        nestedErrors = outerErrors;
        if (errors.length) throw errors[0];
      },
      /** @param {ArrayBuffer} buffer */
      detachArrayBuffer(buffer) {
        if (!buffer.detached) structuredClone(buffer, { transfer: [buffer] });
      },
    },
  });

  /** Where errors go while `evalScript` runs. @type {unknown[]} */
  let nestedErrors = null;

  addEventListener(
    'error',
    (event) => {
      event.preventDefault();
      const { error } = event;
      if (nestedErrors) nestedErrors[nestedErrors.length] = error;
      else if (event.message === undefined) log('Test262:Uncaught:a script was not loaded');
      else log(`Test262:Uncaught:${error?.constructor?.name}: ${toText(error?.message ?? error)}`);
    },
    true,
  );

  // Tests leave rejections unhandled on purpose.
  addEventListener('unhandledrejection', (event) => event.preventDefault());
}
