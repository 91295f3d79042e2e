import { PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Prompt } from '../../protocol/page-api.ts';
import type { PageDocument } from '../frames/document.ts';
import type { Tab } from './tab.ts';

const WAYS_ON = 'dialog dismiss, or for a virtual authenticator: passkey on';

/** The browser's own prompts that a page asks for. No protocol event tells of them, so `main-world/prompt-hook.ts` does. */
export class Prompts {
  /** A virtual one answers in the prompt's place. */
  hasAuthenticator = false;
  /** What the last picker of the File System Access API was for. */
  picker?: 'save' | 'open' | 'folder';
  #asking?: PageDocument;

  constructor(private readonly tab: Tab) {}

  /** The document whose passkey prompt is open. */
  get passkey(): PageDocument | undefined {
    return this.#asking?.gone ? undefined : this.#asking;
  }

  hear(prompt: Prompt, document: PageDocument | undefined): void {
    const { tab } = this;
    const { activity } = tab.browser;
    if (prompt === 'save' || prompt === 'open' || prompt === 'folder') this.picker = prompt;
    else if (prompt === 'passkey-ended') this.#end();
    else if (prompt === 'print') {
      const text =
        document?.frame === tab.frames.main
          ? 'the page asked to print; for what it would print: pdf <file>'
          : 'a frame asked to print; pdf prints only the page around it';
      activity.log('dialog', tab, 'print asked for');
      activity.report(tab, { kind: 'dialog', text, type: 'print', tab: tab.id });
    } else if (prompt === 'passkey' && !this.hasAuthenticator && !this.passkey) {
      this.#asking = document;
      const text = `a passkey prompt is open; answer with: ${WAYS_ON}`;
      activity.log('dialog', tab, 'passkey prompt opened');
      activity.report(tab, () => this.passkey && { kind: 'dialog', text, type: 'passkey', tab: tab.id });
    }
  }

  /** The page is told that its user declined. */
  async dismiss(task: Task): Promise<void> {
    await this.passkey?.call('dismissPrompt', [], task);
    this.#end();
  }

  #end(): void {
    if (this.#asking) this.tab.browser.activity.log('dialog', this.tab, 'passkey prompt closed');
    this.#asking = undefined;
  }

  /** Chrome drops all input to the tab meanwhile, and answers for it as for any other. */
  requireNone(): void {
    if (this.passkey)
      throw new PagehandError('dialog', `${this.tab.id} is blocked by a passkey prompt`, `pagehand ${WAYS_ON}`);
  }
}
