import { Browser } from '../browser/tabs/browser.ts';
import { flushStorage } from '../browser/tabs/flush-storage.ts';
import { pageScripts } from '../browser/frames/page-scripts.ts';
import { hasCode, ignore } from '../base/errors.ts';
import type { Settings } from '../config/flags.ts';
import type { SessionPaths } from '../ipc/paths.ts';
import { Task } from '../base/task.ts';
import type { Environment } from '../ipc/wire.ts';
import type { Feature, FeatureHost } from './feature.ts';
import type { Endpoint, LaunchRequest } from '../launch/endpoint.ts';

const TIDY_TIMEOUT_MS = 2000;
const SAVE_TIMEOUT_MS = 4000;

/** One browser's life, with the features that hold its state. */
export class Session implements FeatureHost {
  readonly startedAt = Date.now();
  cwd = process.cwd();
  readonly #features = new Map<Feature, object>();

  private constructor(
    readonly browser: Browser,
    readonly settings: Settings,
    readonly env: Environment,
    readonly paths: SessionPaths,
  ) {}

  /** `features` are those that must see every target from its start. */
  static async start(
    launching: Promise<Endpoint>,
    { settings, env, paths, task }: LaunchRequest,
    features: Feature[],
  ): Promise<Session> {
    const bundling = pageScripts();
    const endpoint = await launching;
    try {
      const session = new Session(new Browser(endpoint, await bundling), settings, env, paths);
      for (const feature of features) session.use(feature);
      task.waitingFor = 'the browser to start';
      await session.browser.start(task);
      await endpoint.prepare?.(session.browser.root, task);
      return session;
    } catch (error) {
      const explained = hasCode(error, 'browser-gone') ? await endpoint.explainFailure() : error;
      await endpoint.release();
      throw explained;
    }
  }

  use<T extends object>(feature: Feature<T>): T {
    let instance = this.#features.get(feature);
    if (!instance) this.#features.set(feature, (instance = new feature(this)));
    return instance as T;
  }

  /** The feature, if anything has used it. */
  peek<T extends object>(feature: Feature<T>): T | undefined {
    return this.#features.get(feature) as T | undefined;
  }

  async close(): Promise<void> {
    const features = [...this.#features.values()] as Partial<AsyncDisposable>[];
    await Promise.allSettled(features.map(async (feature) => feature[Symbol.asyncDispose]?.()));
    using tidying = new Task(TIDY_TIMEOUT_MS);
    await this.browser.leave(tidying);
    using saving = new Task(SAVE_TIMEOUT_MS);
    if (this.browser.endpoint.saves) await flushStorage(this.browser, saving).catch(ignore);
    await this.browser.endpoint.release();
  }
}
