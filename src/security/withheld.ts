/** The passwords that a person typed during `ask`. They are not the caller's, so `--reveal` does not show them either. */
import { KnownValues } from './known-values.ts';
import type { Span } from './span.ts';

/** Anything shorter is in every text. */
const MIN_SHORT_LENGTH = 3;
const PLAIN_WORD = /^\p{L}+$/u;
const AS_WORD = [String.raw`(?<=^|[^a-zA-Z\d]|%[\dA-F]{2}|\\[nt])`, String.raw`(?![a-zA-Z\d]|\.\d)`] as const;
const AS_VALUE = [String.raw`(?<=^|["'=])`, String.raw`(?=$|["'&;\\\n])`] as const;

export class Withheld {
  /** By whatever stands for the typing of each, so that a longer text replaces its start. */
  readonly #values = new Map<object, string>();
  #index?: { known: KnownValues; short: string[] };

  constructor(private readonly isDistinctive: (value: string) => boolean) {}

  get isEmpty(): boolean {
    return this.#values.size === 0;
  }

  set(typing: object, value: string): void {
    this.#values.set(typing, value);
    this.#index = undefined;
  }

  /** A short or common one counts where it stands alone. Pages are full of plain words, so without `everywhere` those count only as a value. */
  spans(text: string, everywhere: boolean): Span[] {
    if (this.isEmpty) return [];
    const { known, short } = (this.#index ??= this.#build());
    const matches = short.flatMap((value) => {
      const [before, after] = everywhere || !PLAIN_WORD.test(value) ? AS_WORD : AS_VALUE;
      return [...text.matchAll(new RegExp(before + RegExp.escape(value) + after, 'g'))];
    });
    return [
      ...known.spans(text),
      ...matches.map(({ index, 0: { length } }) => ({ start: index, end: index + length })),
    ];
  }

  #build(): { known: KnownValues; short: string[] } {
    const index = { known: new KnownValues(), short: [] as string[] };
    for (const value of this.#values.values())
      if (this.isDistinctive(value)) index.known.add(value, true);
      else if (value.length >= MIN_SHORT_LENGTH)
        index.short.push(...new Set([value, encodeURIComponent(value.toWellFormed())]));
    return index;
  }
}
