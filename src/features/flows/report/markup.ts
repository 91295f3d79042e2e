import { printable } from '../../../base/text.ts';

/** Fit for both HTML and XML, which has no way to write some characters. */
export function escaped(text: string): string {
  return Bun.escapeHTML(
    printable(text)
      .toWellFormed()
      .replace(/[\ufffe\uffff]/g, ''),
  );
}

/** Markup of our own. Only `markup` makes it, so any other text in a page is escaped. */
class Markup {
  constructor(readonly source: string) {}
}
export type { Markup };

type Part = Markup | string | number | false | undefined | Part[];

function sourceOf(part: Part): string {
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (part === false || part === undefined) return '';
  return part instanceof Markup ? part.source : escaped(String(part));
}

export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: strings }, ...parts.map(sourceOf)));
}
