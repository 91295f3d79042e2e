/** Where a script or a stylesheet says that its map is. */
import type { RawPosition } from './position.ts';

const MAP_COMMENT = /^\/[/*][#@] sourceMappingURL=([^\s'"`*]+)\s*(\*\/)?\s*(\/\/[#@] .*\s*)*$/;

export function absolute(url: string | undefined, base: string): string | undefined {
  return url?.startsWith('data:') ? url : url && URL.parse(url, base)?.href;
}

/** Only a comment at the end counts: one further up belongs to a library that was bundled in. */
export function mapComment(text: string): string | undefined {
  const start = Math.max(text.lastIndexOf('# sourceMappingURL='), text.lastIndexOf('@ sourceMappingURL=')) - 2;
  return start < 0 ? undefined : MAP_COMMENT.exec(text.slice(start))?.[1];
}

/** A position in a page as one in the `<script>` around it, where that has a map. */
export function withinInlineScript(
  lines: string[],
  position: RawPosition,
): { position: RawPosition; line: string } | undefined {
  const { url, lineNumber, columnNumber } = position;
  const line = lines[lineNumber] ?? '';
  const before = [...lines.slice(0, lineNumber), line.slice(0, columnNumber)].join('\n');
  const after = [line.slice(columnNumber), ...lines.slice(lineNumber + 1)].join('\n');
  const mapUrl = absolute(mapComment(after.slice(0, after.indexOf('</script'))), url);
  if (!mapUrl) return undefined;
  const head = before.slice(before.indexOf('>', before.lastIndexOf('<script')) + 1).split('\n');
  const start = head.at(-1) as string;
  return { position: { ...position, mapUrl, lineNumber: head.length - 1, columnNumber: start.length }, line: start };
}
