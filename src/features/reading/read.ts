/** `read`: the page as Markdown, or the part of it that answers a question. */
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { PagehandError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import { contentOf } from './content.ts';
import type { Address } from './inline.ts';
import { blocksOf, markdownOf, type Block } from './markdown.ts';

/** Links within the site, or the folder, are made relative, and those that lead to no page lose their address. */
function addressFrom(pageUrl: string): Address {
  const base = pageUrl.startsWith('file:') ? pageUrl.replace(/[^/]*$/, '') : `${URL.parse(pageUrl)?.origin}/`;
  const kept = pageUrl.startsWith('file:') ? './' : '/';
  const [own] = pageUrl.split('#');
  return (url) => {
    if (/^(javascript|data|blob):/.test(url) || url.startsWith(`${own}#`)) return '';

    const short = url.startsWith(base) ? kept + url.slice(base.length) : url;
    return short.replaceAll('(', '%28').replaceAll(')', '%29');
  };
}

async function blocksIn(page: TabScope, whole: boolean): Promise<Block[]> {
  const content = await page.inDocument((document) => contentOf(document, whole, page.task));
  return blocksOf(content, addressFrom(page.frame.url));
}

export async function readPage(page: TabScope): Promise<string> {
  const main = await blocksIn(page, false);
  return markdownOf(main.length > 0 ? main : await blocksIn(page, true));
}

/** Looks beyond the main content only for words that are not in it. */
export async function searchPage(page: TabScope, question: string, note: (text: string) => void): Promise<string> {
  const [{ findPassages }, main] = await Promise.all([import('./passages.ts'), blocksIn(page, false)]);
  let found = findPassages(main, question);
  if (found.missing.length > 0 || !found.markdown) {
    const wider = findPassages(await blocksIn(page, true), question);
    if (wider.missing.length < found.missing.length) found = wider;
  }
  const { markdown, more, missing } = found;
  if (!markdown)
    throw new PagehandError(
      'not-found',
      `nothing on the page matches "${question}"`,
      'try other words, or: pagehand read',
    );
  if (missing.length > 0) note(`not on the page: ${missing.join(', ')}`);
  if (more > 0) note(`${plural(more, 'more block')} matched; add words to narrow it`);
  return markdown;
}
