import { basicSetup, EditorView } from 'codemirror';

window.six = new EditorView({ doc: 'old\ntext', extensions: [basicSetup], parent: document.querySelector('#cm6') });
