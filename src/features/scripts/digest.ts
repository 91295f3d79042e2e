/** What a script's reply says of its steps: a line for each action, with loops folded, and all that went wrong. */
import type { Effect } from '../../base/effect.ts';
import { oneLine, plural, truncate } from '../../base/text.ts';
import type { StepOutcome } from '../../command/define.ts';
import type { StepRequest } from './messages.ts';

/** Up to this many steps, each has its line. */
const MAX_UNFOLDED = 12;
/** Fewer steps from one place are no loop worth folding. */
const MIN_FOLDED = 4;
const MAX_REMARKS = 20;
/** Of those that differ only in their numbers. */
const MAX_ALIKE = 3;
const MAX_LINE_LENGTH = 300;

interface Entry {
  /** The same for every round of a loop. */
  origin: string;
  text: string;
  remarks: Effect[];
}

/** What an action that is not the last still has to tell. */
const isNotable = ({ kind, failed }: Effect): boolean =>
  Boolean(failed) || !['request', 'navigation', 'pending'].includes(kind);

export class Digest {
  readonly #entries: Entry[] = [];
  readonly #doubts: string[] = [];
  #lastAction?: { entry: Entry; rest: string[] };

  add(
    { place, expected = [], silent }: Pick<StepRequest, 'place' | 'expected' | 'silent'>,
    outcome: StepOutcome,
  ): void {
    const { name, maskedLine, acts, text = '', error, unverified, late, effects } = outcome;

    this.#remark(late);
    const hasFailed = error && !expected.includes(error.code);
    if (!hasFailed && (!acts || silent)) return this.#remark(effects);
    const fate = error?.code === 'cancelled' ? 'stopped before its end' : `failed (${error?.code})`;
    const told = hasFailed ? `${fate}: ${maskedLine}` : `${text.split('\n')[0]}`;
    const entry = {
      origin: `${place?.line}:${place?.column} ${name} ${error?.code} ${unverified !== undefined}`,
      text: truncate(oneLine(told), MAX_LINE_LENGTH) + (unverified && !error ? ' (unverified)' : ''),
      remarks: effects.filter(isNotable),
    };
    this.#entries.push(entry);
    if (unverified && !error) this.#doubts.push(`${place ? `line ${place.line}: ` : ''}${unverified}`);
    if (acts) this.#lastAction = { entry, rest: effects.flatMap((effect) => (isNotable(effect) ? [] : effect.text)) };
  }

  /** What comes between two actions is the late work of the first. */
  #remark(effects: Effect[]): void {
    const notable = effects.filter(isNotable);
    if (notable.length === 0) return;
    if (this.#entries.length === 0) this.#entries.push({ origin: '', text: 'earlier:', remarks: [] });
    this.#entries.at(-1)?.remarks.push(...notable);
  }

  get unverified(): string | undefined {
    return this.#doubts.length > 0 ? counted(this.#doubts).join('; ') : undefined;
  }

  lines(): string[] {
    const entries = this.#entries;
    const byOrigin = Map.groupBy(entries, ({ origin }) => origin);
    return entries.flatMap((entry) => {
      const alike = byOrigin.get(entry.origin) as Entry[];
      const isFolded = entries.length > MAX_UNFOLDED && alike.length >= MIN_FOLDED;
      if (isFolded && entry !== alike[0]) return [];
      const run = isFolded ? alike : [entry];
      const last = run.at(-1) as Entry;
      const told = (isWanted: (effect: Effect) => boolean): string[] =>
        counted(
          run.flatMap(({ text, remarks }) =>
            remarks
              .filter(isWanted)
              .map((effect) =>
                effect.kind === 'change' || text === entry.text ? effect.text : `${effect.text} (after: ${text})`,
              ),
          ),
        );
      // A toast for each round must not crowd out the one request that failed.
      const remarks = [...told(({ kind }) => kind !== 'change'), ...told(({ kind }) => kind === 'change')];
      const rest = last === this.#lastAction?.entry ? this.#lastAction.rest : [];
      return [headOf(entry, last, run.length), ...[...remarks, ...counted(rest)].map((each) => `  ${each}`)];
    });
  }
}

function headOf(first: Entry, last: Entry, count: number): string {
  if (count === 1) return first.text;
  return `${first.text}, and ${count - 1} more like it${last.text === first.text ? '' : `; the last: ${last.text}`}`;
}

/** Each text once, and not too many. The odd one out is kept. */
function counted(texts: string[]): string[] {
  const distinct = [...Map.groupBy(texts, (text) => text)].map(
    ([text, { length }]) => truncate(text, 2 * MAX_LINE_LENGTH) + (length > 1 ? ` (${length} times)` : ''),
  );
  const shapes = Map.groupBy(distinct, (text) => text.replace(/\d+/g, '0'));
  const shown = [...shapes.values()].flatMap((alike) => alike.slice(0, MAX_ALIKE)).slice(0, MAX_REMARKS);
  const over = distinct.length - shown.length;
  return over > 0 ? [...shown, `… and ${plural(over, 'more line')}`] : shown;
}
