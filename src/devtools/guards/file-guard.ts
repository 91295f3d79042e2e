import { messageOf } from '../../core/errors.ts';
import type { FolderGuard } from '../../core/folder-guard.ts';
import type { Task } from '../../core/task.ts';
import type { FeatureHost } from '../feature.ts';
import {
  Interceptor,
  type Needs,
  type PausedRequest,
  type Source,
  type Stage,
  type Verdict,
} from '../intercept/interceptor.ts';
import { Refusals, seesAll } from './refusals.ts';

/** Keeps a local page from framing, loading or going to a file outside the allowed folders. */
export class FileGuard implements Stage {
  #folders?: FolderGuard;
  readonly #refusals: Refusals;

  constructor(private readonly host: FeatureHost) {
    this.#refusals = new Refusals(host.browser);
    host.use(Interceptor).add('guard', this);
  }

  /** With no folders, any file may be loaded. */
  confine(folders: FolderGuard | undefined, task: Task): Promise<void> {
    this.#folders = folders;
    return this.host.use(Interceptor).refresh(task);
  }

  needs(source: Source): Needs | undefined {
    return this.#folders && seesAll(source, this.host.browser) ? { urls: ['file:*'] } : undefined;
  }

  decide(paused: PausedRequest): Verdict | undefined {
    try {
      this.#folders?.requireUrl(paused.request.url);
      return undefined;
    } catch (error) {
      return this.#refusals.refuse(paused, messageOf(error));
    }
  }
}
