/** Vite's dev server puts each stylesheet into a `<style>` with no map, and notes its file on the element. */
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import type { Task } from '../../base/task.ts';
import type { SourceMaps } from '../source-maps/source-maps.ts';

export interface ViteSheet {
  /** The file's path on the server's disk. */
  id: string;
  text: string;
}

/** The CSS domain must be on. */
export async function viteSheet(
  cdp: CdpSession,
  { ownerNode, styleSheetId, sourceMapURL, isInline }: Protocol.CSS.CSSStyleSheetHeader,
  task: Task,
): Promise<ViteSheet | undefined> {
  if (!ownerNode || sourceMapURL || isInline) return undefined;
  const { attributes = [] } = (await cdp.send('DOM.describeNode', { backendNodeId: ownerNode }, task)).node;
  const id = attributes.find((_, index) => index % 2 === 1 && attributes[index - 1] === 'data-vite-dev-id');
  return id ? { id, ...(await cdp.send('CSS.getStyleSheetText', { styleSheetId }, task)) } : undefined;
}

/** With the line only where the file has the sheet's line as often as the sheet does. `line` counts from 0. */
export async function placeInViteSheet({ id, text }: ViteSheet, line: number, maps: SourceMaps): Promise<string> {
  const path = maps.project.of(id, 'file:///');
  const linesOf = (css: string): string[] => css.split('\n').map((each) => each.replace(/\[data-v-\w+\]|\s/g, ''));
  const served = linesOf(text);
  const alike = (lines: string[]): number[] => lines.flatMap((each, index) => (each === served[line] ? index : []));
  const [inSheet, inFile] = [alike(served), alike(linesOf((await maps.project.read(path)) ?? ''))];
  const found = inSheet.length === inFile.length ? inFile[inSheet.indexOf(line)] : undefined;
  return found === undefined ? path : `${path}:${found + 1}`;
}
