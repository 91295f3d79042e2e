/** Takes the secrets out of a step's words, and leaves the names of variables in their place. */
import type { Redactor } from '../../security/redactor.ts';
import type { Value, Variable } from './flow.ts';
import type { Entry, Word } from './journal.ts';

export class Variables {
  /** By the secret that each stands for. */
  readonly #names = new Map<string, string>();

  constructor(
    entries: Entry[],
    readonly redactor: Redactor,
  ) {
    for (const { kind, value, was } of entries.flatMap((entry) => entry.words))
      if (kind === 'variable' && typeof was === 'string' && was) this.#names.set(was, String(value));
  }

  /** The word as the flow may hold it: with a variable wherever a reply would hide something. */
  valueOf({ kind, label, value: given }: Word): Value {
    const value = String(given);
    if (kind === 'variable') return { env: value };
    if (kind === 'secret' && value) return this.#variable(value, label);
    const parts: (string | Variable)[] = [];
    let copied = 0;
    for (const { start, end, key } of this.redactor.spans(value)) {
      parts.push(value.slice(copied, start), this.#variable(value.slice(start, end), key));
      copied = end;
    }
    const all = [...parts, value.slice(copied)].filter((part) => part !== '');
    return all.length > 1 ? all : (all[0] ?? '');
  }

  #variable(secret: string, label = ''): Variable {
    const env = this.#names.getOrInsertComputed(secret, () => {
      const words = label
        .normalize('NFKD')
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .match(/[a-z\d]+/gi) ?? ['secret'];
      const name = `FLOW_${words.slice(0, 4).join('_').toUpperCase()}`;
      const taken = new Set(this.#names.values());
      let free = name;
      for (let number = 2; taken.has(free); number++) free = `${name}_${number}`;
      return free;
    });
    return { env };
  }
}
