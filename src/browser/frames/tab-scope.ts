import { GONE } from '../../cdp/errors.ts';
import { formatDuration } from '../../base/duration.ts';
import { hasCode, ignore, ignoring, PagehandError } from '../../base/errors.ts';
import type { Settings } from '../../config/flags.ts';
import type { Locator } from '../../protocol/page-api.ts';
import { enterFrames } from './chain.ts';
import { Miss, watchIdleness, watchStart, withAlternatives } from './misses.ts';
import { parseWithin, type Chain, type Purpose, type Target } from '../../protocol/target.ts';
import type { Task } from '../../base/task.ts';
import { discoverShadowRoots } from './discovery.ts';
import { type PageDocument, PageError, wantsDescriptions } from './document.ts';
import { type Pinned, requireUsableFrames } from './element.ts';
import type { Frame } from './frame.ts';
import { shortUrl } from '../navigation/navigation.ts';
import type { RefEntry } from './refs.ts';
import { noteSilence, silenceError, surveyFrames, type Survey } from './unresponsive-frames.ts';
import type { Tab } from '../tabs/tab.ts';

const FIND_TIMEOUT_MS = 5000;
/** Pauses between tries, the last one repeated. */
const PAUSES = [0, 10, 20, 40, 70];
/** Kept back from the deadline, so that the error can be the real reason and not a time-out. */
const MARGIN_MS = 150;
/** One frame that does not answer must not hold up the others. */
export const FRAME_TIMEOUT_MS = 1500;
/** What a frame gets even on the last try before the deadline. */
const MIN_FRAME_TIMEOUT_MS = 100;

export type Operation<T> = (document: PageDocument, locator: Locator) => Promise<T>;

/** One command's view of a tab: its deadline, and how it picks frames and elements. */
export class TabScope {
  constructor(
    readonly tab: Tab,
    readonly task: Task,
    readonly settings: Pick<Settings, 'all' | 'frame' | 'in' | 'nth' | 'wait' | 'timeout' | 'reveal'> & {
      purpose?: Purpose;
    } = {},
  ) {}

  /** The same view with other settings. */
  with(settings: TabScope['settings']): TabScope {
    return new TabScope(this.tab, this.task, { ...this.settings, ...settings });
  }

  /** The same view, in which a bare word means an element that can be used so. */
  for(purpose: Purpose): TabScope {
    return this.with({ purpose });
  }

  /** How long to wait for an element. */
  get waitMs(): number {
    return Math.min(this.settings.wait ?? this.settings.timeout ?? FIND_TIMEOUT_MS, this.remainingMs);
  }

  /** How long a wait may take: all that is left. */
  get remainingMs(): number {
    return Math.max(0, this.task.remaining - MARGIN_MS);
  }

  /** The frame that `--frame` names, else the main one. */
  get frame(): Frame {
    const { frame: wanted } = this.settings;
    const { main, all } = this.tab.frames;
    if (wanted === undefined) return main;
    const children = all.filter((frame) => frame !== main);
    const exact = children.filter((frame) => frame.url === wanted || frame.name === wanted);
    const matches = exact.length > 0 ? exact : children.filter((frame) => frame.url.includes(wanted));
    if (matches.length === 1) return matches[0] as Frame;
    if (matches.length === 0 && main.url.includes(wanted)) return main;
    const listed = (matches.length > 0 ? matches : children)
      .map((frame) => `\n  ${shortUrl(frame.url)}${frame.name && ` (${frame.name})`}`)
      .join('');
    if (matches.length > 1)
      throw new PagehandError(
        'ambiguous',
        `${matches.length} frames match "${wanted}":${listed}`,
        'give more of the URL',
      );
    throw new PageError({
      code: 'no-frame',
      cause: `no frame's URL has "${wanted}"${listed && `; there are:${listed}`}`,
      retryable: true,
    });
  }

  /** Runs `operation` on the frame's document, again if a navigation takes that away. */
  inDocument<T>(operation: (document: PageDocument) => Promise<T>): Promise<T> {
    return this.retry(async () => operation(await this.#ready(this.frame)));
  }

  /** Runs `operation` on each frame that a search covers, and says which of them gave no answer. */
  survey<T>(operation: (document: PageDocument) => Promise<T>): Promise<Survey<T>> {
    return this.#survey(this.inDocument(operation), this.#otherFrames, operation);
  }

  /** As `survey`, for a list that is of use in part. The reply names the frames that are left out. */
  async inEachDocument<T>(operation: (document: PageDocument) => Promise<T>): Promise<T[]> {
    const { results, silent } = await this.survey(operation);
    noteSilence(silent, this.task);
    return results;
  }

  /** Finds the target and runs `operation` on it, trying again while the page may yet put things right. */
  async onTarget<T>(target: Target | Pinned, operation: Operation<T>, waitMs = this.waitMs): Promise<T> {
    const { wait, timeout } = this.settings;
    const isTimed = wait !== undefined || timeout !== undefined;
    const isInVain = isTimed || target.by === 'description' ? undefined : watchIdleness(this.tab, this.task);
    let miss: Miss | undefined;
    const attempt = (): Promise<T> =>
      this.#attempt(target, describing(operation, target, this.task)).catch((error: unknown) => {
        miss = error instanceof Miss ? error : undefined;
        throw error;
      });
    try {
      return await this.retry(attempt, waitMs, isInVain, isTimed || waitMs === 0 ? undefined : watchStart(this.tab));
    } catch (error) {
      throw miss && hasCode(error, 'not-found') ? await withAlternatives(error, miss, this.task) : error;
    }
  }

  /** As `onTarget`, for one look. Gives nothing for a target that is not there. */
  ifPresent<T>(target: Target, operation: Operation<T>): Promise<T | undefined> {
    const attempt = (): Promise<T> => this.#attempt(target, describing(operation, target, this.task));
    return this.retry(attempt, 0).catch(ignoring('not-found'));
  }

  /** What `--in` names. If it says in which document it is, no other is to be searched. */
  async within(): Promise<{ within?: Locator; only?: PageDocument }> {
    if (this.settings.in === undefined) return {};
    const target = parseWithin(this.settings.in);
    if (target.by !== 'ref' && !isAnchored(target)) return { within: target };
    const find: Operation<{ within: Locator; only: PageDocument }> = async (only, locator) => ({
      only,
      within: { by: 'id', id: (await only.call('locate', [locator], this.task)).id },
    });
    const outer = this.with({ in: undefined, nth: undefined, purpose: undefined });
    return outer.#attempt(target, describing(find, target, this.task));
  }

  /** As `onTarget`, for an operation that begins an action: the tab's documents watch for its effects. */
  actOn<T>(target: Target | Pinned, operation: Operation<T>, waitMs?: number): Promise<T> {
    const arming: Operation<T> = (document, locator) => {
      this.tab.armOthers(document);
      return operation(document, locator);
    };
    return this.onTarget(target, arming, waitMs);
  }

  /** As `actOn`, for input by keys or by script. No hit test sees to the frames around the element then. */
  actOnField<T>(target: Target | Pinned, operation: Operation<T>): Promise<T> {
    return this.actOn(target, async (document, locator) => {
      await requireUsableFrames(document, this.task);
      return operation(document, locator);
    });
  }

  /** Repeats `attempt` while it fails in a way that may pass, then fails as it last did. The wait begins anew at `headwayAt`. */
  async retry<T>(
    attempt: () => Promise<T>,
    waitMs = this.waitMs,
    isInVain?: (error: unknown, leftMs: number) => Promise<boolean>,
    headwayAt?: () => number,
  ): Promise<T> {
    const began = performance.now();
    const limit = began + Math.max(waitMs, this.remainingMs);
    for (let tries = 0; ; tries++) {
      try {
        return await attempt();
      } catch (error) {
        this.tab.requireOpen();
        // A document that is replaced under a call is no reason to fail, however short the timeout.
        // Nor is a first miss of the pointer, whose cause only the next try can name.
        const replaced = hasCode(error, ...GONE) ? tries < PAUSES.length : hasCode(error, 'missed') && tries === 0;
        const retryable = error instanceof PageError ? error.retryable : hasCode(error, ...GONE);
        if (!retryable) throw error;
        const deadline = Math.min(Math.max(began, headwayAt?.() ?? 0) + waitMs, limit);
        const left = deadline - performance.now();
        if (left <= 0 && !replaced)
          throw waitMs > 0
            ? remarked(error, `waited ${formatDuration(Math.round((deadline - began) / 100) * 100 || waitMs)}`)
            : error;
        if (await isInVain?.(error, left)) throw remarked(error, 'the page is idle; --wait S waits anyway');
        await this.task.sleep(Math.min(Math.max(left, 0), PAUSES[tries] ?? (PAUSES.at(-1) as number)));
      }
    }
  }

  #ready(frame: Frame): Promise<PageDocument> {
    const { pending } = frame.navigation;
    this.task.waitingFor = pending
      ? `the navigation to ${shortUrl(pending.url)}`
      : 'the page to answer; a script may be keeping it busy';
    this.task.remedy = 'allow longer with --timeout; pagehand reload ends a script that is stuck';
    return frame.ready(this.task);
  }

  /** A frame in another process may be too busy even to announce its document. */
  get #otherFrames(): Frame[] {
    return this.settings.frame === undefined
      ? this.tab.frames.all.filter(({ parent, document, cdp }) => parent && (document || cdp !== parent.cdp))
      : [];
  }

  #survey<T>(
    first: Promise<T>,
    others: Frame[],
    operation: (document: PageDocument) => Promise<T>,
  ): Promise<Survey<T>> {
    const waitMs = (): number => Math.min(FRAME_TIMEOUT_MS, Math.max(MIN_FRAME_TIMEOUT_MS, this.remainingMs));
    return surveyFrames(first, others, operation, waitMs, this.task);
  }

  async #attempt<T>(target: Target | Pinned, operation: Operation<T>): Promise<T> {
    if (target.by === 'pinned') return this.#onKnown(target.typed, target, operation);
    const { within, only } = await this.within();
    const { nth, purpose } = this.settings;
    const wanted = within ? `${target.typed} in ${JSON.stringify(this.settings.in)}` : target.typed;
    /** For a target that can be in one document only. */
    const runIn: Operation<T> = async (document, own) => {
      const locator = { ...own, nth, purpose, within };
      if (only && only !== document) throw new Miss(wanted, [], locator);
      try {
        return await operation(document, locator);
      } catch (error) {
        throw hasCode(error, 'not-found') ? new Miss(wanted, [document], locator) : named(wanted, error);
      }
    };
    if (target.by === 'ref') return this.#onKnown(target.ref, this.#entryOf(target.ref), runIn);
    if (isAnchored(target)) return this.#onAnchored(target, runIn, only);

    const { typed, ...query } = target;
    if (only) {
      await discoverShadowRoots(only, this.task);
      return runIn(only, query);
    }
    const first = await this.#ready(this.frame);
    try {
      return await runIn(first, query);
    } catch (error) {
      if (!(error instanceof Miss)) throw error;
    }
    const searched = new Set([first]);
    const holders = async (document: PageDocument): Promise<PageDocument[]> => {
      searched.add(document);
      const unseen = await discoverShadowRoots(document, this.task);
      return (unseen || document !== first) &&
        (await document.call('count', [{ ...query, purpose, within }], this.task)) > 0
        ? [document]
        : [];
    };
    const { results, silent } = await this.#survey(
      holders(first),
      query.by === 'point' ? [] : this.#otherFrames,
      holders,
    );
    const found = results.flat();
    if (found.length === 0 && silent.length > 0) throw silenceError(`whether anything matches ${typed}`, silent);
    if (found.length === 0) throw new Miss(wanted, [...searched], { ...query, purpose, within });
    if (found.length > 1 && found[0] !== first) {
      const listed = found.map(({ frame }) => `\n  ${shortUrl(frame.url)}`).join('');
      throw new PagehandError(
        'ambiguous',
        `${typed} matches in ${found.length} frames:${listed}`,
        'use a ref, or add --frame <url part>',
      );
    }
    const document = found[0] as PageDocument;
    this.tab.seenFrames.add(document.frame);
    return runIn(document, query);
  }

  #onAnchored<T>({ typed, ref, ...chain }: Chain & Target, operation: Operation<T>, only?: PageDocument): Promise<T> {
    const from = async (start: PageDocument, root?: number): Promise<T> => {
      await discoverShadowRoots(start, this.task);
      const [document, rest] = await enterFrames(start, { ...chain, root }, this.task).catch((error: unknown) => {
        throw hasCode(error, 'not-found') ? new Miss(typed, [], chain) : named(typed, error);
      });
      if (document !== start) await discoverShadowRoots(document, this.task);
      return operation(document, rest);
    };
    if (!ref) return this.#ready(only?.frame ?? this.frame).then(from);
    const entry = this.#entryOf(ref);
    return this.#onKnown(ref, entry, (document) => from(document, entry.id));
  }

  #entryOf(ref: string): RefEntry {
    const entry = this.tab.browser.refs.get(ref);
    if (entry.tab === this.tab.id || !entry.document) return entry;
    throw new PagehandError(
      'wrong-tab',
      `${ref} belongs to tab ${entry.tab}, and this is ${this.tab.id}`,
      `add --tab ${entry.tab}`,
    );
  }

  async #onKnown<T>(typed: string, entry: Pinned | RefEntry, operation: Operation<T>): Promise<T> {
    const { document, id } = entry;
    let cause = 'is from a page that has been left';
    let next: string | undefined;
    if (document && !document.gone) {
      try {
        await this.#ready(document.frame);
        return await operation(document, { by: 'id', id });
      } catch (error) {
        if (!hasCode(error, 'stale')) throw error;
        [cause, next] = [error.message, error.next];
      }
    }
    if (!('role' in entry)) throw new PagehandError('stale', `${typed} ${cause}`, next ?? 'pagehand snapshot -i');
    const { role, name } = entry;
    // Where the page names no successor, the controls of that role and name are the way on.
    const current = document && !document.gone ? document : await this.tab.document(this.task);
    const alike = next ? [] : ((await current.call('candidates', [role, name], this.task).catch(ignore)) ?? []);
    if (alike.length > 0) {
      cause += `; like it there ${alike.length > 1 ? 'are' : 'is'} now:\n  ${alike.join('\n  ')}`;
      next = 'use one of these refs if it is the one you mean';
    }
    const was = `${typed}, which was ${role}${name && ` ${JSON.stringify(name)}`}`;
    throw new PagehandError('stale', `${was}, ${cause}`, next ?? 'pagehand snapshot -i');
  }
}

/** Whether the target itself says in which document it is, so that no other is searched. */
export function isAnchored(target: Target): target is Chain & Target {
  return target.by === 'chain' && (target.strict || target.ref !== undefined);
}

function named(typed: string, error: unknown): unknown {
  return hasCode(error, 'ambiguous') ? new PagehandError('ambiguous', `${typed}: ${error.message}`, error.next) : error;
}

/** The error, with a remark at the end of its first line. */
function remarked(error: unknown, remark: string): PagehandError {
  const { code, message, next } = error as PagehandError;
  return new PagehandError(
    code,
    message.replace(/:?$/m, (colon) => ` (${remark})${colon}`),
    next,
  );
}

/** The operation, asking for a description of its target if the task wants one. It costs no call of its own. */
function describing<T>(operation: Operation<T>, target: Target | Pinned, task: Task): Operation<T> {
  if (target.by === 'pinned' || target.by === 'point' || !wantsDescriptions(task)) return operation;
  return (document, locator) => operation(document, { ...locator, describe: target.typed });
}
