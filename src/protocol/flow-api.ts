/** What flows need of a page: to describe the element that an action found, and to find it again in another run. */
import type { Locator, Point } from './page-api.ts';

export const MAX_NAME_LENGTH = 100;

/** An element in terms that outlive its document. All that is given must hold. */
export interface Description {
  role?: string;
  /** In place of a role, for an element that has none. */
  tag?: string;
  name?: string;
  /** Where a link leads. With the same address, a count in its name may change. */
  href?: string;
  /** Texts that its row shows. The tag only helps other tools to find the row. */
  row?: { tag: string; texts: string[] };
  /** A dialog or landmark around it. */
  within?: { role: string; name?: string };
  /** CSS, where nothing that a person sees sets it apart. */
  selector?: string;
  /** Its place from 0 among `of` that are alike in all else. */
  nth?: number;
  of?: number;
  /** CSS within the row or the page, for tools that would not arrive at our name. Finding ignores it. */
  css?: string;
  /** It is, or holds, a field that only passes input on. Also for other tools alone. */
  editor?: 'code' | 'terminal';
}

/** Rides on the reply to the call that found the element. */
export interface Described {
  /** The target as it was typed. */
  typed: string;
  description: Description;
}

export interface ElementTest {
  properties?: Record<string, unknown>;
  attributes?: Record<string, string>;
}

export interface FlowApi {
  /** Scrolls an element, or the page, to an absolute position. */
  scrollToPosition(position: Point, locator?: Locator): void;
  /** How many elements match, and whether they all pass the test. */
  testMatches(locator: Locator, test: ElementTest): { count: number; pass: boolean };
}

/** `button "Delete" in "Ada Lovelace"` */
export function descriptionText({ role, tag, name, row, within, selector, nth, of }: Description): string {
  const quoted = (text?: string): string | undefined => text && JSON.stringify(text);
  const parts = [
    role ?? tag ?? 'element',
    quoted(name),
    row && `in ${quoted(row.texts.join(' '))}`,
    within && `in ${within.role}`,
    quoted(within?.name),
    selector && `(${selector})`,
    nth !== undefined && `(number ${nth + 1} of ${of})`,
  ];
  return parts.filter(Boolean).join(' ');
}
