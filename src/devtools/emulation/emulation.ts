import type { Attached } from '../../browser/browser.ts';
import type { Tab } from '../../browser/tab.ts';
import type { Allowlist } from '../../core/allowlist.ts';
import { ignore } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import { broadcast } from '../broadcast.ts';
import { contextOf, Contexts, PerScope, type InContext } from '../contexts.ts';
import type { FeatureHost } from '../feature.ts';
import { conditions, OVERRIDES, PER_PROCESS, type Override, type Wanted } from './overrides.ts';
import { sendPermissions } from './permissions.ts';
import { changed, without, type EmulationState } from './state.ts';

/** Emulation as state. Chrome keeps each override per target, so the state is replayed on every new one before it runs. */
export class Emulation {
  /** The only hosts that are online. `DomainGuard` sets it. */
  reachable?: Allowlist;

  readonly #states: PerScope<EmulationState>;
  /** What was set for one tab alone, laid over the rest. */
  readonly #ofTabs = new WeakMap<InContext, EmulationState>();

  constructor(private readonly host: FeatureHost) {
    const { browser } = host;
    this.#states = new PerScope(host, () => ({}));
    browser.eachTarget((target) => {
      this.#replay(target, OVERRIDES);
      // It may have been the one that held an override for its whole process.
      target.cdp.ended.on(() => browser.targets.forEach((other) => this.#replay(other, PER_PROCESS)));
    });
    host.use(Contexts).created.on((contextId) => {
      const state = this.stateOf({ contextId });
      if (state.permissions ?? state.geolocation) sendPermissions(browser.root, contextId, state).catch(ignore);
    });
  }

  /** For a tab, with what was set for it alone. */
  stateOf(place: InContext = {}): Readonly<EmulationState> {
    return changed(this.#states.get(place), this.#ofTabs.get(place) ?? {});
  }

  /**
   * Changes settings for the session, or for `tab` alone, or for all of its context if that is isolated.
   * An `undefined` turns its setting off.
   */
  async change(changes: EmulationState, tab: Tab | undefined, task: Task): Promise<void> {
    this.host.browser.holdNewTabs();
    const place = tab ?? {};
    const keys = Object.keys(changes);
    if (tab && this.#states.shared(tab, {})) {
      // Chrome keeps permissions per context.
      const { permissions, ...own } = changes;
      if ('permissions' in changes) this.#states.set(tab, changed(this.#states.get(tab), { permissions }));
      this.#ofTabs.set(tab, { ...without(this.#ofTabs.get(tab) ?? {}, keys), ...own });
    } else {
      this.#states.set(place, changed(this.#states.get(place), changes));
      for (const each of this.#tabsWith(place)) this.#ofTabs.set(each, without(this.#ofTabs.get(each) ?? {}, keys));
    }
    await this.#spread(place, keys, task);
  }

  /** For after another client of the protocol, such as Lighthouse, has changed a tab's emulation. */
  async reapply(tab: Tab, task: Task): Promise<void> {
    const targets = [...this.host.browser.targets].filter((target) => target.tab === tab);
    await broadcast(
      targets,
      (target) => {
        // Chrome skips an override that equals the last one from the same session.
        if (target.kind === 'page') target.cdp.post('Emulation.clearDeviceMetricsOverride', {});
        return this.#send(target, this.#inForce(target, OVERRIDES));
      },
      task,
    );
  }

  resendConditions(task: Task): Promise<void> {
    return broadcast(this.host.browser.targets, (target) => this.#send(target, [conditions]), task);
  }

  async #spread(place: InContext, keys: string[], task: Task): Promise<void> {
    const { targets, root } = this.host.browser;
    const overrides = OVERRIDES.filter((override) => override.keys.some((key) => keys.includes(key)));
    const affected = [...targets].filter((target) => this.#states.shared(place, contextOf(target)));
    const contextIds =
      keys.includes('permissions') || keys.includes('geolocation') ? [undefined, ...this.host.use(Contexts).ids] : [];
    const located = this.#tabsWith(place).find((tab) => this.stateOf(tab).geolocation);
    const permitting = this.stateOf(located ?? place);
    await Promise.all([
      broadcast(affected, (target) => this.#send(target, overrides), task),
      ...contextIds
        .filter((contextId) => this.#states.shared(place, { contextId }))
        .map((contextId) => task.race(sendPermissions(root, contextId, permitting))),
    ]);
  }

  #tabsWith(place: InContext): Tab[] {
    return this.host.browser.tabs.filter((tab) => this.#states.shared(place, tab));
  }

  #replay(target: Attached, overrides: Override[]): void {
    this.#send(target, this.#inForce(target, overrides)).catch(ignore);
  }

  #inForce(target: Attached, overrides: Override[]): Override[] {
    const wanted = this.#wanted(target);
    return overrides.filter(({ keys }) => keys.some((key) => wanted[key] !== undefined));
  }

  #send(target: Attached, overrides: Override[]): Promise<unknown> {
    const fitting = overrides.filter(({ kinds }) => kinds.includes(target.kind));
    return Promise.all(fitting.map((override) => override.send(target.cdp, this.#wanted(target))));
  }

  #wanted(target: Attached): Wanted {
    return { ...this.stateOf(target.tab ?? contextOf(target)), reachable: this.reachable };
  }
}
