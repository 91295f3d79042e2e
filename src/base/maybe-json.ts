/** The value of a text that is JSON, and nothing for any other. */
export function maybeJson(text: string | undefined): unknown {
  try {
    return text ? JSON.parse(text.trim()) : undefined;
  } catch {
    return undefined;
  }
}
