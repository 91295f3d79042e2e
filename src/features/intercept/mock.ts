import type { Protocol } from '../../cdp/session.ts';
import { messageOf, usageError } from '../../base/errors.ts';
import type { Answer } from './interceptor.ts';

const FORMATS = [
  {
    name: 'JSON',
    type: /^[^;]*[/+]json\s*(;|$)/i,
    parse: (body: Uint8Array) => JSON.parse(new TextDecoder().decode(body)),
  },
  { name: 'XML', type: /^[^;]*[/+]xml\s*(;|$)/i, parse: (body: Uint8Array) => Bun.XML.parse(body) },
];
const BODILESS = new Set([204, 205, 304]);

interface Mock {
  status: number;
  headers: Protocol.Fetch.HeaderEntry[];
  body: Uint8Array;
  /** The type that a file's name gives. */
  fileType?: string;
}

/** The answer for a mock, with a type if it was given none. Throws when the body does not fit the type or the status. */
export function mockAnswer({ status, headers, body, fileType }: Mock): Answer {
  if (BODILESS.has(status) && body.length > 0)
    throw usageError(`a ${status} response has no body`, "give '' as the body");
  const text = new TextDecoder().decode(body);
  const given = (name: string) => headers.find((header) => header.name.toLowerCase() === name)?.value;
  const type = given('content-type') ?? fileType ?? typeOf(text);
  const format = FORMATS.find((each) => each.type.test(type));
  const problem = format && body.length > 0 && !given('content-encoding') && problemOf(() => format.parse(body));
  if (problem)
    throw usageError(
      `the mock's body is not valid ${format.name}: ${problem}`,
      'mend it, or send it as it is with --header "Content-Type: text/plain"',
    );
  const defaults = [
    { name: 'Content-Type', value: type },
    { name: 'Cache-Control', value: 'no-store' },
  ];
  return {
    status,
    body,
    headers: [...headers, ...defaults.filter(({ name }) => given(name.toLowerCase()) === undefined)],
  };
}

/** JSON does nothing when it is loaded as a script or a page. Any other text could, and a header could lead to some. */
export function isPlainData({ body, file, header = [] }: { body?: string; file?: string; header?: string[] }): boolean {
  if (!header.every((line) => /^content-type:\s*application\/json$/i.test(line))) return false;
  // `mockAnswer` holds a file to the type that its name gives.
  return file ? /\.json$/i.test(file) : !body || !problemOf(() => JSON.parse(body));
}

function typeOf(text: string): string {
  if (/^\s*[{[]/.test(text) || !problemOf(() => JSON.parse(text))) return 'application/json';
  if (/^\s*<svg/i.test(text)) return 'image/svg+xml';
  if (/^\s*<\?xml/i.test(text)) return 'application/xml';
  return `${/^\s*</.test(text) ? 'text/html' : 'text/plain'}; charset=utf-8`;
}

function problemOf(parse: () => unknown): string | undefined {
  try {
    parse();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
