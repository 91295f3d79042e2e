import { isCallerStream } from '../../store/command-files.ts';
import { resolve } from 'node:path';
import { formatDuration } from '../../base/duration.ts';
import { PagehandError, usageError } from '../../base/errors.ts';
import { requireAllowedPath } from '../../security/folder-guard.ts';
import { formatBytes, MASK, plural } from '../../base/text.ts';
import { parseHeaderLine } from './header-syntax.ts';
import { isPlainData, mockAnswer } from './mock.ts';
import { ProxySignIn } from './proxy-sign-in.ts';
import { checkRedirect, MAX_BODY_BYTES } from './redirect.ts';
import { RULE_TYPES, Rules, type Rule } from './rules.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';
import { placeOf } from '../emulation/tab-target.ts';

const MAX_HAR_BYTES = 250_000_000;
const PATTERNS = 'A pattern is a part of the URL, or a glob when it has *. The newest rule that matches answers.';

interface RuleInfo extends Pick<Rule, 'kind' | 'pattern' | 'method' | 'type' | 'times' | 'hits' | 'delay'> {
  status?: number;
  bytes?: number;
  entries?: number;
  url?: string;
  withCredentials?: boolean;
}

function infoOf(rule: Rule): RuleInfo {
  const { kind, pattern, method, type, times, hits, delay } = rule;
  const info = { kind, pattern, method, type, times, hits, delay };
  if (rule.kind === 'redirect') return { ...info, url: rule.url, withCredentials: rule.credentials };
  if (rule.kind === 'mock') return { ...info, status: rule.answer.status, bytes: rule.answer.body.length };
  return rule.kind === 'har' ? { ...info, entries: rule.recording.exchanges.length } : info;
}

function ruleText({
  kind,
  method,
  pattern,
  type,
  url,
  withCredentials,
  status,
  bytes = 0,
  entries,
  delay,
  times,
}: RuleInfo): string {
  return [
    kind,
    method,
    pattern,
    type && `(${type} only)`,
    url && `→ ${url}${withCredentials ? ' with credentials' : ''}`,
    status && `→ ${status} (${formatBytes(bytes)})`,
    entries && `(${plural(entries, 'response')})`,
    delay && `${kind === 'delay' ? 'by' : 'after'} ${formatDuration(delay)}`,
    times && `for ${plural(times, 'request')}`,
  ]
    .filter(Boolean)
    .join(' ');
}

async function add(rule: Rule, context: Contexts['session']): Promise<RuleInfo> {
  await context.session.use(Rules).add(placeOf(context), rule, context.task);
  return infoOf(rule);
}

async function remove(rules: Rule[], context: Contexts['session']): Promise<{ removed: number }> {
  await context.session.use(Rules).remove(placeOf(context), rules, context.task);
  return { removed: rules.length };
}

const rulesOf = (context: Contexts['session']): Rule[] => context.session.use(Rules).list(placeOf(context));
const removedText = ({ removed }: { removed: number }): string => `removed ${plural(removed, 'rule')}`;

function readBytes(path: string, limit: number, context: Contexts['session']): Promise<Uint8Array> {
  requireAllowedPath(path, context);
  return context.files.read(path, limit);
}

const typeFlag = () =>
  arg
    .choice(...RULE_TYPES)
    .optional()
    .describe('Only requests of this type');

const matching = () => ({
  pattern: arg
    .text()
    .min(1, 'is empty')
    .regex(/^(?!wss?:|data:)/i, 'is a WebSocket or a data: URL, which Chrome cannot intercept'),
  method: arg
    .text()
    .regex(/^[a-z-]+$/i, 'is not an HTTP method')
    .toUpperCase()
    .optional()
    .describe('Only requests with this method'),
  type: typeFlag(),
  times: arg.integer(1).optional().describe('Only the next N requests'),
});

export const intercept = group({
  title: 'Network',
  features: [ProxySignIn],
  commands: {
    'intercept mock': command({
      summary: 'Answer matching requests with this body, from any origin.',
      details: `${PATTERNS} The type is taken from the body or the file's name, unless --header gives one. A body has at most 50 MB and is not cached. JSON or XML must be valid; send a broken one as text/plain. To mock a CORS refusal, give your own Access-Control-Allow-Origin.`,
      scope: 'session',
      effect: 'act',
      step: { kind: 'setting' },
      autoStart: true,
      input: () => ({
        ...matching(),
        body: arg.text().optional(),
        status: arg.integer(200, 599).optional().describe('By default 200'),
        header: arg.text().array().optional().describe('"Name: value"; may be repeated'),
        file: arg.inputFile().optional().describe('Take the body from this file'),
        delay: arg.duration().optional().describe('Answer after this long'),
      }),
      positional: ['pattern', 'body'],
      runsScript: (mock) => (isPlainData(mock) ? undefined : 'a mock with headers, or with a body that is not JSON'),
      examples: [`/api/user '{"name":"Ada"}'`, `'*/orders/*' '{"error":"down"}' --status 503 --times 1`],
      check({ body, file, status, header = [] }) {
        if (body !== undefined && file !== undefined) throw usageError('give a body or --file, not both');
        if ((body ?? file ?? status) === undefined)
          throw usageError('intercept mock needs a body, --file or --status', `pagehand intercept mock /api '{}'`);
        mockAnswer({ status: status ?? 200, headers: header.map(parseHeaderLine), body: Buffer.from(body ?? '') });
      },
      async run({ body = '', file, status = 200, header = [], ...rule }, context) {
        const answer = mockAnswer({
          status,
          headers: header.map(parseHeaderLine),
          body: file ? await readBytes(file, MAX_BODY_BYTES, context) : Buffer.from(body),
          fileType: file && !isCallerStream(file) ? Bun.file(file.toLowerCase()).type : undefined,
        });
        return add({ kind: 'mock', ...rule, hits: 0, answer }, context);
      },
      text: ruleText,
    }),
    'intercept redirect': command({
      summary:
        'Answer matching requests from another server, such as a local build. The page sees no change of address.',
      details: `${PATTERNS} A bare origin keeps each request's path, and a * at the end stands for what the pattern's last * matched. This machine asks the server, and waits for its whole answer.`,
      scope: 'session',
      effect: 'act',
      step: { kind: 'setting' },
      runsScript: true,
      autoStart: true,
      input: () => ({
        ...matching(),
        url: arg.url(),
        credentials: arg
          .switch()
          .describe("Pass on the requests' cookies and other headers, and let the server set cookies"),
      }),
      positional: ['pattern', 'url'],
      examples: ['/api/ localhost:8080', `'/assets/*' 'localhost:5173/dist/*' --type script`],
      check: ({ pattern, url }) => checkRedirect(pattern, url),
      run({ credentials = false, ...rule }, context) {
        if (context.caller.mcp && context.browser.endpoint.remote)
          throw new PagehandError(
            'not-allowed',
            "a redirect would let a remote browser reach this machine's network",
            'the user can run it from a shell',
          );
        return add({ kind: 'redirect', ...rule, credentials, hits: 0 }, context);
      },
      text: ruleText,
    }),
    'intercept fail': command({
      summary: 'Fail matching requests as a network error would.',
      details: PATTERNS,
      scope: 'session',
      effect: 'act',
      step: { kind: 'setting' },
      autoStart: true,
      input: matching,
      positional: ['pattern'],
      examples: ['/api/orders --method POST'],
      run: (rule, context) => add({ kind: 'fail', ...rule, hits: 0 }, context),
      text: ruleText,
    }),
    'intercept delay': command({
      summary: 'Hold matching requests for a while, then let them go on.',
      details: PATTERNS,
      scope: 'session',
      effect: 'act',
      step: { kind: 'setting' },
      autoStart: true,
      input: () => ({ ...matching(), ms: arg.duration() }),
      positional: ['pattern', 'ms'],
      examples: ['/api/search 2s'],
      run: ({ ms, ...rule }, context) => add({ kind: 'delay', ...rule, delay: ms, hits: 0 }, context),
      text: ruleText,
    }),
    'intercept har': command({
      summary: 'Answer requests from a recorded HAR.',
      details:
        'Requests match by method and URL, then by body. Those that it lacks go to the network. Repeats get the recorded answers in order, then the last again. It reads the HARs of Chrome, Firefox and Playwright (unzipped), up to 250 MB. Entries without a body are left out. A hidden secret matches any value in a request, and is served as [hidden] in a response.',
      scope: 'session',
      effect: 'act',
      step: { kind: 'setting' },
      autoStart: true,
      input: () => ({
        file: arg.inputFile(),
        strict: arg.switch().describe('Fail the requests that it lacks, or has only with another body'),
        type: typeFlag(),
      }),
      positional: ['file'],
      runsScript: true,
      async run({ file, type, strict = false }, context) {
        const { readHar } = await import('./read-har.ts');
        const { recording, withoutBody, hidden } = await readHar(file, (path) =>
          readBytes(path, MAX_HAR_BYTES, context),
        );
        if (withoutBody > 0) context.note(`left out ${plural(withoutBody, 'response')} saved without a body`);
        if (hidden > 0)
          context.note(
            `${plural(hidden, 'value')} in its responses will be served as ${MASK}; har --reveal saves them`,
          );
        return add({ kind: 'har', pattern: file, type, recording, strict, hits: 0 }, context);
      },
      text: ruleText,
    }),
    'intercept list': command({
      summary: 'The rules, oldest first, with their hits.',
      scope: 'session',
      effect: 'read',
      run: (_, context) => rulesOf(context).map(infoOf),
      text: (rules) => rules.map((rule) => `${ruleText(rule)}: ${plural(rule.hits, 'hit')}`).join('\n') || 'no rules',
    }),
    'intercept remove': command({
      summary: 'Remove the rules with this pattern, or a HAR by its file.',
      scope: 'session',
      effect: 'act',
      step: { kind: 'setting' },
      input: () => ({ pattern: arg.text() }),
      positional: ['pattern'],
      run({ pattern }, context) {
        const path = resolve(context.caller.cwd, pattern);
        const rules = rulesOf(context).filter((rule) => rule.pattern === (rule.kind === 'har' ? path : pattern));
        if (rules.length === 0)
          throw new PagehandError('no-rule', `no rule has the pattern "${pattern}"`, 'pagehand intercept list');
        return remove(rules, context);
      },
      text: removedText,
    }),
    'intercept clear': command({
      summary: 'Remove every rule.',
      scope: 'session',
      effect: 'act',
      step: { kind: 'setting' },
      run: (_, context) => remove(rulesOf(context), context),
      text: removedText,
    }),
  },
});
