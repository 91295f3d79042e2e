import { Signal } from '../core/signal.ts';
import type { Task } from '../core/task.ts';
import type { FeatureHost } from './feature.ts';

/** Browser contexts that we made, each with cookies and storage of its own. */
export class Contexts {
  /** For settings that Chrome keeps per context. Raised before the context has a tab. */
  readonly created = new Signal<string>();
  readonly #ids = new Map<string, string>();

  constructor(private readonly host: FeatureHost) {}

  get ids(): string[] {
    return [...this.#ids.values()];
  }

  /** The context of this name, made on first use. */
  async idOf(name: string, task: Task): Promise<string> {
    const known = this.#ids.get(name);
    if (known) return known;
    const { browserContextId } = await this.host.browser.root.send(
      'Target.createBrowserContext',
      { disposeOnDetach: true },
      task,
    );
    this.#ids.set(name, browserContextId);
    this.created.emit(browserContextId);
    return browserContextId;
  }

  nameOf(id: string | undefined): string | undefined {
    return [...this.#ids].find(([, each]) => each === id)?.[0];
  }

  /** Closes its tabs too. */
  async remove(name: string, task: Task): Promise<void> {
    const browserContextId = this.#ids.get(name);
    if (!browserContextId) return;
    this.#ids.delete(name);
    const { tabs, root } = this.host.browser;
    for (const tab of tabs) if (tab.contextId === browserContextId) tab.dismissed = true;
    await root.send('Target.disposeBrowserContext', { browserContextId }, task);
  }
}
