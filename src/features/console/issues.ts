import type { Protocol } from '../../cdp/session.ts';
import type { RawPosition } from '../source-maps/position.ts';

/** The browser's handles, which mean nothing to a reader. */
const HANDLE = /Id$|^(lineNumber|columnNumber|sourceCodeLocation|location)$/;

export interface Issue {
  text: string;
  position?: RawPosition;
}

/** The protocol gives an issue as data, without DevTools' words for it: `Cookie: cookieWarningReasons=…`. */
export function describeIssue({ code, details }: Protocol.Audits.InspectorIssue): Issue {
  const facts: string[] = [];
  let position: RawPosition | undefined;
  const collect = (key: string, value: unknown): void => {
    if (key === 'sourceCodeLocation') position = value as RawPosition;
    if (HANDLE.test(key) || value === '' || value === false) return;
    if (typeof value !== 'object' || value === null) facts.push(`${key}=${String(value)}`);
    else for (const [inner, each] of Object.entries(value)) collect(Array.isArray(value) ? key : inner, each);
  };
  collect('', details);
  return { text: `${code}: ${facts.join(' ')}`, position };
}
