/** Runs in the page's own world, and asks a code editor for its text. To select and copy would move the focus and the caret. */
import { CODE_EDITORS } from '../../protocol/field-api.ts';

interface HasValue {
  getValue?(): unknown;
}

interface CodeMirrorView {
  state?: { doc?: { toString(): string } };
}

/** What CodeMirror 5 and Ace hang on their element. */
interface Editor extends HTMLElement {
  CodeMirror?: HasValue;
  env?: { editor?: HasValue };
}

/** What the versions of CodeMirror 6 hang on their lines. */
interface Lines extends HTMLElement {
  cmTile?: { root?: { view?: CodeMirrorView } };
  cmView?: { view?: CodeMirrorView };
}

interface WithMonaco {
  monaco?: { editor?: { getEditors?(): (HasValue & { getDomNode(): unknown })[] } };
}

/** Declared by the function that this script is pasted into. */
declare let entry: (given: HTMLElement) => { text: string; whole: boolean };

entry = (given) => {
  const editor: Editor = given.closest<Editor>(CODE_EDITORS) ?? given.querySelector<Editor>(CODE_EDITORS) ?? given;
  const lines: Lines =
    editor.querySelector<Lines>('.cm-content,.CodeMirror-code,.ace_text-layer,.view-lines') ?? editor;
  const view = lines.cmTile?.root?.view ?? lines.cmView?.view;
  const monaco = (globalThis as WithMonaco).monaco?.editor?.getEditors?.().find((each) => each.getDomNode() === editor);
  const whole = view?.state?.doc?.toString() ?? (editor.CodeMirror ?? editor.env?.editor ?? monaco)?.getValue?.();
  return typeof whole === 'string' ? { text: whole, whole: true } : { text: lines.innerText, whole: false };
};

export type Entry = typeof entry;
