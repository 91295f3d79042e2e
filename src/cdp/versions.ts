/** The oldest Chrome that has every built-in that our in-page code needs, and every call that has no fallback. */
export const OLDEST_CHROME = 140;
/** The first that can take some hosts offline and not others, which is how the allowlist stops sockets. */
export const ALLOWLIST_CHROME = 149;

/** What is wrong with a browser of this `Browser.getVersion` product, if it is too old. */
export function tooOld(product: string): string | undefined {
  const major = Number(/^(?:Headless)?(?:Chrome|Edg)\/(\d+)/.exec(product)?.[1]);
  return major < OLDEST_CHROME ? `${product} is too old: Pagehand needs version ${OLDEST_CHROME} or later` : undefined;
}
