/** Values that only the page's own scripts know: a code editor's whole text, and a component's property. */
import { PagehandError } from '../../base/errors.ts';
import type { Target } from '../../protocol/target.ts';
import { evaluate } from './evaluate.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';

export async function editorText(page: TabScope, target: Target): Promise<{ text: string; whole: boolean }> {
  const source = await injectedFunction('main-world/editor-text.ts', 'eval');
  const { text, whole } = (await evaluate(page, source, [target])) as Record<string, unknown>;
  return { text: String(text), whole: whole === true };
}

/** Several values are a line each, as for a native list. */
export async function componentValue(page: TabScope, target: Target, name: string): Promise<string> {
  const value = await evaluate(page, '(host) => host.value', [target]);
  if (value === undefined) throw new PagehandError('no-value', `${name} has no value`, 'pagehand get text <target>');
  return [value ?? []]
    .flat()
    .map((each) => (typeof each === 'string' ? each : JSON.stringify(each)))
    .join('\n');
}
