import { oneLine, truncate } from '../../base/text.ts';
import type { Redactor } from '../../security/redactor.ts';
import type { PathStep } from './jobs.ts';

const MAX_NAME_LENGTH = 60;
const MAX_STEPS = 7;

/** A name or a string from the heap may be a secret, which could not be known for one once it is cut. */
export function heapName(name: string, redactor: Redactor, key?: string): string {
  return truncate(oneLine(redactor.text(name, key)), MAX_NAME_LENGTH);
}

function stepText({ key, name, kind }: PathStep, redactor: Redactor): string {
  const own = heapName(name, redactor, kind === 'string' ? key : undefined);
  const value = kind === 'string' ? JSON.stringify(own) : kind === 'function' ? `${own || 'function'}()` : own;
  return key === undefined ? value : `${heapName(key, redactor)} (${value})`;
}

/** `Window → … → cache (Map) → Array`. Any function of its scope keeps a variable, so the way to the last one says little. */
export function pathText(path: PathStep[], holds: PathStep[], redactor: Redactor): string {
  const variable = path.findLastIndex(({ isVariable }) => isVariable);
  const from = variable > 2 ? variable : 1;
  const texts = path.map((step) => stepText(step, redactor));
  const rest = texts.slice(from);
  const middle = rest.length > MAX_STEPS ? rest.toSpliced(3, rest.length - MAX_STEPS, '…') : rest;
  const held = holds.map((step) => stepText(step, redactor));
  return [...texts.slice(0, 1), ...(from > 1 ? ['…'] : []), ...middle, ...held].join(' → ');
}
