/** What `debug` found, as people read it. */
import { oneLine, plural, truncate } from '../../base/text.ts';
import { valueText } from '../components/text.ts';
import { frameLine } from '../source-maps/stack-lines.ts';
import type { FunctionRun } from './coverage.ts';
import type { DebugReport, StandingPlace } from './debug.ts';
import type { Values } from './locals.ts';
import type { Hits } from './logpoint.ts';
import type { Throw } from './throws.ts';

const [FIRST_HITS, LAST_HITS] = [6, 3];
const MAX_VALUE_LENGTH = 200;
const MAX_LINE_LENGTH = 900;
const MAX_THROWS = 8;
const MAX_FILES = 25;
const MAX_FUNCTIONS = 15;

const short = (text: string, length = 80): string => truncate(oneLine(text), length);
const timesText = (count: number): string => (count > 1 ? ` ×${count.toLocaleString('en-US')}` : '');

function valuesText({ values, missing }: Values): string {
  const parts = [
    ...Object.entries(values).map(
      ([name, value]) => `${short(name)} = ${truncate(valueText(value), MAX_VALUE_LENGTH)}`,
    ),
    ...missing.map(({ of, why }) => `${short(of)}: ${short(why, MAX_VALUE_LENGTH)}`),
  ];
  return truncate(parts.join('; '), MAX_LINE_LENGTH) || 'no variables';
}

export function hitsLines({ at, code, count, stopped, hits }: Hits): string[] {
  const head = `${at} ${count === 0 ? 'never ran' : `ran ${plural(count, 'time')}${stopped ? ' or more' : ''}`}`;
  const hasSeveralSites = new Set(hits.map(({ column }) => column)).size > 1;
  const shown =
    hits.length > FIRST_HITS + LAST_HITS + 1 ? [...hits.slice(0, FIRST_HITS), ...hits.slice(-LAST_HITS)] : hits;
  const lines = shown.flatMap((hit, index) => {
    const before = shown[index - 1];
    const skipped = before ? hit.number - before.number - before.times : 0;
    const site = hasSeveralSites ? ` (${hit.functionName ? short(hit.functionName) : `column ${hit.column}`})` : '';
    const numbers = hit.times > 1 ? `${hit.number}-${hit.number + hit.times - 1}` : hit.number;
    return [
      ...(skipped > 0 ? [`  … ${skipped.toLocaleString('en-US')} more`] : []),
      `  #${numbers}${site} ${valuesText(hit)}`,
    ];
  });
  return [code ? `${head} │ ${code}` : head, ...lines];
}

function throwLines(thrown: Throw): string[] {
  const { error, caught, count, inLibrary, position } = thrown;
  const how = `${caught ? 'caught' : 'uncaught'}${inLibrary ? ', from a library' : ''}${timesText(count)}`;
  return [`threw ${short(error, 300)} (${how})`, `  at ${frameLine(position)}`, `  ${valuesText(thrown)}`];
}

function functionLines(functions: FunctionRun[]): string[] {
  if (functions.length === 0) return ["none of the app's functions ran"];
  const files = [...Map.groupBy(functions, ({ file }) => file)];
  const lines = files.slice(0, MAX_FILES).map(([file, runs]) => {
    const each = runs
      .slice(0, MAX_FUNCTIONS)
      .map(({ functionName, line, count }) => `${short(functionName || '(anonymous)')}:${line}${timesText(count)}`);
    return `  ${file}  ${each.join(', ')}${runs.length > MAX_FUNCTIONS ? `, and ${runs.length - MAX_FUNCTIONS} more` : ''}`;
  });
  const rest =
    files.length > MAX_FILES ? [`  … and ${plural(files.length - MAX_FILES, 'more file')}; --json has all`] : [];
  return [`${plural(functions.length, 'function')} of the app ran:`, ...lines, ...rest];
}

function standingLine({ at, expressions, code, isSet }: StandingPlace): string {
  const what = `logging ${expressions.join(', ') || 'the locals'} at ${at}`;
  return isSet ? `${what}${code ? ` │ ${code}` : ''}` : `${what}, once a script has that line`;
}

export function debugText({
  steps,
  places = [],
  standing,
  functions,
  throws,
  unlistedThrows = 0,
}: DebugReport): string {
  if (standing) return standing.map(standingLine).join('\n') || 'no places are set; debug --at src/cart.ts:17 sets one';
  // The app's own throws come first.
  const thrown = throws?.toSorted((a, b) => Number(a.inLibrary) - Number(b.inLibrary)) ?? [];
  return [
    ...steps,
    ...places.flatMap(hitsLines),
    ...thrown.slice(0, MAX_THROWS).flatMap(throwLines),
    ...(thrown.length > MAX_THROWS
      ? [`… and ${plural(thrown.length - MAX_THROWS, 'more throw')}; --json has them`]
      : []),
    ...(unlistedThrows > 0
      ? [`not listed: ${plural(unlistedThrows, 'throw')} in libraries or minified code with no map, or past the limit`]
      : []),
    ...(throws?.length === 0 && unlistedThrows === 0 ? ['nothing was thrown'] : []),
    ...(functions ? functionLines(functions) : []),
  ].join('\n');
}
