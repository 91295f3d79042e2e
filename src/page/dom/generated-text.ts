/** The text that CSS puts before and after an element. */
import { May, possibleStyles } from './style-index.ts';

export function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  if (!(possibleStyles(element) & May.haveGeneratedText)) return '';
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  // What follows a slash is the alternative text.
  const parts: string[] = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = parts
    .slice(parts.indexOf('/') + 1)
    .filter((part) => part.startsWith('"'))
    .map((part) => part.slice(1, -1).replace(/\\[\da-f]{1,6} ?|\\(.)/gi, (_, literal?: string) => literal ?? ' '))
    .join('');
  return style.display === 'inline' ? text : ` ${text} `;
}
