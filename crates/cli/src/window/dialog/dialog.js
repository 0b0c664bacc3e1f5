// Shows what a page asks with `alert`, `confirm` or `prompt`, and gives the user's answer.

/**
 * @typedef {object} DialogHost
 * @property {() => {kind: 'Alert' | 'Confirm' | 'Prompt', message: string, text: string}} question
 * @property {(text: string | null) => void} answer Null dismisses the dialog.
 */

{
  const host = /** @type {DialogHost} */ (/** @type {unknown} */ (globalThis));
  const { kind, message, text } = host.question();
  const field = document.querySelector('input');
  const dismiss = document.getElementById('dismiss');

  document.querySelector('p').textContent = message;
  field.value = text;
  if (kind === 'Prompt') {
    field.focus();
    field.select();
  } else {
    field.remove();
    document.getElementById('accept').focus();
  }
  if (kind === 'Alert') dismiss.remove();

  document.querySelector('form').addEventListener('submit', (event) => {
    event.preventDefault();
    host.answer(field.value);
  });
  dismiss.addEventListener('click', () => host.answer(null));
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape') host.answer(null);
    // A key that is still down from the last dialog must not answer this one.
    if (event.repeat && event.key === 'Enter') event.preventDefault();
  });
}
