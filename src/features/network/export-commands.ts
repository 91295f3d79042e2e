import { PagehandError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Analysis } from './api/analysis.ts';
import { requestTest } from './filter.ts';
import { Network } from './network.ts';
import { arg } from '../../command/args.ts';
import { command } from '../../command/define.ts';
import { kept, LISTS_CAPTURE, preserved, READS_CAPTURE } from './paging.ts';

interface Analyzed extends Analysis {
  openapi?: string;
  report: string;
}

export const exportCommands = {
  analyze: command({
    ...LISTS_CAPTURE,
    summary: "The page's API: endpoints, parameters, auth, schemas, GraphQL operations and socket messages.",
    details:
      'It knows the calls that the page has made, so use the page first. --json gives whole JSON Schemas. A field that some call lacked is optional, an object keyed by ids is a map, and a path segment that looks like an id is a parameter. OpenAPI leaves out sockets, and merges hosts that share a method and path.',
    input: () => ({
      pattern: arg.text().optional(),
      openapi: arg.outputFile().optional().describe('Also write it as OpenAPI 3.1, in YAML if the name says so'),
      preserved: preserved(),
    }),
    positional: ['pattern'],
    examples: ['', '/api/ --openapi api.json'],
    async run(input, context): Promise<Analyzed> {
      const { history, bodies } = context.session.use(Network);
      const [{ isApiCall, sampleOf }, { analyze }, { analysisText }] = await Promise.all([
        import('./api/samples.ts'),
        import('./api/analysis.ts'),
        import('./api/analysis-text.ts'),
      ]);
      const requests = kept(history, 'request', input, context).filter(requestTest(input));
      const calls = requests.filter(isApiCall);
      await bodies.gather(calls, context.task);
      const samples = calls.map((call) => sampleOf(call, bodies));
      const analysis = analyze(
        samples,
        requests.filter(({ isStream }) => isStream),
        bodies,
      );
      const { openapi: path } = input;
      if (path !== undefined) {
        if (samples.length === 0)
          throw new PagehandError(
            'no-request',
            'there are no API calls to describe',
            'use the page first, or add --preserved',
          );
        const json = (await import('./api/openapi.ts')).openApi(samples);
        await context.files.write(
          context.files.output(path, 'openapi'),
          `${/\.ya?ml$/i.test(path) ? Bun.YAML.stringify(JSON.parse(json), null, 2) : json}\n`,
        );
      }
      return { ...analysis, openapi: path, report: analysisText(analysis) };
    },
    text: ({ report, openapi }) =>
      `${report || 'no API calls on this page; use it first, or add --preserved'}${openapi ? `\nwrote ${openapi}` : ''}`,
    json: ({ report: _, ...data }) => ({ data }),
  }),

  har: command({
    ...READS_CAPTURE,
    summary: "Save this tab's requests, with their bodies, as HAR 1.2.",
    details:
      'It holds the earlier pages too. Secrets are hidden, so add --reveal to play back a signed-in session. Socket messages are in _webSocketMessages.',
    input: () => ({ file: arg.outputFile().optional() }),
    positional: ['file'],
    examples: ['session.har'],
    async run({ file }, context) {
      const { session, files, redactor, task, note } = context;
      const { history, bodies } = session.use(Network);
      const requests = kept(history, 'request', { preserved: true }, context).filter(({ url }) =>
        /^(http|ws)/.test(url),
      );
      const [{ harPieces }] = await Promise.all([import('./har.ts'), bodies.gather(requests, task)]);
      const path = files.capturePath(file, 'network', '.har');
      await files.write(files.output(path, 'har'), harPieces(requests, bodies, redactor));
      const missing = requests.filter((each) => each.status && 'missing' in bodies.peek(each, 'response')).length;
      if (missing > 0) note(`${plural(missing, 'response')} without a body; the comment of each says why`);
      return { path, entries: requests.length };
    },
    text: ({ path, entries }) => `saved ${plural(entries, 'request')} to ${path}`,
  }),
};
