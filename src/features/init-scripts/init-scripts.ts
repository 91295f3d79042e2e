import type { Attached } from '../../browser/tabs/tab.ts';
import { ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { broadcast } from '../shared/broadcast.ts';
import { PerScope, placeOfTarget, type InContext } from '../shared/contexts.ts';

export interface InitScript {
  file: string;
  source: string;
}

/** The caller's scripts, which run in every new document before its own. */
export class InitScripts {
  readonly #scripts: PerScope<InitScript[]>;
  /** Chrome's ids for what each target has been given. */
  readonly #added = new WeakMap<Attached, Promise<{ identifier: string }[]>>();

  constructor(private readonly host: FeatureHost) {
    this.#scripts = new PerScope(host, () => []);
    host.browser.eachTarget((target) => void this.#send(target).catch(ignore));
  }

  /** In the order in which they run. */
  list(place: InContext): InitScript[] {
    return this.#scripts.get(place);
  }

  async replace(place: InContext, scripts: InitScript[], task: Task): Promise<void> {
    const { browser } = this.host;
    browser.holdNewTabs();
    this.#scripts.set(place, scripts);
    const targets = [...browser.targets].filter((target) => this.#scripts.shared(place, placeOfTarget(target)));
    await broadcast(targets, (target) => this.#send(target), task);
  }

  async #send(target: Attached): Promise<void> {
    const { cdp, kind } = target;
    if (kind !== 'page' && kind !== 'iframe') return;
    const before = this.#added.get(target);
    const adding = Promise.all(
      this.list(placeOfTarget(target)).map(({ source }) =>
        cdp.request('Page.addScriptToEvaluateOnNewDocument', { source }),
      ),
    );
    this.#added.set(
      target,
      adding.catch(() => []),
    );
    const removing = ((await before) ?? []).map((script) =>
      cdp.request('Page.removeScriptToEvaluateOnNewDocument', script).catch(ignore),
    );
    await Promise.all([adding, ...removing]);
  }
}
