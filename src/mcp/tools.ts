import type { Tool as ListedTool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { DEVTOOLS_TOOLS } from './devtools-tools.ts';
import { PAGE_TOOLS } from './page-tools.ts';
import { line } from '../base/command-line.ts';
import { param, tool, type Tool } from './tool.ts';

const run = tool({
  description: `Run Pagehand browser commands in order, until one fails. Each action replies with the requests, errors and page changes it caused, with refs: read that before asking for a snapshot.
open <url> -i (lists controls); snapshot; read; click <target>; fill <target> <text> [--submit]; select <target> <label>; press <key>; wait text <t>; get text <target>; eval <js>; screenshot; network list|get|search; console list; analyze (the site's API); why <target>; intercept mock <pattern> <body>; tab list|new|switch; cookies; perf; record|replay <name>; watch; ask <question> (a person signs in or helps).
inspect <target> (its component); a11y; debug [--at file:line]|renders|leak "<command>"; heap summary|diff|why; webmcp list|call.
A target is a ref (e3), CSS, text=Save or label=Email. Quote as in a shell. "help" lists all, "help <command>" explains one.`,
  effect: 'act',
  input: { commands: z.array(z.string()).min(1) },
  steps: ({ commands }) => commands,
});

const script = tool({
  description: `Run JavaScript with Playwright's page (locator, getByRole, click, fill, allInnerTexts, evaluate…), for loops and several steps in one call. await pagehand("<command>") runs any other command. Replies with the steps, the returned value and the page's changes.`,
  effect: 'act',
  input: { code: param.text.describe('A body, or async page => …'), timeout: param.timeout },
  steps: ({ code, timeout }) => [line('script', [code], { timeout: timeout ? `${timeout}ms` : undefined })],
});

export function toolsFor(slim: boolean): Map<string, Tool> {
  return new Map(Object.entries(slim ? { run, script } : { ...PAGE_TOOLS, ...DEVTOOLS_TOOLS, run, script }));
}

const ANNOTATIONS: Record<Tool['effect'], ListedTool['annotations']> = {
  read: { readOnlyHint: true },
  mild: { readOnlyHint: false, destructiveHint: false },
  act: { readOnlyHint: false, destructiveHint: true },
};

export function listed([name, { description, input, effect }]: [string, Tool]): ListedTool {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(z.object(input), {
    io: 'input',
    // Every conversation pays for each token here, and a value out of bounds gets a clear error.
    override({ jsonSchema }) {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
    },
  });
  return { name, description, inputSchema: inputSchema as ListedTool['inputSchema'], annotations: ANNOTATIONS[effect] };
}
