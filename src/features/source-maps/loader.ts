import { readStream } from '../../cdp/stream.ts';
import { ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { DomainGuard } from '../guards/domain-guard.ts';
import { Network } from '../network/network.ts';
import { fetchInPage } from '../network/resend/page-fetch.ts';
import { Pages, type PageLoad } from '../shared/pages.ts';
import { absolute, mapComment } from './map-address.ts';
import { parsedScript } from './parsed-scripts.ts';

const MAX_MAP_BYTES = 64e6;

export interface Script {
  text: string;
  /** Absolute. */
  mapUrl?: string;
  /** It is a page, and some script in it names a map. */
  hasInlineMaps?: boolean;
}

/** Gets the text of scripts, stylesheets, maps and sources. */
export class SourceLoader {
  constructor(private readonly host: FeatureHost) {}

  /** As the page got it. The server is not asked again, since it may have other code by now. */
  async script(url: string, page: PageLoad, task: Task): Promise<Script | undefined> {
    const { request, text } = await this.#received(url, page, task);
    if (!request || text === undefined) return this.#parsed(url, page, task);
    if (request.type === 'Document') return { text, hasInlineMaps: text.includes('sourceMappingURL=') };
    const { sourcemap, 'x-sourcemap': older } = request.responseHeaders;
    return { text, mapUrl: absolute(sourcemap ?? older ?? mapComment(text), url) };
  }

  /** The server's code at this address, if that is not what the page got. Its map is then that of the new code. */
  async rebuilt(url: string, page: PageLoad, task: Task): Promise<string | undefined> {
    const { request, text } = await this.#received(url, page, task);
    if (text === undefined || request?.type === 'Document') return undefined;
    const now = await this.fetch(url, url, page, task).catch(ignore);
    return now !== undefined && now !== text && inAnyCharset(now) !== inAnyCharset(text) ? now : undefined;
  }

  async #received(url: string, page: PageLoad, task: Task) {
    const network = this.host.use(Network);
    const candidates = network.all.filter((each) => each.url === url && each.status !== undefined);
    const request = candidates.findLast((each) => each.page === page) ?? candidates.at(-1);
    const body = request && (await network.bodies.read(request, 'response', task));
    return { request, text: body && 'text' in body ? body.text : undefined };
  }

  /** Code that was evaluated, or loaded before we came, is known to the debugger only. */
  async #parsed(url: string, { tab }: PageLoad, task: Task): Promise<Script | undefined> {
    if (!tab.isResponsive) return undefined;
    const script = await parsedScript(tab, url, task);
    return script && { text: script.text, mapUrl: absolute(script.sourceMapURL, url) };
  }

  /** A map or a source that `referrer` names. */
  async fetch(url: string, referrer: string, page: PageLoad, task: Task): Promise<string | undefined> {
    const tab = this.host.use(Pages).successorOf(page.tab);
    if (url.startsWith('data:')) return (await fetch(url)).text();
    if (url.startsWith('file:')) {
      const isBeside = url === referrer || (url.startsWith(new URL('.', referrer).href) && url.endsWith('.map'));
      const file = Bun.file(new URL(url));
      return isBeside && file.size <= MAX_MAP_BYTES ? file.text() : undefined;
    }
    const guard = this.host.use(DomainGuard);
    if (!/^https?:/.test(url) || !guard.allows(url)) return undefined;
    // The browser's own loader follows redirects unchecked, so under an allowlist only the page may ask.
    if (!guard.isActive) {
      const params = { frameId: tab.targetId, url, options: { disableCache: true, includeCredentials: true } };
      const { resource } = (await tab.cdp.send('Network.loadNetworkResource', params, task).catch(ignore)) ?? {};
      if (resource?.stream) return textOf(readStream(tab.cdp, resource.stream, task));
      if (resource?.httpStatusCode === 404) return undefined;
    }
    const request = { url, init: { cache: 'no-cache' as const }, read: MAX_MAP_BYTES };
    return (await fetchInPage(await tab.document(task), 'own', request, task))?.text;
  }
}

/** The page may have read the same bytes in another encoding. */
function inAnyCharset(text: string): string {
  return text.replace(/[^\n -~]+/g, '');
}

async function textOf(stream: AsyncIterable<Buffer>): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > MAX_MAP_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
