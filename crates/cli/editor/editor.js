/*! Bundled with CodeMirror and Lezer, copyright Marijn Haverbeke and others, under the MIT licence. */
// The playground's editor. Its colours are those of the report's style sheet.

import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { html } from '@codemirror/lang-html';
import { javascript } from '@codemirror/lang-javascript';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { Compartment, Prec } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName], class: 'keyword' },
  { tag: [tags.string, tags.regexp, tags.attributeValue], class: 'string' },
  { tag: [tags.number, tags.bool, tags.null], class: 'number' },
  { tag: tags.comment, class: 'comment' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: 'callee' },
]);
const CURRENT = Decoration.line({ class: 'current' });

/** @param {HTMLElement} parent @param {{label: string, onChange(): void, onRun(): void}} options */
export function createEditor(parent, { label, onChange, onRun }) {
  const [language, mark] = [new Compartment(), new Compartment()];
  function run() {
    onRun();
    return true;
  }
  const view = new EditorView({
    parent,
    extensions: [
      [lineNumbers(), history(), indentOnInput(), bracketMatching(), syntaxHighlighting(COLOURS)],
      // Tab is left to the browser, so that the keyboard can leave the editor.
      keymap.of([...defaultKeymap, ...historyKeymap]),
      Prec.high(keymap.of([{ key: 'Mod-Enter', run }])),
      [language.of([]), mark.of([]), EditorView.contentAttributes.of({ 'aria-label': label })],
      EditorView.updateListener.of((update) => update.docChanged && queueMicrotask(onChange)),
    ],
  });
  return {
    text: () => view.state.doc.toString(),
    /** @param {string} insert */
    setText: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    /** @param {string} extension */
    setLanguage(extension) {
      const script = javascript({ typescript: extension.includes('ts'), jsx: extension.endsWith('x') });
      view.dispatch({ effects: language.reconfigure(extension === 'html' ? html() : script) });
    },
    /** @param {number | undefined} line */
    markLine(line) {
      const from = line <= view.state.doc.lines ? view.state.doc.line(line).from : undefined;
      const marks = Decoration.set(from === undefined ? [] : [CURRENT.range(from)]);
      const scrolls = from === undefined ? [] : [EditorView.scrollIntoView(from, { yMargin: 40 })];
      view.dispatch({ effects: [mark.reconfigure(EditorView.decorations.of(marks)), ...scrolls] });
    },
  };
}
