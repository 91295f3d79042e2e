const COLLECT_EVERY = 6e6;
let passed = 0;
let isDue = false;

/** Counts bytes that went through the capture. Left to itself, the runtime lets a flood's garbage double the daemon. */
export function noteGarbage(bytes: number): void {
  passed += bytes;
  if (passed < COLLECT_EVERY || isDue) return;
  isDue = true;
  setImmediate(() => {
    Bun.gc(true);
    passed = 0;
    isDue = false;
  });
}
