/** A real walk by Tab through a document and its frames. */
import { ignore, ignoring } from '../../base/errors.ts';
import { frameElement } from '../../browser/frames/discovery.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { Keyboard } from '../../browser/input/keyboard.ts';
import { GONE } from '../../cdp/errors.ts';
import type { FocusStop, KeyboardFindings, WalkEnding } from '../../protocol/features/a11y-api.ts';

const MAX_STOPS = 400;
/** Of a date field, a player, or a frame that we cannot look into. */
const MAX_PARTS = 30;
/** The focus takes a moment to reach a frame in another process. */
const HANDOVER_MS = 60;
/** Kept back from the deadline, to put the page back and report. */
const MARGIN_MS = 5000;

export interface Stop extends FocusStop {
  document: PageDocument;
}

export interface Walked {
  stops: number;
  /** Each is the stops that Tab goes round and cannot leave. */
  traps: Stop[][];
  ending: WalkEnding;
  findings: Map<PageDocument, KeyboardFindings>;
}

const isSame = (a: Stop | undefined, b: Stop | undefined): boolean => a?.document === b?.document && a?.id === b?.id;

/** `documents` are all that may get the focus. The first holds the others, and the element `scope`. */
export async function walkByTab(page: TabScope, documents: PageDocument[], scope?: number): Promise<Walked> {
  const { task } = page;
  const findings: Walked['findings'] = new Map();
  try {
    for (const document of documents)
      await document.call('beginFocusWalk', [document === documents[0] ? scope : undefined], task);
    const walked = await new Walk(page, documents).run();
    for (const document of documents.toReversed()) {
      const own = await document.call('endFocusWalk', [walked.ending], task).catch(ignoring(...GONE));
      if (own) findings.set(document, own);
    }
    return { ...walked, findings };
  } finally {
    for (const document of documents) if (!findings.has(document)) document.post('endFocusWalk', ['cut']);
  }
}

class Walk {
  readonly #top: PageDocument;
  /** Since the focus was last put somewhere. */
  #path: Stop[] = [];
  #earlier: Stop[] = [];
  readonly #traps: Stop[][] = [];

  constructor(
    private readonly page: TabScope,
    private readonly documents: PageDocument[],
  ) {
    this.#top = documents[0] as PageDocument;
  }

  async run(): Promise<Omit<Walked, 'findings'>> {
    const { task } = this.page;
    const end = (ending: WalkEnding) => ({
      stops: this.#earlier.length + this.#path.length,
      traps: this.#traps,
      ending,
    });
    if (!(await this.#top.call('focusUnvisited', [], task))) return end('complete');
    let stop = await this.#focus(this.#top, 0);
    for (let hasLeft = false; ; stop = await this.#next(stop)) {
      if (this.#path.length >= MAX_STOPS || task.remaining < MARGIN_MS) return end('cut');
      if (!stop?.isInScope) {
        // An element that goes as it gets the focus leaves it nowhere too, and Tab goes on from its place.
        const hasMore = await this.#hasUnvisited();
        if (stop || hasLeft || !hasMore) return end(stop && hasMore ? 'cut' : 'complete');
        hasLeft = true;
        continue;
      }
      const at = this.#path.findIndex((each) => isSame(each, stop));
      if (at < 0) {
        if (this.#earlier.some((each) => isSame(each, stop))) return end('cut');
        this.#path.push(stop);
        hasLeft = false;
        continue;
      }
      if (hasLeft) return end('complete');
      const round = this.#path.slice(at);
      const inDialog = round.filter(({ dialog }) => dialog !== undefined);
      if (inDialog.length > round.length / 2 && (round.length > 1 || !(await this.#hasUnvisited())))
        return end('dialog');
      // A browser with no address bar to go to may lead from the last stop straight to the first.
      if (at === 0 && this.#earlier.length === 0 && !(await this.#hasUnvisited())) return end('complete');
      this.#traps.push(round);
      this.#earlier.push(...this.#path.splice(0));
      if (!(await this.#top.call('focusUnvisited', [], task))) return end('complete');
      stop = await this.#focus(this.#top, 0);
      if (this.#earlier.some((each) => isSame(each, stop))) return end('cut');
      if (stop) this.#path.push(stop);
    }
  }

  #hasUnvisited(): Promise<boolean> {
    return this.#top.call('hasUnvisited', [], this.page.task);
  }

  /** Presses Tab until the focus has left `from`, or will not. */
  async #next(from: Stop | undefined): Promise<Stop | undefined> {
    const { tab, task } = this.page;
    const hasFrames = this.documents.length > 1;
    let stop: Stop | undefined;
    for (let presses = from?.hasParts || from?.isFrame ? MAX_PARTS : 1; presses > 0; presses--) {
      await tab.use(Keyboard).press('Tab', task);
      stop = await this.#focus(this.#top, 0);
      const mayBeOnItsWay = hasFrames
        ? !stop || stop.isFrame || isSame(stop, from)
        : isSame(stop, from) && presses === 1;
      if (mayBeOnItsWay) stop = await this.#focus(this.#top, HANDOVER_MS);
      if (!isSame(stop, from)) break;
    }
    return stop;
  }

  async #focus(document: PageDocument, afterMs: number): Promise<Stop | undefined> {
    const { task } = this.page;
    const own = await document.call('focusStop', [afterMs], task);
    if (!own?.isFrame || !own.isInScope) return own && { ...own, document };
    for (const inner of this.documents) {
      if (inner.frame.parent !== document.frame) continue;
      if ((await frameElement(document, inner.frame, task).catch(ignore)) !== own.id) continue;
      const stop = await this.#focus(inner, 0).catch(ignoring(...GONE));
      if (stop) return { ...stop, dialog: stop.dialog ?? (own.dialog && stop.id) };
    }
    return { ...own, document };
  }
}
