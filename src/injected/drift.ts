/** Tells a value that ticks in its row from one that came with another row's data. */

const MOMENT =
  /\d:\d\d:\d\d|\bago\b|\bjust now\b|^(?:in )?(?:\d+ ?(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?) ?)+(?:left)?$/i;
const MEASURE = /^[-+−\p{Sc} ]*\d[\d,]*(?:\.\d+ ?%?| ?%)$/u;
/** Parameters that only keep an image out of the cache. */
const CACHE_BUSTER =
  /(?<=[?&])(?:(?:_|t|ts|time|timestamp|r|rnd|rand|random|cb|cache|nocache|bust|v|tick|frame)=[^&]*|(?:(?!\w*id=)\w+=)?(?:1\d{12}|0\.\d{6,}))(?:&|$)/gi;
const SAMPLE_EVERY = 150;
const SAMPLE_FOR = 60_000;
const MOST_SAMPLED = 200;
const FEWEST_TICKS = 2;
const LONGEST_PAUSE = 5000;

export const withoutNumbers = (text: string): string => text.replace(/[\d.,]+/g, '');

/** A time or a reading, which may change while its row stays. */
export function isPassing(text: string): boolean {
  return MOMENT.test(text) || MEASURE.test(text);
}

export function lastingSource(source: string): string {
  return source.startsWith('data:') ? '' : source.replace(location.origin, '').replace(CACHE_BUSTER, '');
}

function amountOf(text: string): number {
  const parts = text.replaceAll(',', '').match(/\d+(?:\.\d+)?/g) ?? ['NaN'];
  return parts.reduce((sum, part) => sum * 60 + Number(part), 0);
}

/** Whether two addresses differ in one number only, as those of a stream's frames do. */
export function isNextFrame(was: string, now: string): boolean {
  if (was.startsWith('blob:')) return now.startsWith('blob:');
  const [before = [], after = []] = [was, now].map((address) => address.match(/\d+/g) ?? []);
  return (
    withoutNumbers(was) === withoutNumbers(now) && before.filter((number, at) => number !== after[at]).length === 1
  );
}

export interface Reading {
  own: string;
  /** The same value of the rows before and after. */
  beside: (string | undefined)[];
}

/** `live` says that the value was seen to change again and again. */
export function hasDrifted(was: Reading, now: Reading, live: boolean): boolean {
  if (withoutNumbers(was.own) !== withoutNumbers(now.own)) return false;
  const [from, to] = [amountOf(was.own), amountOf(now.own)];
  const gaps = (own: number, { beside }: Reading): number[] => beside.map((other) => amountOf(other ?? '') - own);
  const [before, after] = [gaps(from, was), gaps(to, now)];
  const known = before.flatMap((gap, at) => (Number.isNaN(gap) ? [] : [[gap, after[at] ?? NaN] as const]));
  if (known.length > 0 && known.every(([gap]) => Math.abs(to - from) < Math.abs(gap) / 2)) return true;
  // Values that are far apart do not pass each other by ticking.
  const passed = known.some(([gap, next]) => gap * next < 0 && Math.abs(gap) > Math.max(from, from + gap) / 4);
  return live && !passed;
}

/** A script sets a field's value with no mutation, so only looking again shows that it ticks. */
const samples = new Map<Element, { value: string; ticks: number; last: number }>();
let sampleUntil = 0;
let timer: number | undefined;

const valueIn = (holder: Element): string =>
  holder instanceof HTMLImageElement ? lastingSource(holder.src) : (holder as HTMLInputElement).value;

export function sample(holder: Element): void {
  if (!samples.has(holder) && samples.size < MOST_SAMPLED)
    samples.set(holder, { value: valueIn(holder), ticks: 0, last: 0 });
  sampleUntil = performance.now() + SAMPLE_FOR;
  timer ??= window.setInterval(takeSamples, SAMPLE_EVERY);
}

function takeSamples(): void {
  const now = performance.now();
  for (const [holder, known] of samples) {
    const value = valueIn(holder);
    if (value !== known.value) Object.assign(known, { value, ticks: known.ticks + 1, last: now });
    else if (now - known.last > LONGEST_PAUSE) known.ticks = 0;
    if (!holder.isConnected || (now > sampleUntil && known.ticks === 0)) samples.delete(holder);
  }
  if (samples.size > 0) return;
  clearInterval(timer);
  timer = undefined;
}

/** What follows an action, such as turning a page, is no tick. */
export function doubtTicks(): void {
  for (const known of samples.values()) if (known.ticks < FEWEST_TICKS) known.ticks = -1;
}

export function isLive(holder: Element | undefined): boolean {
  return holder !== undefined && (samples.get(holder)?.ticks ?? 0) >= FEWEST_TICKS;
}
