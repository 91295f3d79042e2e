import { statSync } from 'node:fs';
import { PagehandError } from '../../base/errors.ts';
import { formatBytes, plural } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { type BaseContext, command } from '../../command/define.ts';
import { FILE_KINDS } from '../../store/file-kinds.ts';
import { unreadable } from '../../store/files.ts';
import { commandLines, WRAPS_COMMANDS } from '../shared/wrapped-commands.ts';
import { frameLine } from '../source-maps/stack-lines.ts';
import { analyse } from './analyse.ts';
import type { Growth } from './jobs.ts';
import type { LeakReport } from './leak.ts';
import { heapName, pathText } from './path-text.ts';

const MAX_SNAPSHOT_BYTES = 1e9;
const READS_SNAPSHOTS = { scope: 'daemon', effect: 'read', timeout: 180_000 } as const;

const limit = (most: number) => arg.integer(1, 1000).default(most);
const signed = (count: number, text: (count: number) => string): string =>
  `${count < 0 ? '-' : '+'}${text(Math.abs(count))}`;

async function snapshotFile(path: string, { files }: BaseContext): Promise<string> {
  const file = Bun.file(files.requireOnDisk(path));
  const start = await Promise.try(() => (statSync(path), file.slice(0, 100).text())).catch((error: unknown) => {
    throw unreadable(path, error);
  });
  if (!FILE_KINDS.heap.signature.test(start) || !start.includes('"meta"'))
    throw new PagehandError('bad-file', `${path} is not a heap snapshot`, 'pagehand heap snapshot saves one');
  if (file.size > MAX_SNAPSHOT_BYTES)
    throw new PagehandError('too-large', `${path} is past the limit of ${formatBytes(MAX_SNAPSHOT_BYTES)}`);
  return path;
}

function growthText({ bytes, nodes, listeners }: Growth): string {
  const parts = [
    bytes && formatBytes(bytes),
    nodes && plural(nodes, 'node'),
    listeners && plural(listeners, 'listener'),
  ];
  return parts.flatMap((part) => (part ? `+${part}` : [])).join(', ');
}

function leakText({ steps, verdict }: LeakReport): string {
  if (!verdict) return steps.join('\n');
  const { rounds, heapBytes, growth, leaks, more, slightBytes } = verdict;
  const basis = `${rounds} rounds; the page holds ${formatBytes(heapBytes)}`;
  const slight = slightBytes > 0 ? `; ${formatBytes(slightBytes)} a round stay, too little to matter` : '';
  const causes = leaks.flatMap(({ kind, path, position, ...own }) => [
    `${kind}: ${growthText(own)}`,
    ...(path ? [`  kept by ${path}`] : []),
    ...(position ? [`  at ${frameLine(position)}`] : []),
  ]);
  return [
    ...steps,
    leaks.length > 0 ? `leak: ${growthText(growth)} a round (${basis})` : `no leak (${basis}${slight})`,
    ...causes,
    ...(more > 0 ? [`… and ${more} smaller; get them with --all`] : []),
  ].join('\n');
}

export const memory = {
  leak: command({
    ...WRAPS_COMMANDS,
    summary: 'Repeat commands, and name what each round leaves in memory, with its retaining path and line.',
    details:
      'The commands must end where they began, without loading a new document. They run once more than --rounds, to warm up. Exits 1 on a leak. A cache whose bound is above the number of rounds looks like one.',
    input: () => ({
      commands: commandLines(),
      rounds: arg.integer(3, 100).default(5).describe('How many rounds are measured'),
    }),
    positional: ['commands'],
    usage: '"<command>"…',
    examples: ['"click Reports" "click Home"', '"click Edit" "press Escape" --rounds 10'],
    run: async ({ commands, rounds }, context) => (await import('./leak.ts')).findLeaks(commands, rounds, context),
    text: leakText,
    failure(report: LeakReport) {
      const { leaks = [], growth } = report.verdict ?? {};
      if (!growth || leaks.length === 0) return WRAPS_COMMANDS.failure(report);
      return new PagehandError('leak', `each round leaves ${growthText(growth)}`);
    },
  }),
  'heap summary': command({
    ...READS_SNAPSHOTS,
    summary: "A saved heap snapshot's largest classes.",
    details: "Compiled code and Pagehand's own objects are left out, here and in heap diff and heap why.",
    input: () => ({ file: arg.inputFile(), limit: limit(15) }),
    positional: ['file'],
    examples: ['a.heapsnapshot'],
    async run({ file, limit: most }, context) {
      const summary = await analyse('summary', [await snapshotFile(file, context), most], context.task);
      return {
        ...summary,
        classes: summary.classes.map((each) => ({ ...each, name: heapName(each.name, context.redactor) })),
      };
    },
    text: ({ objects, bytes, detachedNodes, classes }) =>
      [
        `${plural(objects, 'object')}, ${formatBytes(bytes)}, ${plural(detachedNodes, 'detached node')}`,
        ...classes.map(
          (each) =>
            `${each.name}${each.count > 0 ? ` × ${each.count.toLocaleString('en-US')}` : ''}:  ${formatBytes(each.bytes)}, retaining ${formatBytes(each.retained)}`,
        ),
      ].join('\n'),
  }),
  'heap diff': command({
    ...READS_SNAPSHOTS,
    summary: 'The classes that grew from one saved heap snapshot to another.',
    input: () => ({ before: arg.inputFile(), after: arg.inputFile(), limit: limit(15) }),
    positional: ['before', 'after'],
    examples: ['a.heapsnapshot b.heapsnapshot'],
    async run({ before, after, limit: most }, context) {
      const files = [await snapshotFile(before, context), await snapshotFile(after, context)] as const;
      const diff = await analyse('diff', [...files, most], context.task);
      return {
        ...diff,
        classes: diff.classes.map((each) => ({ ...each, name: heapName(each.name, context.redactor) })),
      };
    },
    text({ objects, bytes, classes }) {
      const change = (count: number, size: number): string =>
        `${signed(count, (each) => plural(each, 'object'))}, ${signed(size, formatBytes)}`;
      const lines = classes.map((each) => `${each.name}: ${change(each.count, each.bytes)}`);
      return [`in all: ${change(objects, bytes)}`, ...(lines.length > 0 ? lines : ['no class grew'])].join('\n');
    },
  }),
  'heap why': command({
    ...READS_SNAPSHOTS,
    summary: 'What retains the objects of a class in a saved heap snapshot.',
    details: "<what> is a class as heap summary gives it, a function's name, an object's @id, or a part of a string.",
    input: () => ({ file: arg.inputFile(), what: arg.text().min(1, 'is empty'), limit: limit(5) }),
    positional: ['file', 'what'],
    examples: ['b.heapsnapshot "Detached <li>"'],
    async run({ file, what, limit: most }, context) {
      const why = await analyse('why', [await snapshotFile(file, context), what, most], context.task);
      const retentions = why.retentions.map(({ path, ...rest }) => {
        const place = path.findLast((step) => step.place?.url)?.place;
        const script = place && `${place.url}:${place.lineNumber + 1}:${place.columnNumber + 1}`;
        return { ...rest, path: pathText(path, [], context.redactor), script };
      });
      return { ...why, retentions };
    },
    text: ({ count, ways, retentions }) =>
      [
        `${plural(count, 'object')}, kept in ${plural(ways, 'way')}`,
        ...retentions.flatMap((each) => [
          `${each.count.toLocaleString('en-US')} retaining ${formatBytes(each.retained)}, such as @${each.id}: ${each.path}`,
          ...(each.script ? [`  the last function on the way is at ${each.script}`] : []),
        ]),
      ].join('\n'),
  }),
};
