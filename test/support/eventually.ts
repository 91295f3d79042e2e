const LOAD_WAIT_MS = 30_000;

/** Waits for something outside the test that raises no event, such as another process ending. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + LOAD_WAIT_MS; Date.now() < deadline; await Bun.sleep(20)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`this never came true: ${check}`);
}
