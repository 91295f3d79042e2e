/** Dialogs, native lists and file choosers are not in a screencast, so the view offers them itself. */
import { join } from 'node:path';
import { ignore, ignoring, PagehandError } from '../../../base/errors.ts';
import { Task } from '../../../base/task.ts';
import type { PageDocument } from '../../../browser/frames/document.ts';
import type { Dialog } from '../../../browser/tabs/dialogs.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { Offer, PersonInput } from '../../../protocol/features/live-view.ts';
import { Prompts } from '../../../browser/tabs/prompts.ts';
import { privateDir } from '../../../store/files.ts';
import { scratchPath } from '../../../store/scratch.ts';
import { Choosers, inputOf, type Chooser } from '../../transfers/choosers.ts';
import { safeName } from '../../transfers/file-names.ts';
import { giveFiles, localFile } from '../../transfers/upload.ts';
import type { LiveView } from '../live-view.ts';
import type { PersonSteps } from './person-steps.ts';

const CHOOSER_TIMEOUT_MS = 5000;

let lastId = 0;
const dialogIds = new WeakMap<object, number>();
const NO_PASSKEY: Dialog = {
  type: 'alert',
  message: 'It asks for a passkey, which this view cannot give. OK declines.',
};

export function dialogOffer(tab: Tab): Offer | undefined {
  const { open } = tab.dialogs;
  const asking = open ?? tab.use(Prompts).passkey;
  return (
    asking && { kind: 'dialog', id: dialogIds.getOrInsertComputed(asking, () => ++lastId), ...(open ?? NO_PASSKEY) }
  );
}

export class Offers implements Disposable {
  #open?: { offer: Offer; document: PageDocument; element: number };
  readonly #cleanUp = new DisposableStack();

  constructor(
    private readonly view: LiveView,
    private readonly tabs: Set<Tab>,
    private readonly steps: PersonSteps,
  ) {
    this.#cleanUp.use(
      view.observer.observed.on(({ frame: { document, tab }, input }) => {
        if (input.kind === 'popup' && document && tabs.has(tab))
          this.#offer({ id: ++lastId, ...input.popup }, document, input.id);
      }),
    );
    const { opened } = view.session.use(Choosers);
    this.#cleanUp.use(
      opened.on((chooser) => void (tabs.has(chooser.tab) && this.#offerChooser(chooser).catch(ignore))),
    );
  }

  /** A popup's dialog blocks its opener too, so it is offered whichever tab is shown. */
  get current(): Offer | undefined {
    const dialog = [...this.tabs].map(dialogOffer).find(Boolean);
    return dialog ?? (this.#open?.document.gone ? undefined : this.#open?.offer);
  }

  holdChoosers(...tabs: Tab[]): void {
    for (const tab of tabs) this.#cleanUp.use(this.view.session.use(Choosers).hold(tab));
  }

  async answer({ offer: id, accept, value }: PersonInput & { type: 'answer' }, task: Task): Promise<void> {
    const blocked = [...this.tabs].find((tab) => dialogOffer(tab)?.id === id);
    if (blocked?.dialogs.open) {
      this.steps.addDialog(blocked, blocked.dialogs.open, accept, value);
      return blocked.dialogs.answer(accept, value, task);
    }
    if (blocked) return blocked.use(Prompts).dismiss(task);
    const open = this.#take(id);
    if (open && accept && value !== undefined)
      await open.document.call('answerPopup', [open.element, value], task).catch(ignoring('dialog'));
  }

  async upload(id: number, files: File[], task: Task): Promise<void> {
    const open = this.#take(id);
    if (open?.offer.kind !== 'files') throw new PagehandError('no-chooser', 'The page is no longer asking for a file.');
    const saving = files.map(async (file) => {
      const path = join(privateDir(scratchPath(this.view.session.paths, '')), safeName(file.name));
      await Bun.write(path, file);
      return localFile(path);
    });
    const saved = await Promise.all(saving);
    const { document, element } = open;
    // Before the page acts on them.
    this.steps.addUpload(
      document.frame,
      saved.map(({ name }) => name),
    );
    await giveFiles({ document, id: element }, saved, task);
  }

  #take(id: number): { offer: Offer; document: PageDocument; element: number } | undefined {
    const open = this.#open;
    if (open?.offer.id !== id) return undefined;
    this.#open = undefined;
    this.view.changed.emit();
    return open;
  }

  #offer(offer: Offer, document: PageDocument, element: number): void {
    this.#open = { offer, document, element };
    this.view.changed.emit();
  }

  async #offerChooser(chooser: Chooser): Promise<void> {
    using task = new Task(CHOOSER_TIMEOUT_MS);
    const element = await inputOf(chooser, task);
    const { multiple, accept } = await chooser.document.call('fileInput', [element], task);
    chooser.answered = true;
    this.#offer({ kind: 'files', id: ++lastId, multiple, accept }, chooser.document, element);
  }

  [Symbol.dispose](): void {
    this.#open = undefined;
    this.#cleanUp.dispose();
  }
}
