import { usageError } from '../../base/errors.ts';
import { truncate } from '../../base/text.ts';

const NAME = /^[!#$%&'*+.^_`|~\w-]+$/;
// oxlint-disable-next-line no-control-regex
const CONTROL_CODE = /[\0-\x08\n-\x1f\x7f]/;

export function isHeaderName(name: string): boolean {
  return NAME.test(name);
}

/** A line break in a value would start another header. The value itself may be a secret, so it is never quoted. */
export function requireHeader(name: string, value: string): void {
  if (!isHeaderName(name)) throw usageError(`${JSON.stringify(truncate(name, 60))} is not a header name`);
  if (CONTROL_CODE.test(value)) throw usageError(`the value of ${name} has a line break or a control code`);
}

/** From `Name: value`. */
export function parseHeaderLine(line: string): { name: string; value: string } {
  const colon = line.indexOf(':');
  if (colon < 0) throw usageError('a header needs a name, a colon and a value', '--header "Retry-After: 5"');
  const header = { name: line.slice(0, colon).trim(), value: line.slice(colon + 1).trim() };
  requireHeader(header.name, header.value);
  return header;
}

export function headerValue(headers: Record<string, string>, name: string): string | undefined {
  return Object.entries(headers).find(([each]) => each.toLowerCase() === name)?.[1];
}
