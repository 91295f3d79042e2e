import type { Attached, Tab } from '../../browser/tabs/tab.ts';
import { Signal } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';

/** A tab, or anything else in a browser context. `{}` is in the default one. */
export interface InContext {
  readonly contextId?: string;
}

/** What a setting applies to: the contexts that were made for one replay, or the rest of the session. */
type ContextScope = string;
const SESSION_SCOPE = 'session';

/** Browser contexts that we made, each with cookies and storage of its own. */
export class Contexts {
  /** For settings that Chrome keeps per context. Raised before the context has a tab. */
  readonly created = new Signal<string>();
  /** Raised when a scope's last context has been removed. */
  readonly scopeEnded = new Signal<ContextScope>();
  readonly #scopes = new Map<string | undefined, ContextScope>();
  readonly #ids = new Map<string, string>();

  constructor(private readonly host: FeatureHost) {}

  get ids(): string[] {
    return [...this.#ids.values()];
  }

  /** The context of this name, made on first use. Those of one `scope` share their emulation and mocks. */
  async idOf(name: string, task: Task, scope: ContextScope = SESSION_SCOPE): Promise<string> {
    const known = this.#ids.get(name);
    if (known) return known;
    const { browserContextId } = await this.host.browser.root.send(
      'Target.createBrowserContext',
      { disposeOnDetach: true },
      task,
    );
    this.#ids.set(name, browserContextId);
    this.#scopes.set(browserContextId, scope);
    this.created.emit(browserContextId);
    return browserContextId;
  }

  nameOf(id: string | undefined): string | undefined {
    return [...this.#ids].find(([, each]) => each === id)?.[0];
  }

  scopeOf(id: string | undefined): ContextScope {
    return this.#scopes.get(id) ?? SESSION_SCOPE;
  }

  isOfSession({ contextId }: InContext): boolean {
    return this.scopeOf(contextId) === SESSION_SCOPE;
  }

  /** Closes its tabs too. */
  async remove(name: string, task: Task): Promise<void> {
    const browserContextId = this.#ids.get(name);
    if (!browserContextId) return;
    this.#ids.delete(name);
    const { tabs, root } = this.host.browser;
    for (const tab of tabs) if (tab.contextId === browserContextId) tab.dismissed = true;
    await root.send('Target.disposeBrowserContext', { browserContextId }, task);
    const scope = this.scopeOf(browserContextId);
    this.#scopes.delete(browserContextId);
    if (scope !== SESSION_SCOPE && !this.#scopes.values().some((each) => each === scope)) this.scopeEnded.emit(scope);
  }
}

/** A feature's state, kept once for each scope, and once more for each tab that has some of its own. */
export class PerScope<T> {
  readonly #values = new Map<ContextScope, T>();
  readonly #ofTabs = new WeakMap<InContext, T>();
  readonly #contexts: Contexts;

  constructor(
    host: FeatureHost,
    private readonly initial: () => T,
  ) {
    this.#contexts = host.use(Contexts);
    this.#contexts.scopeEnded.on((scope) => this.#values.delete(scope));
  }

  get({ contextId }: InContext): T {
    return this.#values.getOrInsertComputed(this.#contexts.scopeOf(contextId), this.initial);
  }

  set({ contextId }: InContext, value: T): void {
    this.#values.set(this.#contexts.scopeOf(contextId), value);
  }

  own(tab: Tab): T {
    return this.#ofTabs.getOrInsertComputed(tab, this.initial);
  }

  setOwn(tab: Tab, value: T): void {
    this.#ofTabs.set(tab, value);
  }

  /** The scope's, and then what a tab lays over that. */
  layers(place: InContext): T[] {
    const own = this.#ofTabs.get(place);
    return own === undefined ? [this.get(place)] : [this.get(place), own];
  }

  shared(a: InContext, b: InContext): boolean {
    return this.#contexts.scopeOf(a.contextId) === this.#contexts.scopeOf(b.contextId);
  }
}

/** The target's tab, or for one that has none, such as a service worker, its context. */
export function placeOfTarget({ tab, info }: Attached): InContext {
  return tab ?? { contextId: info.browserContextId };
}
