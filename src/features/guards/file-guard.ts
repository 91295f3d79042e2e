import type { Tab } from '../../browser/tabs/tab.ts';
import { messageOf } from '../../base/errors.ts';
import type { FolderGuard } from '../../security/folder-guard.ts';
import { subscription, type Subscription } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';
import {
  Interceptor,
  type Needs,
  type PausedRequest,
  type Source,
  type InterceptStage,
  type InterceptDecision,
} from '../intercept/interceptor.ts';
import { Refusals, seesAll } from './refusals.ts';

/** Keeps a local page from framing, loading or going to a file outside the allowed folders. */
export class FileGuard implements InterceptStage {
  #folders?: FolderGuard;
  #admitted: string[] = [];
  #freed = new WeakSet<Tab>();
  readonly #refusals: Refusals;

  constructor(private readonly host: FeatureHost) {
    this.#refusals = new Refusals(host.browser);
    host.use(Interceptor).add('guard', this);
  }

  confine(folders: FolderGuard, task: Task): Promise<void> {
    this.#folders = folders;
    this.#freed = new WeakSet();
    return this.host.use(Interceptor).refresh(task);
  }

  /** For a caller who is not confined. A tab that now goes to one of these may load any file, until the next `confine`. */
  admit(urls: string[]): Subscription {
    this.#admitted = urls;
    return subscription(() => void (this.#admitted = []));
  }

  needs(source: Source): Needs | undefined {
    return this.#folders && seesAll(source, this.host.browser) ? { urls: ['file:*'] } : undefined;
  }

  decide(paused: PausedRequest): InterceptDecision | undefined {
    const { frameId, resourceType, request } = paused;
    const tab = this.host.browser.tabs.find(({ frames }) => frames.get(frameId));
    const isPage = resourceType === 'Document' && frameId === tab?.targetId;
    if (isPage && this.#admitted.some((url) => url.split('#')[0] === request.url)) this.#freed.add(tab);
    if (tab && this.#freed.has(tab)) return undefined;
    try {
      this.#folders?.requireUrl(request.url);
      return undefined;
    } catch (error) {
      return this.#refusals.refuse(paused, messageOf(error));
    }
  }
}
