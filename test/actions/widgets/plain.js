import { basicSetup, EditorView } from 'codemirror';
import flatpickr from 'flatpickr';
import IMask from 'imask';
import Quill from 'quill';
import Sortable from 'sortablejs';

const find = (selector) => document.querySelector(selector);
window.code = new EditorView({ doc: 'old();\nolder();', extensions: [basicSetup], parent: find('#code') });
window.quill = new Quill('#rich', { theme: 'snow' });
window.picker = flatpickr('#day', { defaultDate: '2030-05-01' });
window.mask = IMask(find('#phone'), { mask: '(000) 000-0000' });
window.blanks = IMask(find('#blanks'), { mask: '+{1} (000) 000-0000', lazy: false });
Sortable.create(find('#pointer'), { forceFallback: true, animation: 100 });
Sortable.create(find('#native'));
