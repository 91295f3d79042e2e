import { usageError } from './errors.ts';

const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** Timers overflow past this. */
const MAX_DURATION_MS = 2 ** 31 - 1;

/** Milliseconds from `500ms`, `10s`, `2m`, `1h` or a bare number of `bareUnit`. */
export function parseDuration(text: string, bareUnit: keyof typeof UNITS = 'ms'): number {
  const match = /^(\d+(?:\.\d+)?|\.\d+)\s*(ms|s|m|h)?$/.exec(text.trim().toLowerCase());
  if (!match) throw usageError(`"${text}" is not a duration`, 'write it like 500ms, 10s or 2m');
  const ms = Math.round(Number(match[1]) * UNITS[(match[2] ?? bareUnit) as keyof typeof UNITS]);
  if (ms > MAX_DURATION_MS) throw usageError(`"${text}" is longer than the limit of 24 days`);
  return ms;
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}
