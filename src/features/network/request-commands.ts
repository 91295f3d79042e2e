import { z } from 'zod';
import { PagehandError } from '../../base/errors.ts';
import { formatBytes, plural } from '../../base/text.ts';
import { FILES_LEFT_OUT, lacksFiles, type Side } from './capture/bodies.ts';
import { detailsOf, detailsText, excerptOf } from './details.ts';
import { splitEdit } from './resend/edits.ts';
import { requestTest } from './filter.ts';
import { bodyText, requestLine } from './lines.ts';
import { Network } from './network.ts';
import type { CapturedRequest } from './capture/request.ts';
import { findingsText, search } from './search.ts';
import { summarize } from './summary.ts';
import { arg } from '../../command/args.ts';
import { command, type Contexts } from '../../command/define.ts';
import { kept, LISTS_CAPTURE, noteUnseenOnLeaving, paging, preserved, READS_CAPTURE, slice } from './paging.ts';

const again = () => import('./resend/resend.ts');

function chosen(id: string | undefined, { session, tab }: Contexts['tab']): CapturedRequest {
  const network = session.use(Network);
  const request = id === undefined ? network.list(tab).at(-1) : network.get(id);
  if (!request)
    throw new PagehandError('no-request', 'this page has made no request', 'pagehand network list --preserved');
  return request;
}

/** Reads every body before it writes any, so that a missing one leaves no files. */
async function saveBodies(request: CapturedRequest, files: [Side, string | undefined][], context: Contexts['tab']) {
  const { session, task, note } = context;
  const saving = [];
  for (const [side, path] of files) {
    if (path === undefined) continue;
    const body = await session.use(Network).bodies.read(request, side, task);
    if ('missing' in body)
      throw new PagehandError('no-body', `the ${side} body of ${request.id} is not kept: ${body.missing}`);
    if (lacksFiles(body)) note(FILES_LEFT_OUT);
    saving.push({ side, output: context.files.output(path, 'body'), bytes: body.bytes });
  }
  const saved = [];
  for (const { side, output, bytes } of saving)
    saved.push({ side, path: output.path, size: await context.files.write(output, bytes) });
  return saved;
}

export const requestCommands = {
  'network list': command({
    ...LISTS_CAPTURE,
    summary: 'The requests of this page, a line each.',
    details: 'A pattern is a part of the URL or of a GraphQL operation, or a glob when it has *.',
    input: () => ({
      pattern: arg.text().optional(),
      type: z.array(arg.text()).optional().describe('api, fetch, xhr, document, script, image, websocket and so on'),
      status: z.array(arg.text()).optional().describe('Such as 404, 4xx or 400-499'),
      method: z.array(arg.text()).optional().describe('Such as POST'),
      failed: arg.switch().describe('Those with no response or a status of 400 or more'),
      preserved: preserved(),
      ...paging(),
    }),
    positional: ['pattern'],
    examples: ['/api/ --status 4xx', '--failed --preserved'],
    check: (filter) => void requestTest(filter),
    run(input, context) {
      const requests = kept(context.session.use(Network).history, 'request', input, context).filter(requestTest(input));
      if (requests.length === 0 && input.preserved && !input.failed) noteUnseenOnLeaving(context);
      return slice(requests, input, context.note).map(summarize);
    },
    text: (rows) => rows.map(({ line }) => line).join('\n') || 'no requests',
  }),

  'network get': command({
    ...LISTS_CAPTURE,
    summary: "One request's headers, bodies, timing and initiator; a socket's messages.",
    details: 'Without an id, the latest request.',
    input: () => ({
      id: arg.text().optional(),
      requestFile: arg.outputFile().optional().describe('Save the request body'),
      responseFile: arg.outputFile().optional().describe('Save the response body'),
      curl: arg.switch().describe('Print it as a curl command'),
    }),
    positional: ['id'],
    examples: ['r12', 'r12 --response-file orders.json', 'r12 --curl'],
    async run({ id, requestFile, responseFile, curl }, context) {
      const { session, task, redactor } = context;
      const request = chosen(id, context);
      const files = await saveBodies(
        request,
        [
          ['request', requestFile],
          ['response', responseFile],
        ],
        context,
      );
      if (curl) {
        const body = await session.use(Network).bodies.read(request, 'request', task);
        return (await again()).curlCommand(request, body, redactor);
      }
      const details = await detailsOf(session, request, task);
      for (const { side, path, size } of files) details[`${side}Body`] = `(${formatBytes(size)} saved to ${path})`;
      return details;
    },
    text: (data) => (typeof data === 'string' ? data : detailsText(data)),
  }),

  'network search': command({
    ...LISTS_CAPTURE,
    summary: 'Which response or socket message carries a value, with its JSON path.',
    details:
      'Letter case does not count. An amount such as $48,213.50 finds 48213.5 and 4821350 too. Headers are not searched.',
    input: () => ({
      value: arg.text().regex(/\S/, 'is empty').max(2000, 'is over 2,000 characters'),
      preserved: preserved(),
    }),
    positional: ['value'],
    examples: ['"Ada Lovelace"', "'$48,213.50'"],
    async run(input, context) {
      const { session, redactor, task, note } = context;
      const { history, bodies } = session.use(Network);
      const requests = kept(history, 'request', input, context);
      const findings = await search(requests, input.value, { bodies, redactor }, task);
      if (findings.more > 0) note(`${plural(findings.more, 'more place')} not shown; search for a longer value`);
      if (findings.unsearched > 0) note(`${plural(findings.unsearched, 'response')} not kept, and so not searched`);
      if (findings.droppedMessages > 0)
        note(`${plural(findings.droppedMessages, 'older message')} dropped, and so not searched`);
      return findings;
    },
    text: (findings) => findingsText(findings) || 'no response carries that value',
  }),

  'network resend': command({
    summary: 'Send a request again from the page, with its live cookies.',
    details:
      'A path names a field of a JSON or form body, or of the query when there is no body; query.NAME and header.NAME name those. An HTTP error is a success that shows its status; no response is a failure. A value is read as JSON, but a field that held text stays text. A form that is not in UTF-8 can be given only ASCII.',
    scope: 'tab',
    effect: 'act',
    step: false,
    input: () => ({ id: arg.text(), set: z.array(arg.secret()).optional().describe('path=value; may be repeated') }),
    positional: ['id'],
    examples: ['r19', 'r19 --set qty=3 --set query.dry=1'],
    check: ({ set = [] }) => set.forEach(splitEdit),
    async run({ id, set = [] }, { session, page, task }) {
      const network = session.use(Network);
      const hops = await (await again()).resend(session, network.get(id), set, page);
      const last = hops.at(-1) as CapturedRequest;
      const body = bodyText(await network.bodies.read(last, 'response', task));
      return { ...summarize(last), line: hops.map(requestLine).join('\n'), body };
    },
    text: ({ id, line, body }) => [line, excerptOf(body, `network get ${id}`)].filter(Boolean).join('\n'),
  }),

  'network clear': command({
    ...READS_CAPTURE,
    summary: "Forget this tab's requests.",
    run: (_, { session, tab }) => ({ cleared: session.use(Network).history.clear(tab) }),
    text: ({ cleared }) => `cleared ${plural(cleared, 'request')}`,
  }),
};
