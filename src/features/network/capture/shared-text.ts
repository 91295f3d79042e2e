const MAX_SHARED = 200;
const recent = new Map<string, string>();

/** An equal text that is held already, if there is one. A page's requests have much the same headers. */
export function shared(text: string): string {
  if (recent.size >= MAX_SHARED) recent.clear();
  return recent.getOrInsert(text, text);
}
