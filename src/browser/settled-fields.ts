/** Reads fields back in the call that waits for their page to settle, which saves a call for each. */
import { GONE } from '../cdp/errors.ts';
import { ignoring } from '../core/errors.ts';
import type { FieldValue } from '../core/field-api.ts';
import type { Settled } from '../core/page-api.ts';
import type { Task } from '../core/task.ts';
import type { PageDocument } from './document.ts';
import type { Page } from './page.ts';

interface Watched {
  document: PageDocument;
  id: number;
  now?: SettledField;
}

/** Without a value, the field or its page has gone. */
export interface SettledField extends Pick<FieldValue, 'value'> {
  /** Nothing else in its document changed. */
  alone?: boolean;
}

const watchedBy = new WeakMap<Task, Watched[]>();

export function onceSettled(
  page: Page,
  document: PageDocument,
  id: number,
  check: (now: SettledField) => void | Promise<void>,
): void {
  const { tab, task } = page;
  const field: Watched = { document, id };
  watchedBy.set(task, [...(watchedBy.get(task) ?? []), field]);
  page.afterSettling.push(async () => {
    if (document.gone || document.frame.navigation.pending) return check({});
    // Another frame may have settled later, and changed it.
    if (field.now && tab.armed.size === 1) return check(field.now);
    return check({ ...field.now, value: await valueNow(document, id, task) });
  });
}

export async function valueNow(document: PageDocument, id: number, task: Task): Promise<string | undefined> {
  if (document.frame.navigation.pending) return undefined;
  return (await document.call('fieldValue', [id], task).catch(ignoring('dialog', ...GONE)))?.value;
}

export async function settleDocument(document: PageDocument, budget: number, task: Task): Promise<Settled> {
  const fields = watchedBy.get(task)?.filter((field) => field.document === document) ?? [];
  if (fields.length === 0) return document.call('settle', [budget], task);
  for (const field of fields) field.now = undefined;
  const { values, ...settled } = await document.call('settleAndRead', [budget, fields.map(({ id }) => id)], task);
  const alone = settled.changes.lines.length === 0;
  for (const [index, field] of fields.entries()) field.now = { value: values[index]?.value, alone };
  return settled;
}
