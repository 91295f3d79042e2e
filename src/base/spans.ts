/** Where a table's cells stand, given how many columns and rows each spans. */

const MAX_COLUMN_SPAN = 50;

export interface Slot<Cell> {
  cell: Cell;
  /** It is the leftmost of the columns that the cell spans. */
  isFirst: boolean;
}

/** The cell in each column of each row. A column that no cell reaches is a hole. */
export function slotsOf<Cell>(rows: Cell[][], spanOf: (cell: Cell) => [across: number, down: number]): Slot<Cell>[][] {
  const grid = rows.map((): Slot<Cell>[] => []);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left]) left++;
      const [across, down] = spanOf(cell);
      const width = Math.min(across, MAX_COLUMN_SPAN);
      for (const row of grid.slice(top, top + Math.max(down, 1)))
        for (let offset = 0; offset < width; offset++) row[left + offset] = { cell, isFirst: offset === 0 };
      left += width;
    }
  }
  return grid;
}
