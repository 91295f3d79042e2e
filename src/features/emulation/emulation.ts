import type { Attached, Tab } from '../../browser/tabs/tab.ts';
import type { Allowlist } from '../../security/allowlist.ts';
import { isWorkerFetchError } from '../../cdp/errors.ts';
import { ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { broadcast } from '../shared/broadcast.ts';
import { Contexts, PerScope, placeOfTarget, type InContext } from '../shared/contexts.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { conditions, media, OVERRIDES, PER_PROCESS, type Override, type DesiredState } from './overrides.ts';
import { sendPermissions } from './permissions.ts';
import { changed, userAgentOf, without, type EmulationState } from './state.ts';

/** Emulation as state. Chrome keeps each override per target, so the state is replayed on every new one before it runs. */
export class Emulation {
  /** The only hosts that are online. `DomainGuard` sets it. */
  reachable?: Allowlist;

  readonly #states: PerScope<EmulationState>;
  readonly #protocol = { lacksRules: false };
  #notedAgent?: string;

  constructor(private readonly host: FeatureHost) {
    const { browser } = host;
    this.#states = new PerScope(host, () => ({}));
    browser.eachTarget((target) => {
      this.#replay(target, OVERRIDES);
      if (target.kind.endsWith('_worker')) this.#noteWorkerAgent(target);
      target.cdp.on(
        'Log.entryAdded',
        ({ entry }) => isWorkerFetchError(entry.text) && this.#noteWorkerCertificate(target),
      );
      // Chrome drops the media type with the last document, though it keeps the media features.
      target.cdp.on(
        'Page.frameNavigated',
        () => this.#wanted(target).media === 'print' && this.#replay(target, [media]),
      );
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
    return this.#states.layers(place).reduce(changed);
  }

  /** Changes settings for every tab of the place's scope. An `undefined` turns its setting off. */
  change(changes: EmulationState, place: InContext, task: Task): Promise<void> {
    const keys = Object.keys(changes);
    this.#states.set(place, changed(this.#states.get(place), changes));
    for (const tab of this.#tabsWith(place)) this.#states.setOwn(tab, without(this.#states.own(tab), keys));
    return this.#spread(place, keys, task);
  }

  /** As `change`, for one tab. It cannot have permissions of its own, since Chrome keeps those per context. */
  changeOwn(changes: Omit<EmulationState, 'permissions'>, tab: Tab, task: Task): Promise<void> {
    const keys = Object.keys(changes);
    this.#states.setOwn(tab, { ...without(this.#states.own(tab), keys), ...changes });
    return this.#spread(tab, keys, task);
  }

  async copyOwn(from: Tab, to: Tab, task: Task): Promise<void> {
    this.#states.setOwn(to, this.#states.own(from));
    await this.reapply(to, task);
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
    this.host.browser.holdNewTabs();
    const { targets, root } = this.host.browser;
    const overrides = OVERRIDES.filter((override) => override.keys.some((key) => keys.includes(key)));
    const affected = [...targets].filter((target) => this.#states.shared(place, placeOfTarget(target)));
    if (keys.includes('userAgent') || keys.includes('device'))
      for (const target of affected) if (target.kind.endsWith('worker')) this.#noteWorkerAgent(target);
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

  #noteWorkerAgent(target: Attached): void {
    const userAgent = userAgentOf(this.stateOf(placeOfTarget(target)));
    if (!userAgent || userAgent === this.#notedAgent) return;
    this.#notedAgent = userAgent;
    const text = `Chrome keeps the real navigator.userAgent in this ${target.kind.replace('_', ' ')}: ${target.info.url}`;
    this.host.browser.activity.report(undefined, { kind: 'note', text });
  }

  /** The browser itself fetches that script, so no tab's override covers it. */
  #noteWorkerCertificate(target: Attached): void {
    if (!this.stateOf(placeOfTarget(target)).ignoreHttpsErrors || target.tab?.url.startsWith('http:')) return;
    const text =
      'a service worker did not register, and ignore-https-errors does not cover its script; if its certificate is the cause: pagehand restart --chrome-arg=--ignore-certificate-errors';
    this.host.browser.activity.report(target.tab, { kind: 'note', text });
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
    return Promise.all(fitting.map((override) => override.send(target.cdp, this.#wanted(target), target.kind)));
  }

  #wanted(target: Attached): DesiredState {
    return { ...this.stateOf(placeOfTarget(target)), reachable: this.reachable, protocol: this.#protocol };
  }
}
