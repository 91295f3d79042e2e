import { z } from 'zod';
import { shortUrl } from '../../browser/navigation/navigation.ts';
import { PagehandError } from '../../base/errors.ts';
import { quoted } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';
import { PageTools, type PageTool } from './page-tools.ts';

const MAX_NAMES = 30;

function toolsOf({ session, tab, page, settings }: Contexts['tab']): PageTool[] {
  const all = session.use(PageTools).of(tab);
  return settings.frame === undefined ? all : all.filter(({ frame }) => frame === page.frame);
}

/** The page's own tool wins over a frame's, which cannot take its place by taking its name. */
function toolNamed(name: string, context: Contexts['tab']): PageTool {
  const tools = toolsOf(context);
  const named = tools.filter((tool) => tool.name === name);
  const tool = named.length === 1 ? named[0] : named.find(({ frame }) => frame === context.tab.frames.main);
  if (tool) return tool;
  if (named.length > 0) {
    const frames = named.map(({ frame }) => shortUrl(frame.url)).join(', ');
    throw new PagehandError('ambiguous', `several frames have that tool: ${frames}`, 'choose one with --frame');
  }
  const names = tools.slice(0, MAX_NAMES).map((each) => quoted(each.name, 128));
  const cause = `the page has no tool ${quoted(name, 128)}; it has ${names.join(', ') || 'none'}`;
  throw new PagehandError('not-found', cause, tools.length > 0 ? 'pagehand webmcp list' : 'pagehand snapshot');
}

export const webmcp = group({
  title: 'Act',
  features: [PageTools],
  commands: {
    'webmcp list': command({
      summary: 'The tools that the page offers through WebMCP, with their input.',
      details: "Names and descriptions are the page's own words. An attached Chrome needs --enable-features=WebMCP.",
      scope: 'tab',
      effect: 'read',
      run: (_, context) =>
        toolsOf(context).map(({ name, description, inputSchema, annotations, frame }) => ({
          name,
          description,
          inputSchema: inputSchema as unknown,
          readOnly: annotations?.readOnly || undefined,
          frame: frame === context.tab.frames.main ? undefined : shortUrl(frame.url),
        })),
      text: (tools) =>
        tools
          .map(({ name, description, inputSchema, readOnly, frame }) => {
            const marks = `${readOnly ? ' [read-only]' : ''}${frame ? ` [frame ${frame}]` : ''}`;
            const input = inputSchema === undefined ? '' : `\n  input: ${JSON.stringify(inputSchema)}`;
            return `- ${quoted(name, 128)}${marks}: ${quoted(description, 1000)}${input}`;
          })
          .join('\n') || 'the page offers no tools',
    }),
    'webmcp call': command({
      summary: "Call one of the page's WebMCP tools, and report its result and what it caused.",
      scope: 'tab',
      effect: 'act',
      input: () => ({
        tool: arg.text(),
        input: arg.json(z.record(z.string(), z.unknown(), 'is a JSON object')).optional(),
      }),
      positional: ['tool', 'input'],
      usage: '<tool> [json]',
      examples: [`add-todo '{"text":"Buy milk"}'`],
      async run({ tool, input = {} }, context) {
        const { callTool } = await import('./call.ts');
        return callTool(context.page, toolNamed(tool, context), input, context.redactor);
      },
      unverified: ({ unanswered }) => unanswered,
      text: ({ result }, { tool }) =>
        `called ${quoted(tool, 128)}${result === undefined ? '' : `, which returned ${JSON.stringify(result)}`}`,
    }),
  },
});
