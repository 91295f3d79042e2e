/** How closely an element's text fits the one that was asked for. */
import type { Purpose } from '../../protocol/target.ts';
import { queryAll } from '../dom/tree.ts';
import { isShown } from '../refs/find-described.ts';
import { asDrawn, hasPhrase, smallestHolders, textPattern } from './text-match.ts';

/** Where and how to search. */
export interface Area {
  /** The document and its shadow roots. */
  roots: ParentNode[];
  /** Only below these. */
  scopes?: Element[];
  /** As Playwright does: all matches are equal, shown or not. */
  strict?: boolean;
  /** Any part of a text will do. */
  loose?: boolean;
  /** Absent when all matches are wanted, as for a count. */
  purpose?: Purpose;
}

/** The innermost elements that may show the text. */
export function textHolders(text: string, roots: ParentNode[]): Element[] {
  const pattern = textPattern(text);
  return [
    ...roots.flatMap((root) => smallestHolders(root, pattern)),
    ...queryAll(roots, 'input:is([type=button],[type=submit],[type=reset])'),
  ];
}

/** Exact, then in any case, then as a part. Three more tiers follow for what is hidden. */
export function ranked(
  elements: Element[],
  wanted: string,
  textsOf: (element: Element) => string[],
  loose = false,
): Element[][] {
  const exact = asDrawn(wanted);
  const lower = exact.toLowerCase();
  const tiers: Element[][] = [[], [], [], [], [], []];
  const tests: ((text: string) => boolean)[] = [
    (text) => text === exact || withoutMarks(text) === exact,
    (text) => withoutMarks(text).toLowerCase() === lower,
    (text) => text.toLowerCase().includes(lower) && (loose || hasPhrase(text, exact)),
  ];
  for (const element of exact ? elements : []) {
    const texts = textsOf(element).map(asDrawn);
    const rank = tests.findIndex((test) => texts.some(test));
    if (rank >= 0) tiers[rank + (isShown(element) ? 0 : 3)]?.push(element);
  }
  return tiers;
}

const withoutMarks = (label: string): string => label.replace(/[\s*:]+$/, '');

export function textWithin(holder: Element): string {
  if (holder instanceof HTMLInputElement) return holder.value;
  return (
    (holder instanceof HTMLElement && holder.innerText) || holder.textContent || (holder.shadowRoot?.textContent ?? '')
  );
}
