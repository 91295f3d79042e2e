const COLLECT_EVERY = 6e6;
/** A trickle is collected in smaller lots, as long as the pauses stay rare. */
const TRICKLE = { bytes: 1e6, apart: 10_000 };
let collectedAt = 0;
let passed = 0;
let isDue = false;

/** Counts bytes that went through the capture. Left to itself, the runtime lets a flood's garbage double the daemon. */
export function noteGarbage(bytes: number): void {
  passed += bytes;
  if (isDue || passed < (performance.now() - collectedAt > TRICKLE.apart ? TRICKLE.bytes : COLLECT_EVERY)) return;
  isDue = true;
  setImmediate(() => {
    Bun.gc(true);
    collectedAt = performance.now();
    passed = 0;
    isDue = false;
  });
}
