/** Fits a view into its budget of tokens. Long text and runs of records give way; a control that stands alone does not. */
import { plural, truncate } from '../../base/text.ts';
import { CELL_BREAK, nodesOn, type Line, type Part } from './lines.ts';
import { isNode, type PageNode } from './nodes.ts';
import { type DataRecord, MAX_RECORD_LEVELS, type RecordList, recordsAround } from './records.ts';

const CHARACTERS_PER_TOKEN = 3.6;
const REF_TOKENS = 5;
const TEXT_LENGTHS = [600, 200];
const MIN_RUN = 6;
const MIN_REPEATS = 10;
const MIN_SHOWN_RECORDS = 3;
/** No budget holds more, and finding the records of a long page takes time. */
const MAX_CONSIDERED = 800;

export function fold(all: Line[], budget: number): Line[] {
  let lines = all.slice(0, MAX_CONSIDERED);
  const rest = all.slice(MAX_CONSIDERED);
  if (rest.length === 0 && tokensOf(lines) <= budget) return lines;
  for (const length of TEXT_LENGTHS) if (tokensOf(lines) > budget) lines = lines.map((line) => shorten(line, length));

  const runs = new Map(lines.map((line) => [line, runOf(line)]));
  let folded = lines;
  for (let share = budget; share > budget / 20 && tokensOf(folded) > budget; share *= 0.85)
    folded = foldRuns(lines, runs, share);
  return foldText([...folded, ...rest], budget, new Set(folded));
}

/** A run of parts that only one class names, such as the wires of a diagram, says no more than its first lines do. */
export function foldRepeats(lines: Line[]): Line[] {
  const keyOf = ({ form, node, depth }: Line): string =>
    form === 'node' && node.role === 'clickable' && node.guessed && !node.marks?.length && !node.states?.length
      ? `${depth} ${node.hidden} ${node.name}`
      : '';
  const runs: Line[][] = [];
  let lastKey = '';
  for (const line of lines) {
    const key = keyOf(line);
    if (key && key === lastKey) runs.at(-1)?.push(line);
    else runs.push([line]);
    lastKey = key;
  }
  return runs.flatMap((run) => {
    if (run.length < MIN_REPEATS) return run;
    const note = `${run.length - MIN_SHOWN_RECORDS} more like it: pagehand snapshot --all`;
    return [...run.slice(0, MIN_SHOWN_RECORDS), { ...(run[0] as Line), form: 'more', note }];
  });
}

/** With its text cut to `length`, or each cell's to half of that. Links in the part that is cut go with it, and no other control does. */
export function shorten(line: Line, length: number): Line {
  const share = line.form === 'row' ? length / 2 : length;
  let left = share;
  const parts = line.parts.flatMap((part): Part | Part[] => {
    if (part === CELL_BREAK) left = share;
    if (typeof part !== 'string') return isNode(part) && left < 0 && line.form === 'text' && isLink(part) ? [] : part;
    const [text, room] = [part.replace(/\s+/g, ' '), Math.floor(left)];
    left -= text.length;
    return room < 0 ? [] : left < 0 ? truncate(text, Math.max(room, 1)) : text;
  });
  return { ...line, parts };
}

const isLink = ({ role }: PageNode): boolean => role === 'link' || role === 'img';

function runOf({ record, node }: Line): DataRecord | undefined {
  const isRun = (each: DataRecord): boolean =>
    each.list.records.length >= MIN_RUN && (each === record || each.isListed);
  return recordsAround(node).take(MAX_RECORD_LEVELS).find(isRun);
}

/** Each list keeps as many of its first records as `share` tokens hold. */
function foldRuns(lines: Line[], runs: Map<Line, DataRecord | undefined>, share: number): Line[] {
  const lists = new Map<RecordList, { tokens: number; shown: Set<DataRecord>; more?: Line }>();
  return lines.flatMap((line) => {
    const record = runs.get(line);
    if (!record) return line;
    const list = lists.getOrInsertComputed(record.list, () => ({ tokens: 0, shown: new Set() }));
    const left = record.list.records.length - record.index;
    const fits = !list.more && (list.tokens < share || list.shown.size < MIN_SHOWN_RECORDS || left < 2);
    if (fits) list.shown.add(record);
    if (list.shown.has(record)) return ((list.tokens += lineTokens(line)), line);
    if (list.more) return [];
    const node = record.node.parent as PageNode;
    return (list.more = {
      form: 'more',
      depth: line.depth,
      node,
      parts: [],
      note: `${left} more`,
      refTo: node.element,
    });
  });
}

/** Keeps the first lines that the budget holds, and all the controls but links. */
function foldText(lines: Line[], budget: number, considered: Set<Line>): Line[] {
  const staysFor = (line: Line): boolean =>
    line.form === 'alert' ||
    (nodesOn(line).some((node) => node.target && !isLink(node)) && (considered.has(line) || !runOf(line)));
  if (lines.length === considered.size && tokensOf(lines) <= budget) return lines;
  const staying = new Set(lines.filter(staysFor));
  let left = Math.max(budget - tokensOf([...staying]), budget / 4);
  const kept = lines.filter((line) => staying.has(line) || (left > 0 && (left -= lineTokens(line)) > 0));
  const omitted = lines.length - kept.length;
  const note = `${plural(omitted, 'more line')}: pagehand snapshot, or read --find <text>`;
  return omitted > 0 ? [...kept, { form: 'more', depth: 0, node: lines[0]?.node as PageNode, parts: [], note }] : kept;
}

const tokensOf = (lines: Line[]): number => lines.reduce((sum, line) => sum + lineTokens(line), 0);

function lineTokens({ form, node, parts, note = '', refTo }: Line): number {
  const nodeTokens = ({ name, value = '', states = [], target }: PageNode): number =>
    (name.length + Math.min(value.length, 120)) / CHARACTERS_PER_TOKEN +
    3 +
    2 * states.length +
    (target ? REF_TOKENS : 0);
  const partTokens = (part: Part): number =>
    isNode(part) ? nodeTokens(part) : part === CELL_BREAK ? 1 : part.trim().length / CHARACTERS_PER_TOKEN;
  const own = form === 'node' ? nodeTokens(node) : refTo || (node.target && form !== 'text') ? REF_TOKENS : 0;
  return parts.reduce((sum: number, part) => sum + partTokens(part), 2 + own + note.length / CHARACTERS_PER_TOKEN);
}
