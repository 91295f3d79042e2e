import type { PageDocument } from '../../browser/frames/document.ts';
import type { Attached, Tab } from '../../browser/tabs/tab.ts';
import { Prompts } from '../../browser/tabs/prompts.ts';
import type { Effect } from '../../base/effect.ts';
import { ignore, PagehandError } from '../../base/errors.ts';
import { Signal } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';

export interface Chooser {
  tab: Tab;
  document: PageDocument;
  /** The input behind it. A picker of the File System Access API has none. */
  backendNodeId?: number;
  /** `upload` opened it, and says so itself. */
  answered?: boolean;
}

/** Keeps the system's file chooser from opening, since nothing could answer it, and tells that it was asked for. */
export class Choosers {
  readonly opened = new Signal<Chooser>();
  /** A person may be using this browser, and their own clicks must still open a chooser. */
  readonly #shared: boolean;
  readonly #holds = new Map<Tab, number>();

  constructor(private readonly host: FeatureHost) {
    this.#shared = Boolean(host.browser.endpoint.attached || host.settings.headed);
    host.browser.eachTarget((target) => this.#follow(target));
  }

  /** Choosers in the tab are ours until the result is disposed of. */
  hold(tab: Tab): Disposable | undefined {
    if (!this.#shared) return undefined;
    const change = (by: number): void => {
      const holds = (this.#holds.get(tab) ?? 0) + by;
      if (holds > 0) this.#holds.set(tab, holds);
      else this.#holds.delete(tab);
      for (const target of this.host.browser.targets) if (target.tab === tab) intercept(target, holds > 0);
    };
    change(1);
    return { [Symbol.dispose]: () => change(-1) };
  }

  #follow(target: Attached): void {
    const { cdp, tab } = target;
    if (!tab) return;
    if (!this.#shared || this.#holds.has(tab)) intercept(target, true);
    cdp.on('Page.fileChooserOpened', ({ frameId, backendNodeId }) => {
      const document = tab.frames.get(frameId)?.document;
      if (!document) return;
      const chooser: Chooser = { tab, document, backendNodeId };
      this.opened.emit(chooser);
      tab.browser.activity.log('dialog', tab, 'file chooser opened');
      tab.browser.activity.report(tab, ({ task }) => (chooser.answered ? undefined : unanswered(chooser, task)));
    });
  }
}

function intercept({ cdp, kind }: Attached, enabled: boolean): void {
  if (kind === 'page' || kind === 'iframe') cdp.post('Page.setInterceptFileChooserDialog', { enabled });
}

/** The id, in its document, of the input that opened the chooser. */
export async function inputOf({ tab, document, backendNodeId }: Chooser, task: Task): Promise<number> {
  if (backendNodeId === undefined)
    throw new PagehandError('unsupported', 'the page opened a File System Access picker, which cannot be given files');
  const params = { backendNodeId, executionContextId: document.context.id };
  const { objectId = '' } = (await tab.send(document.cdp, 'DOM.resolveNode', params, task)).object;
  const [id] = await document.adopt('element', [objectId], task);
  document.cdp.post('Runtime.releaseObject', { objectId });
  return id as number;
}

async function unanswered(chooser: Chooser, task: Task): Promise<Effect> {
  if (chooser.backendNodeId === undefined) {
    const { picker = 'file' } = chooser.tab.use(Prompts);
    const way = picker === 'save' ? 'a download' : 'a file input or a drop';
    const text = `the page's ${picker} picker was cancelled, as none can be answered; look for ${way} in its place`;
    return { kind: 'dialog', text, type: 'picker', picker, tab: chooser.tab.id };
  }
  // An input that a script made and never put in the page can have no ref.
  const input = await inputOf(chooser, task)
    .then((id) => chooser.document.call('locate', [{ by: 'id', id }], task))
    .catch(ignore);
  const ref = input?.element.ref;
  const text = `file chooser opened, and no file was chosen; to choose: upload ${ref ?? '<this target>'} <file>`;
  return { kind: 'dialog', text, type: 'filechooser', ref, tab: chooser.tab.id };
}
