/** Rows of cells as records with named columns. */
import type { Cell } from '../../protocol/extract-api.ts';

export interface Table {
  columns: string[];
  records: Record<string, string>[];
}

type Key = Cell['key'];

/** Past this, the records are not of one kind, and their rarer fields share a column. */
const MAX_FIELD_COLUMNS = 60;

interface Column {
  name: string;
  key: Key;
  /** By row. */
  cells: Map<number, Cell>;
}

export function tableOf(rows: Cell[][], names: Map<Key, string>): Table {
  const kept = merged(columnsOf(rows, names)).filter((column) => column.name || tellsSomething(column));
  const taken = new Set<string>();
  const unique = (name: string): string => {
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
    taken.add(free);
    return free;
  };
  // The page's own names come first, so that none of ours displaces one.
  const own = kept.map(({ name }) => name && unique(name));
  const readers = kept.flatMap(({ cells }, at): [string, (row: number) => string][] => {
    const name = own[at] || unique(`column ${at + 1}`);
    const text = (row: number): string => cells.get(row)?.text ?? '';
    const links = (row: number): string => cells.get(row)?.links?.join(' ') ?? '';
    return cells.values().some((cell) => cell.links)
      ? [
          [name, text],
          [unique(`${name} link`), links],
        ]
      : [[name, text]];
  });
  return {
    columns: readers.map(([name]) => name),
    records: rows.map((_, row) => Object.fromEntries(readers.map(([name, read]) => [name, read(row)]))),
  };
}

/** Unlike an empty column, or the button that every record has. */
function tellsSomething({ cells }: Column): boolean {
  const all = [...cells.values()];
  return all.some(({ text, links, control }) => links || !control || text !== all[0]?.text);
}

/** Numbered columns go by their number, and any other after the one that it follows in its record. */
function columnsOf(rows: Cell[][], names: Map<Key, string>): Column[] {
  const byKey = new Map<Key, Column>();
  const create = (key: Key): Column => ({ name: names.get(key) ?? '', key, cells: new Map() });
  const numbers = new Set(
    [...names.keys(), ...rows.flatMap((cells) => cells.map(({ key }) => key))].filter((key) => typeof key === 'number'),
  );
  const columns = [...numbers].toSorted((a, b) => a - b).map((key) => byKey.getOrInsertComputed(key, create));
  const rest = create('');
  for (const [row, cells] of rows.entries()) {
    let previous: Column | undefined;
    for (const cell of cells.filter(({ text, links }) => text || links)) {
      if (!byKey.has(cell.key) && byKey.size < numbers.size + MAX_FIELD_COLUMNS)
        columns.splice(
          previous ? columns.indexOf(previous) + 1 : numbers.size,
          0,
          byKey.getOrInsertComputed(cell.key, create),
        );
      const column = byKey.get(cell.key) ?? rest;
      const held = column.cells.get(row);
      column.cells.set(row, held ? joined(held, cell) : cell);
      if (column !== rest) previous = column;
    }
  }
  return [...columns, rest];
}

function joined(first: Cell, second: Cell): Cell {
  const links = [...(first.links ?? []), ...(second.links ?? [])];
  return { key: first.key, text: `${first.text}\n${second.text}`, links: links.length > 0 ? links : undefined };
}

/** A field whose class tells its state has several keys, which no record has together. Fields under one heading are one too. */
function merged(columns: Column[]): Column[] {
  const pathOf = ({ key }: Column): string | undefined =>
    typeof key === 'string' && key ? key.split(' ')[0] : undefined;
  const result: Column[] = [];
  for (const column of columns) {
    const last = result.at(-1);
    const isField = last && pathOf(last) !== undefined && pathOf(column) !== undefined && last.name === column.name;
    if (
      isField &&
      (column.name || (pathOf(last) === pathOf(column) && !column.cells.keys().some((row) => last.cells.has(row))))
    )
      for (const [row, cell] of column.cells)
        last.cells.set(row, last.cells.has(row) ? joined(last.cells.get(row) as Cell, cell) : cell);
    else result.push(column);
  }
  return result;
}
