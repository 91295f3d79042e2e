/** In place of `--timeout`. It is under the two minutes after which agents' shells give up. */
export const DEFAULT_TIMEOUT_MS = 100_000;
/** How long a script may compute between two steps. */
export const MAX_BUSY_MS = 3000;
export const MAX_MEMORY_MB = 256;
export const MAX_SOURCE_BYTES = 1e6;
/** In characters. */
export const MAX_LOGGED = 1_000_000;
export const MAX_OPEN_STEPS = 100;
