import type { Attached } from '../browser/browser.ts';
import { Signal } from '../core/signal.ts';
import type { Task } from '../core/task.ts';
import type { FeatureHost } from './feature.ts';

/** A tab, or anything else in a browser context. `{}` is in the default one. */
export interface InContext {
  readonly contextId?: string;
}

/** What a setting applies to: the id of an isolated context, or the rest of the session. */
type Scope = string;
const SESSION_SCOPE = 'session';

/** Browser contexts that we made, each with cookies and storage of its own. */
export class Contexts {
  /** For settings that Chrome keeps per context. Raised before the context has a tab. */
  readonly created = new Signal<string>();
  readonly removed = new Signal<string>();
  readonly #isolated = new Set<string>();
  readonly #ids = new Map<string, string>();

  constructor(private readonly host: FeatureHost) {}

  get ids(): string[] {
    return [...this.#ids.values()];
  }

  /** The context of this name, made on first use. An `isolated` one has emulation and mocks of its own too. */
  async idOf(name: string, task: Task, { isolated = false } = {}): Promise<string> {
    const known = this.#ids.get(name);
    if (known) return known;
    const { browserContextId } = await this.host.browser.root.send(
      'Target.createBrowserContext',
      { disposeOnDetach: true },
      task,
    );
    this.#ids.set(name, browserContextId);
    if (isolated) this.#isolated.add(browserContextId);
    this.created.emit(browserContextId);
    return browserContextId;
  }

  nameOf(id: string | undefined): string | undefined {
    return [...this.#ids].find(([, each]) => each === id)?.[0];
  }

  scopeOf(id: string | undefined): Scope {
    return id !== undefined && this.#isolated.has(id) ? id : SESSION_SCOPE;
  }

  /** Closes its tabs too. */
  async remove(name: string, task: Task): Promise<void> {
    const browserContextId = this.#ids.get(name);
    if (!browserContextId) return;
    this.#ids.delete(name);
    const { tabs, root } = this.host.browser;
    for (const tab of tabs) if (tab.contextId === browserContextId) tab.dismissed = true;
    await root.send('Target.disposeBrowserContext', { browserContextId }, task);
    this.#isolated.delete(browserContextId);
    this.removed.emit(browserContextId);
  }
}

/** A feature's state, kept once for the session and once for each isolated context. */
export class PerScope<T> {
  readonly #values = new Map<Scope, T>();
  readonly #contexts: Contexts;

  constructor(
    host: FeatureHost,
    private readonly initial: () => T,
  ) {
    this.#contexts = host.use(Contexts);
    this.#contexts.removed.on((id) => this.#values.delete(id));
  }

  get({ contextId }: InContext): T {
    const scope = this.#contexts.scopeOf(contextId);
    let value = this.#values.get(scope);
    if (value === undefined) this.#values.set(scope, (value = this.initial()));
    return value;
  }

  set({ contextId }: InContext, value: T): void {
    this.#values.set(this.#contexts.scopeOf(contextId), value);
  }

  shared(a: InContext, b: InContext): boolean {
    return this.#contexts.scopeOf(a.contextId) === this.#contexts.scopeOf(b.contextId);
  }
}

export function contextOf({ tab, info }: Attached): InContext {
  return { contextId: tab?.contextId ?? info.browserContextId };
}
