/** Input goes by requests, one at a time, so that it arrives in order and the driven browser can be kept from sending any. */
import type { InputBatch, PersonInput, ViewState } from '../../protocol/features/live-view.ts';
import { showNotice } from './header.ts';

const waiting: InputBatch[] = [];
let isSending = false;

export async function post(path: string, body: BodyInit): Promise<boolean> {
  const response = await fetch(path, { method: 'POST', body }).catch(() => undefined);
  if (!response?.ok) showNotice((await response?.text()) || 'That did not reach the page. Please try again.');
  return response?.ok ?? false;
}

export function send({ ask, shown = '' }: ViewState, input: PersonInput): void {
  if (!ask) return;
  let batch = waiting.at(-1);
  if (batch?.ask !== ask.id || batch.tab !== shown) waiting.push((batch = { ask: ask.id, tab: shown, inputs: [] }));
  const last = batch.inputs.at(-1);
  if (last?.type === 'move' && input.type === 'move') last.at = input.at;
  else if (last?.type === 'wheel' && input.type === 'wheel')
    last.by = { x: last.by.x + input.by.x, y: last.by.y + input.by.y };
  else batch.inputs.push(input);
  if (!isSending) void flush();
}

async function flush(): Promise<void> {
  isSending = true;
  // What follows a lost click could be a password, for a field that never got the focus.
  for (let batch; (batch = waiting.shift());) if (!(await post('input', JSON.stringify(batch)))) waiting.length = 0;
  isSending = false;
}
