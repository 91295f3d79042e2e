import { usageError } from '../../base/errors.ts';
import { matchesPattern } from '../../base/url.ts';
import type { CapturedRequest } from './capture/request.ts';

const TYPES = [
  ...'document stylesheet image media font script texttrack xhr fetch prefetch eventsource websocket'.split(' '),
  ...'manifest signedexchange ping cspviolationreport preflight fedcm other'.split(' '),
];
/** Other words for one type or several. */
const TYPE_NAMES: Record<string, string[]> = {
  api: ['xhr', 'fetch'],
  doc: ['document'],
  css: ['stylesheet'],
  js: ['script'],
  img: ['image'],
  ws: ['websocket'],
  sse: ['eventsource'],
  beacon: ['ping'],
};

export interface RequestFilter {
  pattern?: string;
  type?: string[];
  status?: string[];
  method?: string[];
  failed?: boolean;
}

/** Each of a flag's values, whether it was repeated or had commas. */
export function valuesOf(flag: string[] | undefined): string[] {
  return (flag ?? []).flatMap((each) => each.split(',')).map((each) => each.trim().toLowerCase());
}

function typesNamed(word: string): string[] {
  if (TYPES.includes(word)) return [word];
  if (Object.hasOwn(TYPE_NAMES, word)) return TYPE_NAMES[word] as string[];
  throw usageError(`--type is api or one of ${TYPES.join(', ')}, not "${word}"`);
}

function statusRange(word: string): [number, number] {
  const [, from, to = from] = /^([1-5](?:\d\d|\dx|xx))(?:-([1-5](?:\d\d|xx)))?$/.exec(word) ?? [];
  if (!from || !to) throw usageError(`--status is written like 404, 4xx or 400-499, not "${word}"`);
  return [Number(from.replaceAll('x', '0')), Number(to.replaceAll('x', '9'))];
}

/** Throws for a filter that could never match. A pattern matches a GraphQL operation as well as a URL. */
export function requestTest(filter: RequestFilter): (request: CapturedRequest) => boolean {
  const { pattern } = filter;
  const types = valuesOf(filter.type).flatMap(typesNamed);
  const ranges = valuesOf(filter.status).map(statusRange);
  const methods = valuesOf(filter.method);
  return ({ url, operation, type, status = 0, method, failed }) =>
    (!filter.failed || failed) &&
    (types.length === 0 || types.includes(type.toLowerCase())) &&
    (methods.length === 0 || methods.includes(method.toLowerCase())) &&
    (ranges.length === 0 || ranges.some(([from, to]) => status >= from && status <= to)) &&
    (!pattern || matchesPattern(pattern, url) || (operation?.includes(pattern) ?? false));
}
