import { usageError } from '../base/errors.ts';
import { descriptionText, type Description } from './flow-api.ts';

/** A way to look for elements inside one document. */
export type Query =
  | { by: 'css' | 'xpath' | 'text' | 'label' | 'placeholder' | 'testid'; value: string }
  | { by: 'role'; value: string; name?: string }
  | { by: 'description'; description: Description }
  | { by: 'point'; x: number; y: number }
  | { by: 'focus' };

/** What the user typed to mean an element. */
export type Target = ({ by: 'ref'; ref: string } | Query) & { typed: string };

/** The attributes that `testid=` looks at. */
export const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

const DESCRIBED = 'described=';

/** The word by which a flow hands a recorded element to a command. */
export function describedTarget(description: Description): string {
  return DESCRIBED + JSON.stringify(description);
}

const LOOKS_LIKE_TARGET =
  /^(@?e\d+$|[#.][a-z_-]|\[[\w-]+[\]=~^$*|]|\/\/|(css|xpath|text|label|placeholder|testid|role)=|[a-z][\w-]*(#[a-z]|\[[\w-]+[\]=]))/i;

/** For `--until`, whose value is otherwise text. */
export function looksLikeTarget(word: string): boolean {
  return LOOKS_LIKE_TARGET.test(word);
}

/** The ref that the word is, in any of its spellings. */
export function refIn(word: string): string | undefined {
  return /^(?:@|\[?ref=)?(e\d+)\]?$/i.exec(word.trim())?.[1]?.toLowerCase();
}

export function parseTarget(typed: string): Target {
  const text = typed.trim();
  if (!text) throw usageError('the target is empty', 'give a ref such as e3 (PowerShell drops @e3), or a selector');

  if (text.startsWith(DESCRIBED)) return parseDescribed(text.slice(DESCRIBED.length));

  const ref = refIn(text);
  if (ref) return { by: 'ref', ref, typed };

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

function parseDescribed(json: string): Target {
  try {
    const description = JSON.parse(json) as Description;
    const { role, tag, name, selector, row, within } = description;
    const texts = [role, tag, name, selector, within?.role, within?.name, ...(row ? row.texts : [])];
    if ((role || tag || name) && texts.every((text) => text === undefined || typeof text === 'string'))
      return { by: 'description', description, typed: descriptionText(description) };
  } catch {
    // Refused below, like any other shape.
  }
  throw usageError(`${DESCRIBED} takes an element as a flow file writes it`, 'use a ref, or role=button:Name');
}

function unquote(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/s, '$2');
}
