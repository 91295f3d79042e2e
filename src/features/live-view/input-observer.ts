/** Keeps every document listening for input as far as the view needs, and no further. */
import { ignore } from '../../base/errors.ts';
import { Signal, type Subscription } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { Frame } from '../../browser/frames/frame.ts';
import type { Browser } from '../../browser/tabs/browser.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { InputMode, InputNews } from '../../protocol/features/person-api.ts';

/** One frame that is busy must not hold up the person's input. */
const ANSWER_TIMEOUT_MS = 500;

export class InputObserver implements Disposable {
  readonly observed = new Signal<{ frame: Frame; input: InputNews }>();
  readonly #modes = new WeakMap<PageDocument, InputMode>();
  readonly #subscriptions = new Map<Tab, Subscription>();
  readonly #unanswered = new Set<Promise<unknown>>();

  constructor(
    private readonly browser: Browser,
    private readonly modeOf: (tab: Tab) => InputMode,
  ) {}

  /** Call it whenever a mode or a document may have changed. */
  sync(): void {
    for (const [tab, stop] of this.#subscriptions) if (tab.closed && this.#subscriptions.delete(tab)) stop();
    for (const tab of this.browser.tabs) {
      const mode = this.modeOf(tab);
      this.#subscriptions.getOrInsertComputed(tab, () => tab.frames.observed.on((news) => this.observed.emit(news)));
      for (const { document } of tab.frames.all)
        if (document && (this.#modes.get(document) ?? 'off') !== mode) this.#set(document, mode);
    }
  }

  /** As `sync`, and waits for the documents, since input may overtake a call. */
  async update(task: Task): Promise<void> {
    this.sync();
    if (this.#unanswered.size > 0) await task.within(ANSWER_TIMEOUT_MS, Promise.all(this.#unanswered));
    this.#unanswered.clear();
  }

  #set(document: PageDocument, mode: InputMode): void {
    this.#modes.set(document, mode);
    const answered: Promise<unknown> = document
      .request('observeInput', [mode])
      .catch(ignore)
      .finally(() => this.#unanswered.delete(answered));
    this.#unanswered.add(answered);
  }

  [Symbol.dispose](): void {
    for (const stop of this.#subscriptions.values()) stop();
  }
}
