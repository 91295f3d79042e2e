/** Where in a script a line of a source is about to run. */
import type { Task } from '../../base/task.ts';
import type { CdpSession } from '../../cdp/session.ts';
import { Reading } from './locals.ts';
import type { Place } from './place.ts';
import type { ScriptFile, Source } from './script-files.ts';

const NEAR_LINES = 25;
const MAX_NEAREST = 3;
const MAX_FUNCTIONS = 5;

export interface Statement {
  offset: number;
  functionName?: string;
  reading: Reading;
}

async function stopsIn(cdp: CdpSession, file: ScriptFile, source: Source, first: number, last: number, task: Task) {
  const lists = file.rangesOf(source, first, last).map(async ([start, end]) => {
    const range = { start: file.locationOf(start), end: file.locationOf(end) };
    return (await cdp.send('Debugger.getPossibleBreakpoints', range, task)).locations;
  });
  return (await Promise.all(lists)).flat().map((location) => {
    const offset = file.offsetOf(location);
    const { line = 0, column = 0 } = file.original(offset) ?? {};
    return { offset, line, column, isReturn: location.type === 'return' };
  });
}

/** The first of each function that has one there, since `onClick={() => add(item)}` runs at two different times. */
export async function statementsAt(
  cdp: CdpSession,
  file: ScriptFile,
  source: Source,
  place: Place,
  task: Task,
): Promise<Statement[]> {
  const { line, column, expressions } = place;
  const onLine = await stopsIn(cdp, file, source, line, line, task);
  const byColumn = onLine.toSorted((a, b) => a.column - b.column);
  const stops =
    column === undefined ? onLine : [byColumn.find((each) => each.column >= column) ?? byColumn.at(-1) ?? []].flat();
  const scoped = await Promise.all(
    stops.map(async ({ offset, isReturn }) => {
      // An arrow function with no braces returns just past its end.
      const query = { offset: offset - Number(isReturn && file.text[offset - 1] !== '{'), all: expressions.length > 0 };
      return { offset, scope: await file.scopeAt(query, task) };
    }),
  );
  const firsts = [...Map.groupBy(scoped, ({ scope }) => scope.start).values()].flatMap((alike) => alike.slice(0, 1));
  return firsts.slice(0, MAX_FUNCTIONS).map(({ offset, scope }) => ({
    offset,
    functionName: file.functionName(scope),
    reading: new Reading(file, offset, scope, expressions),
  }));
}

/** An offset on each of the lines with a statement that are nearest to `line`, in their order. */
export async function nearestStatements(
  cdp: CdpSession,
  file: ScriptFile,
  source: Source,
  line: number,
  task: Task,
): Promise<number[]> {
  const around = Math.min(line, file.lastLineOf(source));
  const stops = await stopsIn(cdp, file, source, Math.max(1, around - NEAR_LINES), around + NEAR_LINES, task);
  return [...Map.groupBy(stops, (each) => each.line).values()]
    .flatMap((alike) => alike.slice(0, 1))
    .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))
    .slice(0, MAX_NEAREST)
    .sort((a, b) => a.line - b.line)
    .map(({ offset }) => offset);
}
