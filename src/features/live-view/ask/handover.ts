/** A tab in a person's hands, with the popups that it opens. */
import { ignore, ignoring, PagehandError } from '../../../base/errors.ts';
import { subscription } from '../../../base/signal.ts';
import { Task } from '../../../base/task.ts';
import { TabScope } from '../../../browser/frames/tab-scope.ts';
import { Mouse } from '../../../browser/input/mouse.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { PersonInput, ViewState } from '../../../protocol/features/live-view.ts';
import type { InputMode } from '../../../protocol/features/person-api.ts';
import { waitUntil } from '../../wait/wait.ts';
import { commentText, stepsText } from './answer.ts';
import type { LiveView } from '../live-view.ts';
import { Offers } from './offers.ts';
import { sendToPage } from './person-input.ts';
import { PersonSteps } from './person-steps.ts';
import { Picker } from './pick.ts';

const UNTIL_INTERVAL_MS = 250;
const CHECK_TIMEOUT_MS = 5000;

export interface Question {
  message: string;
  pick: boolean;
  until?: string;
}

export interface Ending {
  by: keyof typeof ENDINGS;
  comment?: string;
}

const ENDINGS = {
  done: 'the person pressed Done',
  until: 'what --until waited for came',
  decline: 'the person could not do it',
  stopped: 'the live view was ended before the person was done',
  closed: 'the tab closed before the person was done',
};

let lastId = 0;

/** A page that cannot answer shows nothing. A target that is no valid one is an error. */
export async function isShown(page: TabScope, expected: string): Promise<boolean> {
  if (!page.tab.isResponsive) return false;
  return (await waitUntil(page, expected, 0).then(() => true, ignoring('timeout', 'dialog', 'document-gone'))) ?? false;
}

export class Handover {
  readonly id = ++lastId;
  readonly tabs: Set<Tab>;
  readonly steps: PersonSteps;
  readonly offers: Offers;
  readonly picker: Picker;
  ending?: Ending;
  /** A call of `ask` has replied with it. */
  isTold = false;

  readonly #cleanUp = new DisposableStack();
  #hasBegun = false;
  /** Input has come through the view, and not from the browser's own window, which shows its own popups. */
  #isRemote = false;
  #waiting = 0;

  constructor(
    private readonly view: LiveView,
    readonly root: Tab,
    public question: Question,
    cwd: string,
  ) {
    this.tabs = new Set([root]);
    this.picker = new Picker(view.spotlight);
    this.steps = new PersonSteps(view, cwd);
    this.offers = this.#cleanUp.use(new Offers(view, this.tabs, this.steps));
  }

  get state(): ViewState['ask'] {
    const { message, pick } = this.question;
    return this.#isOpen ? { id: this.id, message, pick, ...this.picker.state } : undefined;
  }

  /** The newest, since a popup is opened to be used. */
  get front(): Tab | undefined {
    return this.#isOpen ? [...this.tabs].findLast(({ closed }) => !closed) : undefined;
  }

  get endingText(): string {
    return ENDINGS[this.ending?.by ?? 'stopped'];
  }

  get #isOpen(): boolean {
    return this.#hasBegun && !this.ending;
  }

  /** Until `ask` has replied, or its reply would take in what the next action causes. */
  holds(tab: Tab): boolean {
    return (!this.ending || this.#waiting > 0) && this.tabs.has(tab);
  }

  /** An open question may be reworded. An answer is only to the one that was asked. */
  answers({ message, pick }: Question): boolean {
    return pick === this.question.pick && (!this.ending || (!this.isTold && message === this.question.message));
  }

  modeOf(tab: Tab): InputMode | undefined {
    if (!this.#isOpen || !this.tabs.has(tab) || this.question.pick) return undefined;
    return this.#isRemote ? 'offers' : 'steps';
  }

  /** For as long as a call of `ask` waits for it. */
  awaited(): Disposable {
    this.#waiting++;
    return subscription(() => {
      this.#waiting--;
      this.view.changed.emit();
    });
  }

  begin(): void {
    if (this.ending) return;
    const { view, root } = this;
    const { browser } = view.session;
    this.#hasBegun = true;
    this.#cleanUp.use(browser.tabOpened.on((tab) => this.#adopt(tab)));
    this.#cleanUp.use(browser.tabClosed.on((tab) => tab === root && this.end({ by: 'closed' })));
    this.#cleanUp.use(
      view.observer.observed.on(({ frame, input }) => {
        if (input.kind === 'step' && this.tabs.has(frame.tab)) this.steps.addFromPage(frame, input.step);
      }),
    );
    view.timeline.add({ actor: 'agent', title: 'Asked for help', reply: this.question.message, status: 'done' });
    view.spotlight.set(undefined);
    view.show(undefined);
    if (root.closed) this.end({ by: 'closed' });
    void this.#awaitUntil();
  }

  end(ending: Ending): void {
    if (this.ending) return;
    this.ending = ending;
    this.#cleanUp.dispose();
    this.steps.finish();
    this.view.spotlight.set(undefined);
    for (const tab of this.tabs) tab.use(Mouse).abandon();
    const title = { done: 'Done', until: 'Done', decline: 'Could not do it', stopped: '', closed: '' }[ending.by];
    if (title && this.#hasBegun)
      this.view.timeline.add({ actor: 'person', title, reply: ending.comment, status: 'done' });
    // Whatever the agent does next must not take the person's work for its own.
    const text = [this.endingText, ...commentText(ending.comment), stepsText(this.steps.all)].join('\n');
    this.root.browser.activity.report(undefined, () =>
      this.isTold ? undefined : { kind: 'note', text, byPerson: true },
    );
    this.view.show(undefined);
  }

  async take(input: PersonInput, tabId: string, task: Task): Promise<void> {
    if (!this.#isOpen) return;
    if (input.type === 'done' && this.question.pick && !this.picker.picked)
      throw new PagehandError('usage', 'Pick an element first.');
    if ('comment' in input) return this.end({ by: input.type, comment: input.comment.trim() || undefined });
    if (input.type === 'answer') return this.offers.answer(input, task);
    const tab = [...this.tabs].find(({ id }) => id === tabId);
    if (!tab?.isResponsive) return;
    // Pointing must not work the page.
    if (this.question.pick && input.type !== 'wheel') {
      if (input.type === 'move' || input.type === 'pick') await this.picker.point(tab, input.at, input.type, task);
      return this.view.changed.emit();
    }
    if (!this.#isRemote) this.offers.holdChoosers(...this.tabs);
    this.#isRemote = true;
    await this.view.observer.update(task);
    await sendToPage(tab, input, task);
    this.picker.hovered = undefined;
  }

  #adopt(tab: Tab): void {
    if (!tab.opener || !this.tabs.has(tab.opener) || this.question.pick) return;
    this.tabs.add(tab);
    if (this.#isRemote) this.offers.holdChoosers(tab);
    this.view.show(undefined);
  }

  /** Between calls too, so that the person is let go as soon as it comes. */
  async #awaitUntil(): Promise<void> {
    while (!this.ending) {
      await Bun.sleep(UNTIL_INTERVAL_MS);
      const { until } = this.question;
      if (until === undefined || this.ending) continue;
      using task = new Task(CHECK_TIMEOUT_MS);
      if (await isShown(new TabScope(this.root, task), until).catch(ignore)) this.end({ by: 'until' });
    }
  }
}
