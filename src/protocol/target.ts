import { usageError } from '../base/errors.ts';
import { descriptionText, type Description } from './flow-api.ts';
import { isStrict, parseParts, splitChain, type Part, type Search } from './selector.ts';

/** Selectors joined by `>>`. */
export interface Chain {
  by: 'chain';
  parts: Part[];
  /** It means what it does in Playwright: no match ranks above another, and no other frame is searched. */
  strict: boolean;
  /** The ref that it starts with, which the daemon turns into `root`, an id of the document. */
  ref?: string;
  root?: number;
  /** What a flow has in place of that ref. */
  from?: Description;
}

/** A way to look for elements inside one document. */
export type Query =
  | Search
  | Chain
  | { by: 'description'; description: Description }
  | { by: 'point'; x: number; y: number }
  | { by: 'focus' };

/** What a command does with its target, which says among which elements a bare word is looked for. */
export type Purpose = 'click' | 'fill' | 'select' | 'check' | 'read';

/** What the user typed to mean an element. */
export type Target = ({ by: 'ref'; ref: string } | Query) & { typed: string };

const MAX_LENGTH = 20_000;
const DESCRIBED = 'described=';

/** The word by which a flow hands a recorded element to a command. */
export function describedTarget(description: Description): string {
  // So that a chain can follow.
  return DESCRIBED + JSON.stringify(description).replaceAll('>>', '\\u003e\\u003e');
}

const LOOKS_LIKE_TARGET =
  /^(@?e\d+$|internal:[a-z-]+=|[\w.#-]+:(has-text\(|text(-is)?\(|visible\b)|[#.][a-z_-]|\[[\w-]+[\]=~^$*|]|\/\/|(css|xpath|text|label|placeholder|testid|role|described)=|[a-z][\w-]*(#[a-z]|\[[\w-]+[\]=]))/i;

/** For `--until`, whose value is otherwise text. */
export function looksLikeTarget(word: string): boolean {
  return splitChain(word).some((part) => LOOKS_LIKE_TARGET.test(part));
}

/** The ref that the word is, in any of its spellings. */
export function refIn(word: string): string | undefined {
  return /^(?:@|\[?ref=)?(e\d+)\]?$/i.exec(word.trim())?.[1]?.toLowerCase();
}

export function parseTarget(typed: string): Target {
  const text = typed.trim();
  if (!text) throw usageError('the target is empty', 'give a ref such as e3 (PowerShell drops @e3), or a selector');

  if (text.startsWith(DESCRIBED)) {
    const [, json = '', rest] = /^(.*?)(?: >> (.*))?$/s.exec(text.slice(DESCRIBED.length)) ?? [];
    const described = parseDescribed(json);
    if (rest === undefined) return described;
    const words = splitChain(rest);
    const strict = isStrict(words);
    const from = described.description;
    return { by: 'chain', parts: parseParts(words, strict), strict, from, typed: `${described.typed} >> ${rest}` };
  }

  const ref = refIn(text);
  if (ref) return { by: 'ref', ref, typed };

  const point = /^(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)$/.exec(text);
  if (point) return { by: 'point', x: Number(point[1]), y: Number(point[2]), typed };

  if (text.length > MAX_LENGTH) throw usageError(`a target is at most ${MAX_LENGTH} characters long`);
  const words = splitChain(text);
  const strict = isStrict(words);
  const start = refIn(words[0] as string);
  const parts = parseParts(words.slice(start ? 1 : 0), strict);
  const [first] = parts;
  if (words.length === 1 && !strict && first) {
    if (first.by === 'nth' || first.by === 'visible')
      throw usageError(`${text} only narrows what stands before it`, `write it like "li >> ${text}"`);
    return { ...(first as Search), typed };
  }
  if (parts.at(-1)?.by === 'enter-frame') throw usageError('a selector must follow enter-frame');
  return { by: 'chain', parts, strict, ...(start && { ref: start }), typed };
}

/** The value of `--in`, which is text unless it looks like a target. */
export function parseWithin(typed: string): Target {
  if (!typed.trim()) throw usageError('--in is empty', 'give a text of the record, or a ref');
  return refIn(typed) || looksLikeTarget(typed) ? parseTarget(typed) : { by: 'bare', value: typed.trim(), typed };
}

function parseDescribed(json: string): Target & { by: 'description' } {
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
