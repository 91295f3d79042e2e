/** Writes an outcome as text or JSON, within the bounds on output. */
import { flagText } from '../config/argv.ts';
import { type Redacted, redactError } from './redact.ts';
import { Redactor } from '../security/redactor.ts';
import type { Command, Outcome } from '../command/define.ts';
import { boundaries } from '../security/boundaries.ts';
import type { Effect } from '../base/effect.ts';
import { toPagehandError, usageError } from '../base/errors.ts';
import type { Settings } from '../config/flags.ts';
import { plural, printable, truncate } from '../base/text.ts';
import type { Caller, Reply } from '../ipc/wire.ts';
import { coloured } from './colour.ts';

const MAX_OUTPUT = 20_000;

const MAX_EFFECT_LINE_LENGTH = 400;
const MAX_EARLIER_READS = 3;
/** No one kind may crowd out the others. */
const MAX_OF_KIND: Partial<Record<Effect['kind'], [most: number, listedBy: string]>> = {
  request: [10, 'network list'],
  error: [5, 'console list'],
  navigation: [5, 'events'],
};

/** What of a command's definition shapes its reply. */
type Rendered = Pick<Command, 'scope' | 'effect' | 'bare' | 'whole'>;

export function failed(error: unknown): Redacted & Outcome {
  return { error: toPagehandError(error), late: [], effects: [], notes: [] };
}

/** The reply for a command that never ran, and whose line may not parse. */
export function errorReply(error: unknown, argv: string[], caller: Caller): Reply {
  const json = /^(1|true)$/i.test(flagText(argv, 'json') ?? caller.env.PAGEHAND_JSON ?? '');
  return render(failed(redactError(toPagehandError(error), new Redactor())), undefined, { json }, caller);
}

export function wantsJson({ json }: Settings, { output }: Caller): boolean {
  return json === true || output === 'json';
}

export function render(
  outcome: Redacted,
  command: Rendered | undefined,
  settings: Settings,
  caller: Caller,
): Reply & { cut?: boolean } {
  const { error } = outcome;
  const { output, colour } = caller;
  const exitCode = error?.exitCode ?? 0;
  const boundary = command && command.scope !== 'none' ? boundaries(settings) : undefined;
  if (wantsJson(settings, caller))
    return { exitCode, stdout: jsonLine({ ...envelope(outcome, command), boundary: boundary?.nonce }), stderr: '' };

  const whole =
    settings.all ||
    command?.whole ||
    (output !== 'stream' && settings.maxOutput === undefined && settings.page === undefined);
  const notes = [...outcome.notes];
  const late = effectLines(settings.all ? outcome.late : withReadsFolded(outcome.late), whole).map(
    (line) => `earlier: ${line}`,
  );
  const silent = settings.quiet && !error && command?.effect === 'act';
  // Even a quiet reply must not pass for a checked one.
  const doubt = outcome.unverified && !error ? [`unverified: ${outcome.unverified}`] : [];
  let body = silent
    ? doubt
    : [
        outcome.text === '' && !command?.bare ? [] : (outcome.text ?? []),
        ...doubt,
        ...effectLines(outcome.effects, whole),
      ].flat();
  let cut = false;
  if (!whole && body.length > 0) {
    const pages = paginate(body.join('\n'), settings.maxOutput || MAX_OUTPUT);
    const number = settings.page ?? 1;
    if (number > pages.length && !error) {
      const missing = usageError(`there is no page ${number}; the output has ${plural(pages.length, 'page')}`);
      return render({ ...outcome, text: undefined, error: missing }, command, settings, caller);
    }
    body = pages.slice(number - 1, number);
    cut = number < pages.length;
    if (cut) notes.push(cutNote(pages, number, command));
  }
  const aside = command?.bare || silent;
  const told = [...(aside && !silent ? late : []), ...(error ? [truncate(error.text, MAX_OUTPUT)] : [])];
  const write = (lines: string[], stream: 'stdout' | 'stderr'): string => {
    if (lines.length === 0) return '';
    const isValue = stream === 'stdout' && command?.bare;
    // A file gets a value exactly; anything else may be a terminal.
    const plain = isValue && output === 'file' ? lines.join('\n') : printable(lines.join('\n'));
    const text = colour?.[stream] && !isValue ? coloured(plain) : plain;
    // A page's text may hold half a surrogate pair, which model APIs refuse.
    return `${boundary?.wrap(text) ?? text}\n`.toWellFormed();
  };
  const main = [...(aside ? [] : late), ...body];
  const rest = [...told, ...notes.map((note) => `note: ${note}`)];
  if (outcome.usedStdout) return { exitCode, stdout: '', stderr: write([...main, ...rest], 'stderr') };
  return { exitCode, cut, stdout: write(main, 'stdout'), stderr: write(rest, 'stderr') };
}

function cutNote(pages: string[], number: number, command: Rendered | undefined): string {
  const left = pages.slice(number).reduce((sum, page) => sum + page.length, 0);
  const rest =
    command?.effect === 'act' && command.scope === 'tab'
      ? 'snapshot shows the rest'
      : `get it with --page ${number + 1} or --all, or ask for less`;
  return `output cut: page ${number} of ${pages.length}, with ${plural(left, 'character')} left; ${rest}`;
}

/** Also escapes what JSON allows and a terminal would obey, or a reader would take for the end of a line. */
export function jsonLine(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  // `JSON.stringify` escapes half a surrogate pair, which model APIs refuse. An escaped backslash is passed over.
  const json = JSON.stringify(value).replace(/\\(?:\\|(ud[89a-f][\da-f]{2}))/g, (whole, half) =>
    half ? '\ufffd' : whole,
  );
  return `${json.replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escape)}\n`;
}

export function envelope(
  { fields, error, late, effects, notes, debug, unverified }: Redacted,
  command: Rendered | undefined,
): Record<string, unknown> {
  return {
    success: !error,
    ...(error && { error: error.message, code: error.code, next: error.next }),
    ...fields,
    ...(unverified && !error && { verified: false, unverified }),
    effects: effects.length > 0 || (command?.effect === 'act' && !error) ? effects : undefined,
    earlier: late.length > 0 ? late : undefined,
    notes: notes.length > 0 ? notes : undefined,
    debug,
  };
}

/** An app that loads or polls between two commands makes many requests that change nothing. */
function withReadsFolded(effects: Effect[]): Effect[] {
  const isRead = ({ kind, method, failed }: Effect): boolean => kind === 'request' && method === 'GET' && !failed;
  const reads = effects.filter(isRead);
  if (reads.length <= MAX_EARLIER_READS) return effects;
  const text = `${reads.length} GET requests succeeded; see: network list`;
  return effects.flatMap((effect) => (effect === reads[0] ? { kind: 'request', text } : isRead(effect) ? [] : effect));
}

/** The page bounds its own changes, and never cuts a line through its controls. */
function effectLines(effects: Effect[], whole: boolean): string[] {
  return [...Map.groupBy(effects, ({ kind }) => kind)].flatMap(([kind, all]) => {
    if (whole || kind === 'change') return all.map(({ text }) => text);
    const [most = Infinity, listedBy] = MAX_OF_KIND[kind] ?? [];
    const failures = all.filter((effect) => effect.failed);
    const chosen = new Set([...new Set([...failures, ...all])].slice(0, most));
    const shown = all.filter((effect) => chosen.has(effect)).flatMap(({ text }) => text.split('\n'));
    if (all.length > most) shown.push(`… and ${all.length - most} more; see: ${listedBy}`);
    return shown.map((line) => truncate(line, MAX_EFFECT_LINE_LENGTH));
  });
}

/** Pages end at line ends, where there are any. */
export function paginate(text: string, size: number): string[] {
  const pages: string[] = [];
  let start = 0;
  while (text.length - start > size) {
    const lineEnd = text.slice(start, start + size + 1).lastIndexOf('\n');
    const splitsPair = size > 1 && /[\ud800-\udbff]/.test(text.charAt(start + size - 1));
    const length = lineEnd > size / 2 ? lineEnd : size - Number(splitsPair);
    pages.push(text.slice(start, start + length));
    start += length + Number(length === lineEnd);
  }
  return [...pages, text.slice(start)];
}
