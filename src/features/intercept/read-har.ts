/** Reads the HAR files of Chrome, Firefox, Playwright and Pagehand. */
import { decodeText } from '../../store/files.ts';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { MASK } from '../../base/text.ts';
import { isHeaderName } from './header-syntax.ts';
import type { Answer } from './interceptor.ts';
import { HarRecording, type Exchange } from './recording.ts';

/** The body is stored decoded, and the policy for other origins is made anew for whoever asks. */
const STALE_HEADER = /^(content-encoding|content-length|transfer-encoding|access-control-allow-origin)$/i;

/** Playwright can keep a body in a file of its own beside the HAR. */
const content = z.object({ text: z.string().nullish(), _file: z.string().optional() });
const entry = z.object({
  request: z.object({
    method: z
      .string()
      .trim()
      .regex(/^[a-z-]+$/i, 'expected an HTTP method'),
    url: z.string(),
    postData: content.extend({ _encoding: z.string().nullish() }).nullish(),
  }),
  response: z.object({
    status: z.number().int().max(999),
    headers: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
    content: content
      .extend({
        encoding: z.string().nullish(),
        mimeType: z.string().nullish(),
        size: z.number().optional(),
        _hiddenValues: z.number().optional(),
      })
      .default({}),
  }),
});
const har = z.object({ log: z.object({ entries: z.array(entry) }) });
type Entry = z.output<typeof entry>;
type ReadBytes = (path: string) => Promise<Uint8Array>;

interface ReadHar {
  recording: HarRecording;
  /** How many responses had a body that the file does not hold. */
  withoutBody: number;
  /** How many values in its response bodies `pagehand har` hid. */
  hidden: number;
}

export async function readHar(path: string, read: ReadBytes): Promise<ReadHar> {
  const beside = (name: string) => read(join(dirname(path), basename(name)));
  const entries = parse(path, await read(path)).filter(isReplayable);
  const whole = entries.filter((each) => !lacksBody(each));
  if (whole.length === 0) throw badHar(path, 'it holds no response that can be served', 'save it again, with content');
  const exchanges: Exchange[] = [];
  for (const { request, response } of whole) {
    const { text, _file: file, _encoding: encoding } = request.postData ?? {};
    const bytes = file ? await beside(file) : encoding === 'base64' && Buffer.from(text ?? '', 'base64');
    const requestBody = bytes ? new TextDecoder().decode(bytes) : (text ?? undefined);
    const answer = response.status > 0 ? await answerOf(response, beside) : undefined;
    exchanges.push({ method: request.method, url: request.url, requestBody, answer });
  }
  const hidden = whole.reduce((sum, { response }) => sum + (response.content._hiddenValues ?? 0), 0);
  return { recording: new HarRecording(exchanges), withoutBody: entries.length - whole.length, hidden };
}

function parse(path: string, bytes: Uint8Array): Entry[] {
  if (path.toLowerCase().endsWith('.zip')) throw badHar(path, 'it is an archive', 'unzip it and name the .har inside');
  const text = decodeText(bytes, path);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw badHar(path, messageOf(error));
  }
  const { data, error } = har.safeParse(json);
  if (data) return data.log.entries;
  const [{ path: where, message }] = error.issues as [z.core.$ZodIssue];
  throw badHar(path, `${where.join('.') || 'the file'}: ${message}`);
}

/** Not sockets, nor "not modified", which means nothing without the cache that it was said to. */
function isReplayable({ request, response: { status, content: body } }: Entry): boolean {
  const isHttp = /^https?:/i.test(request.url) && URL.canParse(request.url);
  return isHttp && (status <= 0 || status >= 200) && (status !== 304 || Boolean(body.text ?? body._file));
}

/** A body that is absent counts as empty only where the entry shows that it was. */
function lacksBody({ request, response: { status, headers, content: body } }: Entry): boolean {
  const hasNone =
    request.method === 'HEAD' || status <= 0 || [204, 205].includes(status) || Math.floor(status / 100) === 3;
  if (hasNone || body.text || body._file) return false;
  const length = headers.find(({ name }) => name.toLowerCase() === 'content-length')?.value;
  const sizes = [body.size, Number(length)].filter((size) => size !== undefined && size >= 0);
  // Even an empty body has a length once it is compressed.
  if (body.text === '') return (body.size ?? 0) > 0;
  return sizes.length === 0 || sizes.some(Boolean);
}

async function answerOf({ status, headers, content: body }: Entry['response'], beside: ReadBytes): Promise<Answer> {
  const kept = headers
    .filter(({ name }) => isHeaderName(name) && !STALE_HEADER.test(name))
    .flatMap(({ name, value }) => value.split(/\r?\n/).map((line) => ({ name, value: line })))
    // A hidden cookie would overwrite the real one.
    .filter(({ name, value }) => !(name.toLowerCase() === 'set-cookie' && value.includes(MASK)));
  const isType = ({ name }: { name: string }) => name.toLowerCase() === 'content-type';
  const type = kept.find(isType)?.value ?? body.mimeType;
  const isText = !body._file && body.encoding !== 'base64';
  // Text in a HAR has been decoded, and is served as UTF-8 whatever it once was.
  const typed = type
    ? [{ name: 'Content-Type', value: isText ? type.replace(/charset=[^;]+/i, 'charset=utf-8') : type }]
    : [];
  return {
    status: status === 304 ? 200 : status,
    headers: [...kept.filter((header) => !isType(header)), ...typed],
    body: body._file ? await beside(body._file) : Buffer.from(body.text ?? '', isText ? 'utf8' : 'base64'),
  };
}

function badHar(path: string, problem: string, next = 'save one with: pagehand har'): PagehandError {
  return new PagehandError('bad-har', `cannot use ${path} as a HAR: ${problem}`, next);
}
