import type { Invocation, Outcome } from '../commands/define.ts';
import type { Caller } from '../core/wire.ts';

const KEPT_FOR = 120_000;

/**
 * The last output that was cut, until another command comes. Its later pages then belong with the first, and
 * a script or a diff is not run a second time for them.
 */
export class KeptOutput {
  #last?: { key: string; at: number; outcome: Outcome };

  keep(invocation: Invocation, caller: Caller, outcome: Outcome): void {
    if (outcome.error) return;
    this.#last ??= { key: keyOf(invocation, caller), at: performance.now(), outcome: { ...outcome, late: [] } };
  }

  /** The kept outcome, if this asks for a later page of it. Anything else makes it out of date. */
  take(invocation: Invocation, caller: Caller): Outcome | undefined {
    const last = this.#last;
    const continues =
      last &&
      (invocation.settings.page ?? 1) > 1 &&
      performance.now() - last.at < KEPT_FOR &&
      last.key === keyOf(invocation, caller);
    if (continues) return last.outcome;
    return (this.#last = undefined);
  }
}

function keyOf({ name, words, settings: { page: _, ...settings } }: Invocation, { mcp }: Caller): string {
  return JSON.stringify([name, words, Object.entries(settings).toSorted(([a], [b]) => a.localeCompare(b)), mcp]);
}
