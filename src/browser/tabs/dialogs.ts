import type { Protocol } from '../../cdp/session.ts';
import { ignoring, PagehandError } from '../../base/errors.ts';
import { Signal } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import { oneLine, truncate } from '../../base/text.ts';
import type { Tab } from './tab.ts';

export interface Dialog {
  type: Protocol.Page.DialogType | 'passkey';
  message: string;
  defaultValue?: string;
}

/** `confirm "Delete it?"` */
export function dialogText({ type, message }: Dialog): string {
  return `${type} ${JSON.stringify(truncate(oneLine(message), 500) || (type === 'beforeunload' ? 'Leave this page?' : ''))}`;
}

/** A tab's JavaScript dialog. It stays open until answered, and the page answers nothing meanwhile. */
export class Dialogs {
  open?: Dialog;
  readonly opened = new Signal<Dialog>();
  readonly closed = new Signal();
  /** Set by a command that was told how to answer the dialogs that it opens. Those never block the page. */
  answerer?: (dialog: Dialog) => { accept: boolean; text?: string } | undefined;

  constructor(private readonly tab: Tab) {}

  /** Listens to the tab's present session. */
  follow(): void {
    const { tab } = this;
    const { activity } = tab.browser;
    tab.cdp.on('Page.javascriptDialogOpening', ({ type, message, defaultPrompt }) => {
      const dialog = { type, message, defaultValue: defaultPrompt || undefined };
      if (this.#answerAtOnce(dialog)) return;
      this.open = dialog;
      const text = `dialog ${dialogText(dialog)} is open`;
      // Any reply reports it, since a popup's dialog blocks its opener too.
      activity.report(undefined, () => {
        if (this.open !== dialog) return undefined;
        const elsewhere = tab.browser.selected === tab ? '' : ` --tab ${tab.id}`;
        return {
          kind: 'dialog',
          text: `${text}; answer with: dialog accept|dismiss${elsewhere}`,
          ...dialog,
          tab: tab.id,
        };
      });
      activity.log('dialog', tab, text);
      this.opened.emit(dialog);
    });
    tab.cdp.on('Page.javascriptDialogClosed', ({ result }) => {
      // No event says that staying has cancelled the navigation.
      if (this.open?.type === 'beforeunload' && !result) tab.frames.main.navigation.abandon();
      this.open = undefined;
      activity.log('dialog', tab, `dialog ${result ? 'accepted' : 'dismissed'}`);
      this.closed.emit();
    });
  }

  #answerAtOnce(dialog: Dialog): boolean {
    const { tab } = this;
    const answer = this.answerer?.(dialog);
    if (!answer) return false;
    const { accept, text: promptText = dialog.defaultValue } = answer;
    tab.cdp.post('Page.handleJavaScriptDialog', { accept, promptText });
    if (dialog.type === 'beforeunload' && !accept) tab.frames.main.navigation.abandon();
    const text = `${accept ? 'accepted' : 'dismissed'} ${dialogText(dialog)}`;
    tab.browser.activity.report(tab, { kind: 'dialog', text, ...dialog, tab: tab.id });
    return true;
  }

  async answer(accept: boolean, text: string | undefined, task: Task): Promise<void> {
    const dialog = this.open;
    await this.tab.cdp
      .send('Page.handleJavaScriptDialog', { accept, promptText: text ?? dialog?.defaultValue }, task)
      .catch(ignoring('no-dialog', 'target-closed'));
    if (this.open === dialog) this.open = undefined;
  }

  /** `work`'s result, or `undefined` as soon as a dialog withholds it. */
  async orOpened<T>(work: Promise<T>): Promise<T | undefined> {
    const { promise, resolve } = Promise.withResolvers<undefined>();
    using _ = this.opened.on(() => resolve(undefined));
    return await Promise.race([work, promise]);
  }

  get error(): PagehandError | undefined {
    const elsewhere = this.tab.browser.selected === this.tab ? '' : ` --tab ${this.tab.id}`;
    const next = `pagehand dialog accept${elsewhere}, or pagehand dialog dismiss${elsewhere}`;
    return (
      this.open && new PagehandError('dialog', `${this.tab.id} is blocked by a dialog: ${dialogText(this.open)}`, next)
    );
  }
}
