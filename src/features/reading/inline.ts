/** Markdown within a line. Text is escaped only where it would change the structure, since the reader is a model. */
import type { Content, ContentNode } from '../../protocol/inspect-api.ts';
import { oneLine } from '../../base/text.ts';

/** How a link's address is written. An empty answer leaves only its words. */
export type Address = (url: string) => string;

/** Stands for `<br>` until the spaces have been collapsed. */
const BREAK = '\u2028';
const MARKS: Record<string, string> = { strong: '**', b: '**', em: '*', del: '~~', s: '~~' };
const INLINE_TAGS = new Set([...Object.keys(MARKS), 'a', 'code', 'img', 'br', 'sup']);
const WORD = /[\p{L}\p{N}]/u;

export function isInline(piece: Content): boolean {
  return typeof piece === 'string' || (INLINE_TAGS.has(piece.tag) && piece.children.every(isInline));
}

/** The lines that `<br>` makes of the content. Any blocks in it run together. */
export function inlineLines(content: Content[], address: Address): string[] {
  const [only] = content;
  if (content.length === 1 && typeof only === 'string' && !only.trim()) return [];
  return written(content, address).split(BREAK).map(oneLine).filter(Boolean);
}

/** Backticks enough to hold the code. */
export function fenceFor(code: string, least: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

function written(content: Content[], address: Address): string {
  let text = '';
  for (const piece of content) text += typeof piece === 'string' ? piece : writtenNode(piece, address);
  return text;
}

function writtenNode({ tag, children, detail }: ContentNode, address: Address): string {
  if (tag === 'br') return BREAK;
  const text = written(children, address);
  switch (tag) {
    case 'a':
      return around(text, (words) => {
        const url = detail && address(detail);
        // A link to a place on the same page says nothing that its words do not, and a permalink sign nothing at all.
        if (!url) return WORD.test(words) || !/^[#¶§🔗\u200b]+$/u.test(words) ? words : '';
        return `[${words.startsWith('![') ? words.slice(2, -1) : words}](${url})`;
      });
    case 'pre':
    case 'code':
      return around(text, (code) => {
        const [fence, pad] = [fenceFor(code, 1), code.includes('`') ? ' ' : ''];
        return fence + pad + code + pad + fence;
      });
    case 'img':
      return around(text, (alt) => `![${alt}]`);
    case 'sup':
      return around(text, (raised) => (raised.startsWith('[') ? raised : `^${raised}`));
    default: {
      const mark = MARKS[tag];
      return mark ? around(text, (words) => mark + words + mark) : ` ${text} `;
    }
  }
}

/** Marks go inside the spaces at either end, and nothing gets none. */
function around(text: string, mark: (words: string) => string): string {
  const words = text.trim();
  if (!words) return text;
  const start = text.indexOf(words);
  return text.slice(0, start) + mark(words.replaceAll(BREAK, ' ')) + text.slice(start + words.length);
}
