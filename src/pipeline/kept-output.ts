import type { Redacted } from './redact.ts';
import type { Invocation } from '../command/define.ts';
import { usageError } from '../base/errors.ts';
import type { Caller } from '../ipc/wire.ts';

const MAX_KEPT = 8;

/** The outputs that were cut into pages, so that `--page` continues one and never repeats its command. */
export class KeptOutput {
  readonly #kept = new Map<string, { outcome: Redacted; actions: number }>();
  #actions = 0;

  keep(invocation: Invocation, caller: Caller, outcome: Redacted): void {
    this.#kept.getOrInsert(keyOf(invocation, caller), {
      outcome: { ...outcome, late: [], images: undefined },
      actions: this.#actions,
    });
    if (this.#kept.size > MAX_KEPT) this.#kept.delete(this.#kept.keys().next().value as string);
  }

  /** The outcome that a later page belongs to. Nothing if the command is to run. */
  take(invocation: Invocation, caller: Caller): Redacted | undefined {
    const { name, command, settings } = invocation;
    const key = keyOf(invocation, caller);
    const changesThings = command.effect === 'act' || command.sideEffects;
    const kept = this.#kept.get(key);
    if ((settings.page ?? 1) === 1) {
      this.#kept.delete(key);
      if (changesThings) this.#actions++;
      return undefined;
    }
    if (!kept && changesThings)
      throw usageError(
        `no cut output of this ${name} is kept, and --page does not run it again`,
        'repeat the command line exactly, or run it with --all',
      );
    if (!kept || kept.actions === this.#actions) return kept?.outcome;
    const note = 'this continues the earlier output; the page may have changed since';
    return { ...kept.outcome, notes: [...kept.outcome.notes, note] };
  }
}

function keyOf({ name, words, settings: { page: _, ...settings } }: Invocation, { mcp }: Caller): string {
  return JSON.stringify([name, words, Object.entries(settings).toSorted(([a], [b]) => a.localeCompare(b)), mcp]);
}
