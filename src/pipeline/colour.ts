const [RED, GREEN, YELLOW, CYAN, DIM] = [31, 32, 33, 36, 2];

const STYLES: [pattern: RegExp, code: number][] = [
  [/^error [\w-]+:/gm, RED],
  [/^(next|note|earlier):/gm, DIM],
  [/^\+(?= )/gm, GREEN],
  [/^~(?= )/gm, YELLOW],
  [/(?<=ref=|\(@)e\d+/g, CYAN],
];

/** Picks out labels, signs and refs for a terminal. `text` must hold no control codes of its own. */
export function coloured(text: string): string {
  return STYLES.reduce((all, [pattern, code]) => all.replace(pattern, `\u001b[${code}m$&\u001b[0m`), text);
}
