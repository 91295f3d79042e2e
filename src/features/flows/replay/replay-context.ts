/** A clean browser context in which one flow is played, with its tabs by number. */
import type { Tab } from '../../../browser/tabs/tab.ts';
import { ignore, PagehandError } from '../../../base/errors.ts';
import { Task } from '../../../base/task.ts';
import type { Effect } from '../../../base/effect.ts';
import type { Outcome } from '../../../command/define.ts';
import { Contexts } from '../../shared/contexts.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { Journal } from '../journal.ts';
import { RequestLog } from '../request-log.ts';

const TAB_TIMEOUT_MS = 5000;
const CLOSE_TIMEOUT_MS = 10_000;

/** Runs a command line through the whole pipeline. */
export type Invoke = (argv: string[]) => Promise<Outcome>;

export class ReplayContext implements AsyncDisposable {
  /** In the order in which they opened, closed ones included. */
  readonly tabs: Tab[] = [];
  readonly requestLog: RequestLog;
  /** What the commands have reported, until it is taken. `earlier` had happened before an action began. */
  readonly reported = { earlier: [] as Effect[], own: [] as Effect[] };

  readonly #name = `replay-${crypto.randomUUID().slice(0, 8)}`;
  /** By the names that the flow gives them. Its first has none. */
  readonly #contexts = new Map<string, string>();
  readonly #stop: Disposable;

  constructor(
    readonly session: FeatureHost,
    readonly task: Task,
    private readonly invoke: Invoke,
  ) {
    const covers = ({ contextId }: Tab): boolean => this.#contexts.values().some((id) => id === contextId);
    this.requestLog = new RequestLog(session, covers);
    this.#stop = session.browser.tabOpened.on((tab) => covers(tab) && this.tabs.push(tab));
  }

  async newTab(context = ''): Promise<Tab> {
    const { session, task } = this;
    const contextId = await session.use(Contexts).idOf(this.#name + context, task, this.#name);
    this.#contexts.set(context, contextId);
    session.use(Journal).replays.add(contextId);
    return session.browser.newTab({ contextId }, task);
  }

  /** Waits for a tab that a page has yet to open. */
  async tab(wanted: number | ((tab: Tab) => boolean), label: string): Promise<Tab> {
    const find = (): Tab | undefined => (typeof wanted === 'number' ? this.tabs[wanted - 1] : this.tabs.find(wanted));
    const tab = await this.session.browser.activity.changed.until(find, this.task, TAB_TIMEOUT_MS);
    if (!tab) throw new PagehandError('no-tab', `${label} has not opened`);
    await this.task.race(tab.setUp);
    return tab;
  }

  /** For a setting, which holds for the whole stage. */
  get anyTab(): Tab {
    return this.tabs.find(({ closed }) => !closed) ?? (this.tabs[0] as Tab);
  }

  async run(tab: Tab, command: string, args: string[] = [], flags: string[] = []): Promise<void> {
    const { error, late, effects, hadEffect } = await this.invoke([
      ...command.split(' '),
      '--quiet',
      '--tab',
      tab.id,
      ...flags,
      '--',
      ...args,
    ]);
    // Only an action says whether it had an effect. What a wait tells as late came while it waited.
    this.reported[hadEffect === undefined ? 'own' : 'earlier'].push(...late);
    this.reported.own.push(...effects);
    if (error) throw error;
  }

  /** With a deadline of its own, since the replay's may have passed. */
  async [Symbol.asyncDispose](): Promise<void> {
    const { session } = this;
    this.#stop[Symbol.dispose]();
    this.requestLog[Symbol.dispose]();
    using task = new Task(CLOSE_TIMEOUT_MS);
    for (const [context, id] of this.#contexts) {
      await session
        .use(Contexts)
        .remove(this.#name + context, task)
        .catch(ignore);
      session.use(Journal).replays.delete(id);
    }
  }
}
