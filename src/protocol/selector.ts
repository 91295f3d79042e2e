/** Selectors as text: our prefixes, Playwright's spellings, and chains of them joined by `>>`. */
import { usageError } from '../base/errors.ts';

export type TextMatch = { text: string; whole: boolean; anyCase: boolean } | { pattern: string; flags: string };

export const ROLE_STATES = ['checked', 'selected', 'expanded', 'pressed', 'disabled', 'level'] as const;
export type RoleState = (typeof ROLE_STATES)[number];

export interface RoleSearch {
  by: 'role';
  value: string;
  /** A string is ranked: exact, then in any case, then as a part. */
  name?: string | TextMatch;
  description?: TextMatch;
  states?: Partial<Record<RoleState, string>>;
  includeHidden?: boolean;
}

/** Looks for elements in a document, or below the matches so far. */
export type Search =
  /** `bare` has no prefix, and only the page can tell whether it is CSS or a name. */
  | { by: 'bare' | 'css' | 'xpath' | 'text' | 'label' | 'placeholder' | 'testid'; value: string }
  | RoleSearch
  /** With `ownText`, one text node of the element will do. */
  | { by: 'text-match'; match: TextMatch; ownText?: true }
  | { by: 'label-match'; match: TextMatch }
  | { by: 'attribute'; names: string[]; match: TextMatch };

export type Part =
  | Search
  | { by: 'nth'; index: number }
  | { by: 'visible'; visible: boolean }
  | { by: 'has-text' | 'has-not-text'; match: TextMatch }
  | { by: 'has' | 'has-not' | 'and' | 'or' | 'inner'; parts: Part[] }
  | { by: 'enter-frame' };

/** The attributes that `testid=` looks at. */
export const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const REGEX = String.raw`/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^\\/[])+/[dgimsuvy]*`;
/** A quote opens only where a value may begin, so that the one in `text=Don't` is a letter. */
const SEPARATOR = new RegExp(
  String.raw`(?<=^|[=:(,] ?|>> )(?:${QUOTED})|(?<==)(?<!xpath=)${REGEX}(?=\]|\s+>>\s|$)|(\s>>\s)`,
  'gs',
);
const TEXT_VALUE = new RegExp(`^(?:(${QUOTED}) ?([is])?|(${REGEX}))$`, 's');
const ATTRIBUTE = new RegExp(
  String.raw`\s*\[\s*([\w:,-]+)\s*(?:([*^$]?)=\s*((?:${QUOTED})(?: ?[is])?|${REGEX}|[^\]]*?))?\s*\]`,
  'gsy',
);
const ENGINE = /^(css|xpath|text|label|placeholder|testid|role|id|data-testid|nth|visible|internal:[\w-]+)=(.*)$/s;
const MAX_NESTING = 10;

/** The parts of a chain, as they are written. */
export function splitChain(selector: string): string[] {
  const cuts = [...selector.matchAll(SEPARATOR)].filter((match) => match[1]).map(({ index }) => index);
  return [-4, ...cuts].map((cut, at) => selector.slice(cut + 4, cuts[at]).trim());
}

/** A chain with one of Playwright's `internal:` forms has Playwright's meaning throughout. */
export const isStrict = (words: string[]): boolean => words.some((word) => word.startsWith('internal:'));

export function parseParts(words: string[], strict: boolean, depth = 0): Part[] {
  return words.filter((word) => !word.startsWith('internal:describe=')).map((word) => parsePart(word, strict, depth));
}

function parsePart(word: string, strict: boolean, depth: number): Part {
  if (!word) throw usageError('a chain has nothing on one side of a >>');
  const [, engine, rest = ''] = ENGINE.exec(word) ?? [];
  if (!engine) {
    if (/^(\(*\/\/|\.\.(\/|$))/.test(word)) return { by: 'xpath', value: word };
    return /^["']/.test(word) && TEXT_VALUE.test(word)
      ? textPart(word, strict)
      : { by: strict ? 'css' : 'bare', value: word };
  }
  const body = rest.trim();
  const value = unquote(body);
  if (!value && !engine.startsWith('internal:')) throw usageError(`"${word}" has nothing after the =`);
  const refuse = (takes: string): never => {
    throw usageError(`${engine}= takes ${takes}, and got ${body || 'nothing'}`);
  };
  const match = (): TextMatch => textMatch(body) ?? refuse('"text"i, "text"s or /a pattern/');
  switch (engine) {
    case 'css':
    case 'xpath':
    case 'label':
    case 'placeholder':
    case 'testid':
      return { by: engine, value };
    case 'id':
    case 'data-testid':
      return { by: 'attribute', names: [engine], match: { text: value, whole: true, anyCase: false } };
    case 'text':
      return textPart(body, strict);
    case 'role':
    case 'internal:role':
      return rolePart(value, engine !== 'role', strict);
    case 'nth':
      return /^-?\d+$/.test(body) ? { by: 'nth', index: Number(body) } : refuse('a whole number');
    case 'visible':
      return /^(true|false)$/.test(body) ? { by: 'visible', visible: body === 'true' } : refuse('true or false');
    case 'internal:text':
      return { by: 'text-match', match: match() };
    case 'internal:label':
      return { by: 'label-match', match: match() };
    case 'internal:has-text':
      return { by: 'has-text', match: match() };
    case 'internal:has-not-text':
      return { by: 'has-not-text', match: match() };
    case 'internal:attr':
    case 'internal:testid': {
      const [only, other] = attributesIn(body) ?? [];
      const wanted = only && !other && textMatch(only.value);
      return wanted ? { by: 'attribute', names: only.name.split(','), match: wanted } : refuse('[name="value"i]');
    }
    case 'internal:control':
      return body === 'enter-frame' && depth === 0 ? { by: 'enter-frame' } : refuse('enter-frame, in the outer chain');
    case 'internal:has':
    case 'internal:has-not':
    case 'internal:and':
    case 'internal:or':
    case 'internal:chain': {
      if (depth >= MAX_NESTING) throw usageError(`selectors nest at most ${MAX_NESTING} deep`);
      const inner = /^".*"$/s.test(body) ? unescape(body) : refuse('a selector in double quotes');
      const by = engine === 'internal:chain' ? 'inner' : (engine.slice('internal:'.length) as 'has');
      return { by, parts: parseParts(splitChain(inner), true, depth + 1) };
    }
    default:
      throw usageError(`${engine}= is not a selector that Pagehand knows`, 'use text=, label=, role= or CSS');
  }
}

function textPart(body: string, strict: boolean): Part {
  const match = textMatch(body);
  if (match) return { by: 'text-match', match, ownText: true };
  const text = unquote(body);
  return strict ? { by: 'text-match', match: { text, whole: false, anyCase: true } } : { by: 'text', value: text };
}

/** `"x"i` is a part in any case, `"x"` and `"x"s` are the whole, and `/x/` is a pattern. */
export function textMatch(written: string): TextMatch | undefined {
  const [, quoted, suffix, regex] = TEXT_VALUE.exec(written) ?? [];
  if (quoted) return { text: unescape(quoted), whole: suffix !== 'i', anyCase: suffix === 'i' };
  if (!regex) return undefined;
  const end = regex.lastIndexOf('/');
  return patternMatch(regex.slice(1, end), regex.slice(end + 1));
}

export function patternMatch(pattern: string, flags: string): TextMatch {
  try {
    return { pattern, flags: new RegExp(pattern, flags).flags.replace(/[gy]/g, '') };
  } catch {
    throw usageError(`/${pattern}/${flags} is not a regular expression`, 'put plain text in double quotes');
  }
}

interface Attribute {
  name: string;
  operator: string;
  value: string;
}

function attributesIn(text: string): Attribute[] | undefined {
  const found = [...text.matchAll(ATTRIBUTE)];
  if (found.map(([whole]) => whole).join('') !== text) return undefined;
  return found.map(([, name = '', operator = '', value = 'true']) => ({ name, operator, value }));
}

function rolePart(body: string, internal: boolean, strict: boolean): RoleSearch {
  const [, role = '', afterColon, brackets = ''] = /^([^:[]*)(?::(.*)|(.*))$/s.exec(body) ?? [];
  const example = 'write it like role=button:Save or role=button[name="Save"]';
  if (!role.trim()) throw usageError(`"role=${body}" names no role`, example);
  const search: RoleSearch = { by: 'role', value: role.trim().toLowerCase() };
  if (afterColon) search.name = unquote(afterColon);
  const attributes = attributesIn(brackets);
  if (!attributes) throw usageError(`cannot read ${brackets} after the role`, example);
  for (const attribute of attributes) {
    const { name, value } = attribute;
    const state = ROLE_STATES.find((each) => each === name);
    if (name === 'name') {
      const ranked = !strict && !attribute.operator && !/^\/|["'] ?[is]$/.test(value);
      search.name = ranked ? unescape(value) : nameMatch(attribute, internal);
    } else if (name === 'description') search.description = nameMatch(attribute, internal);
    else if (name === 'include-hidden') search.includeHidden = value === 'true';
    else if (state && (state === 'level' ? /^\d+$/ : /^(true|false|mixed)$/).test(unquote(value)))
      search.states = { ...search.states, [state]: unquote(value) };
    else
      throw usageError(
        `a role cannot be narrowed by [${name}=${value}]`,
        `use [name="…"], [level=2], or true or false for ${ROLE_STATES.slice(0, -1).join(', ')}`,
      );
  }
  return search;
}

/** Only in Playwright's internal form does `i` also mean a part of the name. */
function nameMatch({ operator, value }: Attribute, internal: boolean): TextMatch {
  const match = textMatch(value) ?? { text: value, whole: true, anyCase: false };
  if ('pattern' in match) return match;
  if (!operator) return { ...match, whole: match.whole || !internal };
  const pattern = `${operator === '^' ? '^' : ''}${RegExp.escape(match.text)}${operator === '$' ? '$' : ''}`;
  return { pattern, flags: match.anyCase ? 'i' : '' };
}

function unquote(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/s, '$2');
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/** A quoted string, with JSON's escapes. */
function unescape(quoted: string): string {
  return unquote(quoted).replace(/\\(?:u([\da-f]{4})|(.))/gis, (_, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}
