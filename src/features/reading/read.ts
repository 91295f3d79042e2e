/** `read`: the page as Markdown, or the part of it that answers a question. */
import type { PageDocument } from '../../browser/frames/document.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import type { Contexts } from '../../command/define.ts';
import { PagehandError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Content, Extent } from '../../protocol/inspect-api.ts';
import type { Locator } from '../../protocol/page-api.ts';
import type { Target } from '../../protocol/target.ts';
import { withFrames } from './content.ts';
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

async function loadReadability({ frame, cdp, context }: PageDocument, { task }: Contexts['tab']): Promise<void> {
  const functionDeclaration = await injectedFunction('text/readability.ts', 'read');
  await frame.tab.send(cdp, 'Runtime.callFunctionOn', { functionDeclaration, uniqueContextId: context.uniqueId }, task);
}

interface Read {
  blocks: Block[];
  /** What the blocks are, where that is less than was there. */
  only?: Extent;
  /** By the `source` of a block. */
  sources: { document: PageDocument; index: number }[];
}

async function blocksIn(context: Contexts['tab'], extent: Extent, target?: Target, withSources?: true): Promise<Read> {
  const { page, task } = context;
  const sources: Read['sources'] = [];
  let only: Extent | undefined;
  const renumber = (content: Content[], document: PageDocument): void => {
    for (const piece of content) {
      if (typeof piece === 'string') continue;
      if (piece.source !== undefined) piece.source = sources.push({ document, index: piece.source }) - 1;
      renumber(piece.children, document);
    }
  };
  const readFrom = (top: PageDocument, within?: Locator): Promise<Content[]> => {
    const read = async (document: PageDocument): Promise<Content[]> => {
      const options = { extent, within: document === top ? within : undefined, withSources };
      const reply = await document.call('content', [options], task);
      if (reply === 'pdf') return (await import('./pdf.ts')).pdfContent(document.frame, context);
      if (reply === 'needs-readability') return loadReadability(document, context).then(() => read(document));
      if (only !== 'article') only = reply.only ?? only;
      if (withSources) renumber(reply.content, document);
      return reply.content;
    };
    return withFrames(top, read, task);
  };
  const content = await (target ? page.onTarget(target, readFrom) : page.inDocument(readFrom));
  return { blocks: blocksOf(content, addressFrom(page.frame.url)), only, sources };
}

export async function readPage(context: Contexts['tab'], target?: Target): Promise<string> {
  const { blocks, only } = await blocksIn(context, target ? 'all' : 'article', target);
  if (only && blocks.length === 0) return markdownOf((await blocksIn(context, 'all')).blocks);
  if (only) context.note(`this is the ${only === 'main' ? 'main content' : only}; for all the page: read -s body`);
  return markdownOf(blocks);
}

/** Looks beyond the main content only for words that are not in it. */
export async function searchPage(context: Contexts['tab'], question: string, target?: Target): Promise<string> {
  const { note, task } = context;
  const search = async (extent: Extent) => {
    const [{ findPassages }, { blocks, sources, only }] = await Promise.all([
      import('./passages.ts'),
      blocksIn(context, extent, target, true),
    ]);
    const recordAt = async (source: number): Promise<string | undefined> => {
      const { document, index } = sources[source] as Read['sources'][number];
      const line = await document.call('sourceRecord', [index], task);
      if (line) context.tab.seenFrames.add(document.frame);
      return line;
    };
    return { only, ...(await findPassages(blocks, question, recordAt)) };
  };
  let found = await search(target ? 'all' : 'main');
  if (found.only && (found.missing.length > 0 || !found.markdown)) {
    const wider = await search('all');
    if (wider.missing.length < found.missing.length) found = wider;
  }
  const { markdown, more, missing } = found;
  const place = target ? `in ${target.typed}` : 'on the page';
  if (!markdown)
    throw new PagehandError(
      'not-found',
      `nothing ${place} matches "${question}"`,
      'try other words, or: pagehand read',
    );
  if (missing.length > 0) note(`not ${place}: ${missing.join(', ')}`);
  if (more > 0) note(`${plural(more, 'more block')} matched; add words to narrow it`);
  return markdown;
}
