import { baseKeymap, toggleMark } from 'prosemirror-commands';
import { history, undo } from 'prosemirror-history';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';

const plugins = [history(), keymap({ 'Mod-b': toggleMark(schema.marks.strong), 'Mod-z': undo }), keymap(baseKeymap)];
const view = new EditorView(editor, {
  state: EditorState.create({ schema, plugins }),
  dispatchTransaction(transaction) {
    view.updateState(view.state.apply(transaction));
    if (transaction.docChanged) console.log(`${view.state.doc}`, view.state.selection.from);
  },
});
document.querySelector('button').onclick = () => {
  console.log(view.dom.innerHTML);
  console.log('done');
};
