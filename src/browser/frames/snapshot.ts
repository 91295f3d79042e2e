/** Joins the snapshots of a tab's documents into one list of lines. */
import { diffArrays } from 'diff/lib/diff/array.js';
import { ignore, ignoring } from '../../base/errors.ts';
import type { Locator, SnapshotLine, SnapshotOptions } from '../../protocol/page-api.ts';
import type { Target } from '../../protocol/target.ts';
import { readFrames } from './child-frames.ts';
import { discover, discoverRoles } from './discovery.ts';
import type { PageDocument } from './document.ts';
import type { TabScope } from './tab-scope.ts';

export interface Line extends SnapshotLine {
  document: PageDocument;
}

export interface Snapshot {
  lines: Line[];
  /** Lines of text that `interactive` left out. */
  omitted: number;
}

const MAX_DECLARED_ROLES = 300;
/** Past this many changed lines, a diff is slow to find and no shorter than the page. */
const MAX_DIFF_LINES = 2000;

export async function snapshot(page: TabScope, options: SnapshotOptions, within?: Target): Promise<Snapshot> {
  if (within) return page.onTarget(within, (document, locator) => snapshotOf(page, document, options, locator));
  return page.inDocument((document) => snapshotOf(page, document, options));
}

export function snapshotText(lines: Line[]): string {
  const textOf = ({ document, depth, bullet, text, focusedText }: Line): string =>
    '  '.repeat(depth) + (bullet ? '- ' : '') + document.textOf(focusedText ?? text);
  return lines.map(textOf).join('\n');
}

/** The refs on the lines, in reading order. */
export function refsOn(lines: Line[]): string[] {
  return lines.flatMap(({ document, text }) =>
    text.flatMap((id) => (typeof id === 'number' && document.refs.get(id)) || []),
  );
}

/** The lines that went and came, each with its sign. Nothing where most has changed. */
export function diffSnapshots(before: Line[], after: Line[]): { lines: Line[]; text: string } | undefined {
  const [old = [], now = []] = [before, after].map((lines) =>
    lines.map((line) => ({ line, text: line.document.textOf(line.text) })),
  );
  const parts = diffArrays(old, now, {
    comparator: (a, b) => a.text === b.text && a.line.depth === b.line.depth,
    maxEditLength: MAX_DIFF_LINES,
  });
  const changes = parts?.flatMap(({ added, removed, value }) =>
    added || removed ? value.map(({ line, text }) => ({ line, text: `${added ? '+' : '-'} ${text}` })) : [],
  );
  return changes && { lines: changes.map(({ line }) => line), text: changes.map(({ text }) => text).join('\n') };
}

export async function snapshotOf(
  page: TabScope,
  document: PageDocument,
  options: SnapshotOptions,
  within?: Locator,
  discovery = discover(document, page.task),
): Promise<Snapshot> {
  const { task, tab } = page;
  // Frames get ready beside their parent. They are read after it, so that refs count up in reading order.
  const discoveries = new Map(
    document.frame.children.map((child) => [
      child,
      child
        .ready(task)
        .then((inner) => discover(inner, task))
        .catch(ignore),
    ]),
  );
  await discovery;
  let own = await document.call('snapshot', [options, within], task);
  const unknown = own.unknown.slice(0, MAX_DECLARED_ROLES);
  if (unknown.length > 0 && (await discoverRoles(document, unknown, task).catch(ignoring('stale', 'protocol'))))
    own = await document.call('snapshot', [options, within], task);
  document.seen = true;
  tab.seenFrames.add(document.frame);

  const lines = own.lines.map((line): Line => Object.assign(line, { document }));
  const frames = new Map(lines.flatMap(({ frame }) => (frame ? [[frame.id, frame.hidden]] : [])));
  if (frames.size === 0) return { lines, omitted: own.omitted };
  const readInner = async (inner: PageDocument, id: number): Promise<Snapshot> => {
    // Of what cannot be seen, only the controls are listed.
    const inFrame = { ...options, view: options.view && ('frame' as const) };
    const wanted = frames.get(id) ? { ...inFrame, interactive: true } : inFrame;
    const result = await snapshotOf(page, inner, wanted, undefined, discoveries.get(inner.frame));
    return wanted === inFrame ? result : { ...result, omitted: 0 };
  };
  const { results, silent } = await readFrames(document, new Set(frames.keys()), readInner, task);
  const linesIn = (id: number): Line[] => {
    const gap = silent.get(id)?.crashed ? 'has crashed; pagehand reload' : 'did not answer; it may be busy or loading';
    return results.get(id)?.lines ?? [{ document, depth: 0, text: [`(this frame ${gap})`] }];
  };
  return {
    lines: lines.flatMap((line) =>
      line.frame
        ? [line, ...linesIn(line.frame.id).map((inner) => ({ ...inner, depth: inner.depth + line.depth + 1 }))]
        : line,
    ),
    omitted: results.values().reduce((sum, { omitted }) => sum + omitted, own.omitted),
  };
}
