/** Values that only the page's own scripts know: a code editor's whole text, and a component's property. */
import { PagehandError } from '../core/errors.ts';
import { CODE_EDITORS } from '../core/field-api.ts';
import type { Target } from '../core/target.ts';
import { evaluate } from './evaluate.ts';
import type { Page } from './page.ts';

/** Asks CodeMirror 6 and 5, Ace and Monaco. To select and copy would move the focus and the caret. */
const EDITOR_TEXT = `(given) => {
  const editor = given.closest('${CODE_EDITORS}') ?? given.querySelector('${CODE_EDITORS}') ?? given;
  const lines = editor.querySelector('.cm-content,.CodeMirror-code,.ace_text-layer,.view-lines') ?? editor;
  const view = lines.cmTile?.root?.view ?? lines.cmView?.view;
  const monaco = globalThis.monaco?.editor?.getEditors?.().find((each) => each.getDomNode() === editor);
  const whole = view?.state?.doc?.toString() ?? (editor.CodeMirror ?? editor.env?.editor ?? monaco)?.getValue?.();
  return typeof whole === 'string' ? { text: whole, whole: true } : { text: lines.innerText, whole: false };
}`;

export async function editorText(page: Page, target: Target): Promise<{ text: string; whole: boolean }> {
  const { text, whole } = (await evaluate(page, EDITOR_TEXT, [target])) as Record<string, unknown>;
  return { text: String(text), whole: whole === true };
}

/** Several values are a line each, as for a native list. */
export async function componentValue(page: Page, target: Target, name: string): Promise<string> {
  const value = await evaluate(page, '(host) => host.value', [target]);
  if (value === undefined) throw new PagehandError('no-value', `${name} has no value`, 'pagehand get text <target>');
  return [value ?? []]
    .flat()
    .map((each) => (typeof each === 'string' ? each : JSON.stringify(each)))
    .join('\n');
}
