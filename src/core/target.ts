import { usageError } from './errors.ts';

/** A way to look for elements inside one document. */
export type Query =
  | { by: 'css' | 'xpath' | 'text' | 'label' | 'placeholder' | 'testid'; value: string }
  | { by: 'role'; value: string; name?: string }
  | { by: 'point'; x: number; y: number }
  | { by: 'focus' };

/** What the user typed to mean an element. */
export type Target = ({ by: 'ref'; ref: string } | Query) & { typed: string };

export const FOCUSED: Target = { by: 'focus', typed: 'the focused element' };

export function parseTarget(typed: string): Target {
  const text = typed.trim();
  if (!text) throw usageError('the target is empty', 'give a ref such as e3 (PowerShell drops @e3), or a selector');

  const ref = /^(?:@|\[?ref=)?(e\d+)\]?$/i.exec(text)?.[1];
  if (ref) return { by: 'ref', ref: ref.toLowerCase(), typed };

  const point = /^(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)$/.exec(text);
  if (point) return { by: 'point', x: Number(point[1]), y: Number(point[2]), typed };

  const [, by, rest = ''] = /^(css|xpath|text|label|placeholder|testid|role)=(.*)$/s.exec(text) ?? [];
  if (!by) return { by: text.startsWith('//') ? 'xpath' : 'css', value: text, typed };
  const value = unquote(rest);
  if (!value) throw usageError(`"${typed}" has nothing after the =`);
  if (by !== 'role') return { by: by as 'css', value, typed };

  const [, role = '', afterColon, inBrackets] = /^([^:[]*)(?::(.*)|\[name=(.*)\])?$/s.exec(value) ?? [];
  if (!role.trim()) throw usageError(`"${typed}" names no role`, 'write it like role=button:Save');
  const name = afterColon ?? inBrackets;
  return { by, value: role.trim().toLowerCase(), ...(name ? { name: unquote(name) } : {}), typed };
}

function unquote(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/s, '$2');
}
