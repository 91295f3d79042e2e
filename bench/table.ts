import type { Row } from './harness.ts';

/** Our own columns. Any other is a peer's. */
const OURS = /^(pagehand|compiled)/;

function figure(value: number | undefined): string {
  if (value === undefined) return 'wrong';
  return value < 10
    ? value.toFixed(Number.isInteger(value) ? 0 : 2)
    : value < 100
      ? value.toFixed(1)
      : Math.round(value).toLocaleString('en-US');
}

/** Markdown. The first of our columns is the one held to the goal. */
export function table(rows: Row[]): string {
  const columns = [...new Set(rows.flatMap(({ values }) => Object.keys(values)))].toSorted(
    (a, b) => Number(OURS.test(b)) - Number(OURS.test(a)),
  );
  const lines = rows.map(({ name, unit, values, ratio, limit }) => {
    const own = Object.entries(values).find(([column]) => OURS.test(column))?.[1] ?? NaN;
    const best = Math.min(
      ...Object.entries(values).flatMap(([column, value]) => (OURS.test(column) ? [] : (value ?? []))),
    );
    const reached = Number.isFinite(best) ? own / best : undefined;
    const met = ratio === undefined ? own <= (limit ?? Infinity) : (reached ?? 0) <= ratio && !Number.isNaN(own);
    const goal = ratio === undefined ? (limit === undefined ? '' : `${limit} ${unit}`) : `${ratio}x`;
    const cells = columns.map((column) => (column in values ? figure(values[column]) : ''));
    return [
      `${name} (${unit})`,
      ...cells,
      reached === undefined ? '' : `${reached.toFixed(2)}x`,
      goal && `${goal}${met ? '' : ' missed'}`,
    ];
  });
  const head = ['', ...columns, 'To best peer', 'Goal'];
  return [head, head.map((_, index) => (index === 0 ? '---' : '--:')), ...lines]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
