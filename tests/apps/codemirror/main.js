import { EditorView, basicSetup } from 'codemirror';

const log = EditorView.updateListener.of(({ docChanged, state }) => {
  if (docChanged) console.log(JSON.stringify(state.doc.toString()), state.selection.main.head);
});
const view = new EditorView({ doc: 'first line\nsecond', extensions: [basicSetup, log], parent: editor });
document.querySelector('body > button').onclick = () => {
  console.log(JSON.stringify(view.contentDOM.innerText), view.coordsAtPos(3).left > view.coordsAtPos(2).left);
  console.log('done');
};
