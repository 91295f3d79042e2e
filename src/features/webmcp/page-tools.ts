import type { Frame } from '../../browser/frames/frame.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Protocol } from '../../cdp/session.ts';
import { ignore } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { FeatureHost } from '../../session/feature.ts';

export interface PageTool extends Protocol.WebMCP.Tool {
  frame: Frame;
}

/** The tools that pages offer through `document.modelContext`. */
export class PageTools {
  /** By the frame's visit, since Chrome does not say that a document's tools have gone with it. */
  readonly #tools = new WeakMap<object, Map<string, Protocol.WebMCP.Tool>>();
  readonly #announced = new WeakSet<object>();

  constructor(host: FeatureHost) {
    host.browser.eachTarget(({ cdp, kind, tab }) => {
      if (!tab || (kind !== 'page' && kind !== 'iframe')) return;
      cdp.on('WebMCP.toolsAdded', ({ tools }) => {
        for (const tool of tools) this.#in(tab.frames.get(tool.frameId))?.set(tool.name, tool);
        this.#announce(tab);
      });
      cdp.on('WebMCP.toolsRemoved', ({ tools }) => {
        for (const { frameId, name } of tools) this.#in(tab.frames.get(frameId))?.delete(name);
      });
      // A page from the back-forward cache may list its tools before it is announced. An older Chrome has no such domain.
      cdp.on('Page.frameNavigated', ({ type }) => {
        if (type !== 'BackForwardCacheRestore') return;
        cdp.request('WebMCP.disable', {}).catch(ignore);
        cdp.request('WebMCP.enable', {}).catch(ignore);
      });
      cdp.request('WebMCP.enable', {}).catch(ignore);
    });
  }

  of(tab: Tab): PageTool[] {
    return tab.frames.all.flatMap((frame) =>
      [...(this.#in(frame)?.values() ?? [])].map((tool) => ({ ...tool, frame })),
    );
  }

  #in(frame: Frame | undefined): Map<string, Protocol.WebMCP.Tool> | undefined {
    return frame && this.#tools.getOrInsertComputed(frame.navigation.current, () => new Map());
  }

  /** Once for a page. It gives no names, which are the page's text. */
  #announce(tab: Tab): void {
    const visit = tab.frames.main.navigation.current;
    if (this.#announced.has(visit)) return;
    this.#announced.add(visit);
    tab.browser.activity.report(tab, () => {
      const { length } = this.of(tab);
      if (length === 0 || visit !== tab.frames.main.navigation.current) return void this.#announced.delete(visit);
      return {
        kind: 'note',
        text: `the page offers ${plural(length, 'WebMCP tool')}; see: webmcp list`,
        tools: length,
      };
    });
  }
}
