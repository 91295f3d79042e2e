/** Finds the response that carries a value which the page shows. */
import type { Redactor } from '../../security/redactor.ts';
import { maybeJson } from '../../base/maybe-json.ts';
import type { Task } from '../../base/task.ts';
import { MASK, oneLine, truncate } from '../../base/text.ts';
import type { Bodies, Body } from './capture/bodies.ts';
import { requestLine } from './lines.ts';
import type { CapturedRequest } from './capture/request.ts';

const MAX_MATCHES = 50;
const MAX_PER_REQUEST = 5;
const CONTEXT = 40;
const MAX_DEPTH = 200;
const NOT_TEXT = /^(Image|Font|Media)$/;
const AMOUNT = /^([-−]?)(?:[A-Z]{3}\s?|[A-Z]{0,2}\p{Sc}\s?|#)?([-−]?)(\d[\d.,'’\s]*?)\s?(%|\p{Sc}|\s[A-Z]{3})?$/u;

export interface Match {
  id: string;
  request: string;
  /** The place among a socket's or a stream's messages, from 1. */
  message?: number;
  /** Absent where the body is not JSON. */
  path?: string;
  /** The value at `path`, or the text around the match. */
  value: unknown;
  /** The value is the one sought, and does not merely contain it. */
  exact: boolean;
}

export interface Findings {
  matches: Match[];
  more: number;
  /** Bodies that are not kept. */
  unsearched: number;
  /** Messages that sockets and streams no longer keep. */
  droppedMessages: number;
}

type Key = string | number;
type Hit = Pick<Match, 'path' | 'value' | 'exact'>;

/** The numbers that a displayed amount may stand for: as written in either convention, in cents, or as a share. */
export function numbersShownAs(shown: string): number[] {
  const [, outerSign, sign, written, unit] = AMOUNT.exec(shown.trim()) ?? [];
  if (!written) return [];
  const digits = written.replace(/['’\s]/g, '');
  const readings = [
    /^(\d+|\d{1,3}(,\d{2,3})*,\d{3})(\.\d+)?$/.test(digits) && digits.replaceAll(',', ''),
    /^(\d+|\d{1,3}(\.\d{3})+)(,\d+)?$/.test(digits) && digits.replaceAll('.', '').replace(',', '.'),
  ].filter((reading) => reading !== false);
  const isMoney = /\p{Sc}|[A-Z]{3}|[.,]\d\d$/u.test(shown);
  const scales = ['', ...(unit === '%' ? ['e-2'] : isMoney ? ['e2'] : [])];
  const numbers = readings.flatMap((reading) =>
    scales.map((scale) => Number(`${outerSign || sign ? '-' : ''}${reading}${scale}`)),
  );
  // Longer ones are ids, which a double would confuse with their neighbours.
  return [...new Set(numbers)].filter((number) => Math.abs(number) <= Number.MAX_SAFE_INTEGER);
}

class Needle {
  readonly #text: string;
  readonly #numbers: number[];
  readonly #words: RegExp;
  /** Matches any body that could hold the value. */
  readonly #anywhere: RegExp;

  constructor(shown: string) {
    this.#text = oneLine(shown).toLowerCase();
    this.#numbers = numbersShownAs(shown);
    const words = this.#text.split(' ').map(RegExp.escape).join('\\s+');
    const numerals = this.#numbers.map(
      (number) => `(?<![\\d.])${RegExp.escape(String(number))}${Number.isInteger(number) ? '' : '0*'}(?!\\d)`,
    );
    this.#words = new RegExp(words, 'i');
    this.#anywhere = new RegExp([words, ...numerals].join('|'), 'i');
  }

  find(text: string, redactor: Redactor): Hit[] {
    // JSON may spell any letter as an escape.
    const mayBeEscaped = /[^\w .,$-]| /.test(this.#text) && text.includes('\\');
    if (!mayBeEscaped && !this.#anywhere.test(text)) return [];
    const root = maybeJson(withoutFraming(text));
    if (root === undefined && !this.#anywhere.test(text)) return [];
    // An excerpt may part a secret from its key.
    const shown = (): string => redactor.text(text);
    if (root === undefined) return [{ value: this.#excerpt(shown()), exact: false }];

    const found: { keys: Key[]; exact: boolean }[] = [];
    const keys: Key[] = [];
    const walk = (value: unknown): void => {
      if (typeof value !== 'object' || value === null) {
        const exact = this.#equals(value);
        if (exact || (typeof value === 'string' && this.#words.test(value))) found.push({ keys: [...keys], exact });
      } else if (keys.length < MAX_DEPTH) {
        for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
          keys.push(key);
          walk(Reflect.get(value, key));
          keys.pop();
        }
      }
    };
    walk(root);
    // It is in a key, or in a number too long to parse.
    if (found.length === 0)
      return this.#words.test(text) && !this.#numbers.length ? [{ value: this.#excerpt(shown()), exact: false }] : [];
    const maskedText = shown();
    const masked = maskedText === text ? root : maybeJson(withoutFraming(maskedText));
    return found.map(({ keys: path, exact }) => {
      const value = path.reduce<unknown>((parent, key) => Object(parent)[key], masked) ?? MASK;
      return {
        path: `$${path.map(step).join('')}`,
        exact,
        value: typeof value === 'string' && value.length > CONTEXT * 3 ? this.#excerpt(value) : value,
      };
    });
  }

  #equals(value: unknown): boolean {
    const isNumeric = typeof value === 'number' || (typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value));
    return (
      (isNumeric && this.#numbers.includes(Number(value))) ||
      (typeof value === 'string' ? value.toLowerCase() : JSON.stringify(value)) === this.#text
    );
  }

  /** Where masking took the match away, it was in a secret. */
  #excerpt(text: string): string {
    const match = this.#anywhere.exec(text);
    if (!match) return MASK;
    const [start, end] = [Math.max(0, match.index - CONTEXT), match.index + match[0].length + CONTEXT];
    return `${start > 0 ? '…' : ''}${oneLine(text.slice(start, end)).toWellFormed()}${end < text.length ? '…' : ''}`;
  }
}

/** Socket.IO puts digits before its JSON, and some servers a guard against script tags. */
export function withoutFraming(text: string): string {
  return text.replace(/^(\d+(?=[[{])|\)\]\}',?)/, '');
}

function step(key: Key): string {
  if (typeof key === 'number') return `[${key}]`;
  return /^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${JSON.stringify(truncate(key, 80))}]`;
}

/** Exact matches first, then the newest. */
export async function search(
  requests: CapturedRequest[],
  shown: string,
  { bodies, redactor }: { bodies: Bodies; redactor: Redactor },
  task: Task,
): Promise<Findings> {
  const needle = new Needle(shown);
  const hits: (Hit & { request: CapturedRequest; message?: number })[] = [];
  let unsearched = 0;
  let total = 0;
  const look = (body: Body): Hit[] => {
    if ('missing' in body) unsearched++;
    return 'missing' in body || !body.text ? [] : needle.find(body.text, redactor);
  };
  const candidates = requests.filter(({ type, status }) => status !== undefined && !NOT_TEXT.test(type));
  await bodies.gather(candidates, task);
  for (const request of candidates.toReversed()) {
    const found = request.messages
      ? request.messages
          .flatMap((each, index) =>
            look(bodies.message(each)).map((hit) => ({ ...hit, message: request.droppedMessages + index + 1 })),
          )
          .reverse()
      : look(bodies.peek(request, 'response'));
    total += found.length;
    for (const hit of found.sort(exactFirst).slice(0, MAX_PER_REQUEST)) hits.push({ ...hit, request });
  }
  const matches = hits
    .sort((a, b) => exactFirst(a, b) || Number(!a.path) - Number(!b.path))
    .slice(0, MAX_MATCHES)
    .map(({ request, ...hit }) => ({ id: request.id, request: requestLine(request), ...hit }));
  const droppedMessages = candidates.reduce((sum, request) => sum + request.droppedMessages, 0);
  return { matches, more: total - matches.length, unsearched, droppedMessages };
}

function exactFirst(a: Hit, b: Hit): number {
  return Number(b.exact) - Number(a.exact);
}

export function findingsText({ matches }: Findings): string {
  return [...Map.groupBy(matches, ({ request }) => request)]
    .flatMap(([request, all]) => [
      request,
      ...all.map(({ message, path, value }) => {
        return `  ${message ? `message ${message} ` : ''}${path ? `${path} = ${JSON.stringify(value)}` : String(value)}`;
      }),
    ])
    .join('\n');
}
