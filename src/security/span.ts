/** The place of one secret in a text. */
export interface Span {
  start: number;
  end: number;
  /** The key that it stands under, if that is how it was found. */
  key?: string;
  /** For a JSON number: the quote that the mask needs around it, as this text spells one. */
  quote?: string;
}

/** In order, with those that overlap or touch joined. */
export function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (!last || span.start > last.end) result.push({ ...span });
    else Object.assign(last, { end: Math.max(last.end, span.end), key: last.key ?? span.key });
  }
  return result;
}
