/** What Vite and Next tell a page on their sockets. */
import { z } from 'zod';
import { oneLine } from '../../base/text.ts';
import { maybeJson } from '../../base/maybe-json.ts';

export interface CompileError {
  headline: string;
  /** All that the compiler said. */
  text: string;
  file?: string;
  line?: number;
  column?: number;
  code?: string;
}

/** `built` is the end of a compilation that may have changed nothing. */
export type News = { kind: 'update'; files: string[] } | { kind: 'built'; errors: CompileError[] };

const MAX_ERRORS = 5;
const MAX_TEXT_LENGTH = 10_000;
const MAX_HEADLINES = 2;
const PLACE = /((?:\b[a-z]:)?[^\s:'"`]{1,500}\.\w+)[:(](\d+):(\d+)/i;
/** A line of a code frame, or one that only says where. */
const FRAME_LINE = /^(>? ?\d* ?[|│:]|[╭,─-]+[─[╯]|\S+\.\w+(:\d+:\d+)?$|Transform failed with)/;

const problem = z.object({
  message: z.string(),
  id: z.string().optional(),
  frame: z.string().optional(),
  loc: z.object({ file: z.string().optional(), line: z.number(), column: z.number() }).optional().catch(undefined),
});
const turbopackUpdate = z.object({
  instruction: z
    .object({ merged: z.array(z.object({ entries: z.record(z.string(), z.unknown()).optional() })).optional() })
    .optional(),
});
const message = z.discriminatedUnion('type', [
  z.object({ type: z.literal('update'), updates: z.array(z.object({ acceptedPath: z.string() })) }),
  z.object({ type: z.literal('full-reload'), triggeredBy: z.string().optional() }),
  z.object({ type: z.literal('error'), err: problem }),
  z.object({ type: z.literal('turbopack-message'), data: z.union([z.array(turbopackUpdate), turbopackUpdate]) }),
  z.object({ type: z.literal(['serverComponentChanges', 'reloadPage']) }),
  z.object({ type: z.literal(['built', 'sync']), errors: z.array(problem) }),
]);

export function newsIn(frame: string): News | undefined {
  // Before version 16, Next calls the type an action.
  const json = Object(maybeJson(frame)) as { type?: unknown; action?: unknown };
  const { data: told } = message.safeParse({ ...json, type: json.type ?? json.action });
  switch (told?.type) {
    case 'update':
      return { kind: 'update', files: told.updates.map(({ acceptedPath }) => acceptedPath) };
    case 'full-reload':
      return { kind: 'update', files: told.triggeredBy ? [told.triggeredBy] : [] };
    case 'turbopack-message': {
      const changes = [told.data].flat().flatMap(({ instruction }) => instruction ?? []);
      const modules = changes.flatMap(({ merged = [] }) => merged).flatMap(({ entries = {} }) => Object.keys(entries));
      const files = modules.map((id) => id.replace(/ [[(].*/s, ''));
      return changes.length > 0 ? { kind: 'update', files } : undefined;
    }
    case 'serverComponentChanges':
    case 'reloadPage':
      return { kind: 'update', files: [] };
    case 'error':
      return { kind: 'built', errors: [compileError(told.err)] };
    case 'built':
    case 'sync':
      return { kind: 'built', errors: told.errors.slice(0, MAX_ERRORS).map(compileError) };
    default:
      return undefined;
  }
}

function compileError({ message: said, id, frame = '', loc }: z.output<typeof problem>): CompileError {
  const text = Bun.stripANSI(said).slice(0, MAX_TEXT_LENGTH);
  const lines = `${text}\n${Bun.stripANSI(frame).slice(0, MAX_TEXT_LENGTH)}`.split('\n').map(oneLine).filter(Boolean);
  const [, named, ...numbers] = PLACE.exec(text) ?? [];
  const [line, column] = named ? numbers.map(Number) : [loc?.line, loc?.column];
  const code = lines.map((each) => new RegExp(`^>? ?${line} ?[|│](.*)`).exec(each)?.[1]?.trim()).find(Boolean);
  const first = lines.findIndex((each) => !FRAME_LINE.test(each));
  const end = lines.findIndex((each, index) => index > first && FRAME_LINE.test(each));
  const words = lines.slice(first, end < 0 ? undefined : end).slice(0, MAX_HEADLINES);
  const file = loc?.file ?? id ?? named ?? /^\S+\.\w+$/.exec(lines[0] ?? '')?.[0];
  return { headline: words.join(' '), text, file, line, column, code };
}
