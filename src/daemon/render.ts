/** Writes an outcome as text or JSON, within the bounds on output. */
import type { Command, Outcome } from '../commands/define.ts';
import type { Effect } from '../core/effect.ts';
import { usageError } from '../core/errors.ts';
import type { Settings } from '../core/flags.ts';
import { plural, printable, truncate } from '../core/text.ts';
import type { Caller, Reply } from '../core/wire.ts';

const MAX_OUTPUT = 20_000;
const MOST_EFFECT_LINES = 45;
const LONGEST_EFFECT_LINE = 400;
/** No one kind may crowd out the others. */
const MOST_OF_KIND: Partial<Record<Effect['kind'], [most: number, listedBy: string]>> = {
  request: [10, 'network list'],
  error: [5, 'console list'],
  navigation: [5, 'events'],
};

export function render(outcome: Outcome, command: Command | undefined, settings: Settings, { output }: Caller): Reply {
  const { error } = outcome;
  const exitCode = error?.exitCode ?? 0;
  if (settings.json) return { exitCode, stdout: `${JSON.stringify(envelope(outcome, command))}\n`, stderr: '' };

  const whole =
    settings.all === true || (output === 'file' && settings.maxOutput === undefined && settings.page === undefined);
  const notes = [...outcome.notes];
  const late = effectLines(outcome.late, whole, notes).map((line) => `earlier: ${line}`);
  const silent = settings.quiet && !error && command?.effect === 'act';
  const body = silent ? [] : [outcome.text ?? [], ...effectLines(outcome.effects, whole, notes)].flat();
  let text = body.join('\n');
  if (!whole) {
    const pages = paginate(text, settings.maxOutput || MAX_OUTPUT);
    const number = settings.page ?? 1;
    if (number > pages.length) {
      return render(
        {
          ...outcome,
          text: undefined,
          error: usageError(`there is no page ${number}; the output has ${plural(pages.length, 'page')}`),
        },
        command,
        { ...settings, page: 1 },
        { output } as Caller,
      );
    }
    text = pages[number - 1] as string;
    const left = pages.slice(number).reduce((sum, page) => sum + page.length, 0);
    const rest =
      command?.effect === 'act'
        ? 'snapshot shows the rest'
        : `get it with --page ${number + 1} or --all, or ask for less`;
    if (left > 0)
      notes.push(`output cut: page ${number} of ${pages.length}, with ${plural(left, 'character')} left; ${rest}`);
  }
  const aside = command?.bare || silent;
  const stdout = [...(aside ? [] : late), ...(body.length > 0 ? [text] : [])];
  const stderr = [
    ...(aside && !silent ? late : []),
    ...(error ? [truncate(error.text, MAX_OUTPUT)] : []),
    ...notes.map((note) => `note: ${note}`),
  ];
  // A file gets a value exactly; anything else may be a terminal.
  return { exitCode, stdout: lines(stdout, output === 'file' && command?.bare), stderr: lines(stderr) };
}

function lines(all: string[], exact = false): string {
  const text = all.map((line) => `${line}\n`).join('');
  return exact ? text : printable(text);
}

export function envelope(
  { data, text, error, late, effects, notes }: Outcome,
  command: Command | undefined,
): Record<string, unknown> {
  const result = text === undefined ? {} : (command?.json?.(data) ?? { data: data ?? null });
  return {
    success: !error,
    ...(error && { error: error.message, code: error.code, next: error.next }),
    ...result,
    effects: command?.effect === 'act' && (!error || effects.length > 0) ? effects : undefined,
    earlier: late.length > 0 ? late : undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}

function effectLines(effects: Effect[], whole: boolean, notes: string[]): string[] {
  if (whole) return effects.map(({ text }) => text);
  const groups = [...Map.groupBy(effects, ({ kind }) => kind)].map(([kind, all]) => {
    const [most = Infinity, listedBy] = MOST_OF_KIND[kind] ?? [];
    const failures = all.filter((effect) => effect.failed);
    const chosen = new Set([...new Set([...failures, ...all])].slice(0, most));
    const shown = all.filter((effect) => chosen.has(effect)).flatMap(({ text }) => text.split('\n'));
    return { kind, shown: all.length > most ? [...shown, `… and ${all.length - most} more; see: ${listedBy}`] : shown };
  });
  const excess = groups.reduce((sum, { shown }) => sum + shown.length, 0) - MOST_EFFECT_LINES;
  const changes = groups.find(({ kind }) => kind === 'change');
  if (changes && excess > 0) {
    const cut = changes.shown.splice(Math.max(10, changes.shown.length - excess));
    if (cut.length > 0) notes.push(`${plural(cut.length, 'more line')} of changes left out; see: snapshot`);
  }
  return groups.flatMap(({ shown }) => shown.map((line) => truncate(line, LONGEST_EFFECT_LINE)));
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
