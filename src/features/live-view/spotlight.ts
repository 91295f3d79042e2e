import { ignore } from '../../base/errors.ts';
import { Task } from '../../base/task.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { rectInTab } from '../../browser/frames/element.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Rect } from '../../protocol/page-api.ts';

const MEASURE_TIMEOUT_MS = 2000;

export interface Spot {
  document: PageDocument;
  id: number;
}

/** A rectangle of a document in its tab's viewport, unless the page has moved on. */
export async function placeInTab(document: PageDocument, rect: Rect): Promise<Rect | undefined> {
  using task = new Task(MEASURE_TIMEOUT_MS);
  return await rectInTab(document, rect, task).catch(ignore);
}

/** The element that is marked in the live picture. The mark follows it as the page moves, and goes with it. */
export class Spotlight {
  #spot?: Spot;
  #rect?: Rect;
  #timer?: Timer;
  #isMeasuring = false;
  #hasMoved = false;

  constructor(private readonly onChange: () => void) {}

  rectIn(tab: Tab | undefined): Rect | undefined {
    const document = this.#spot?.document;
    return document?.frame.tab === tab && !document?.gone ? this.#rect : undefined;
  }

  /** With no time, until the next call. */
  set(spot: Spot | undefined, ms?: number): void {
    clearTimeout(this.#timer);
    [this.#spot, this.#rect] = [spot, undefined];
    if (ms !== undefined) this.#timer = setTimeout(() => this.set(undefined), ms);
    this.onChange();
    void this.follow();
  }

  /** Call it when the page has drawn. */
  async follow(): Promise<void> {
    this.#hasMoved = true;
    if (this.#isMeasuring) return;
    this.#isMeasuring = true;
    for (let spot; this.#hasMoved && (spot = this.#spot);) {
      this.#hasMoved = false;
      using task = new Task(MEASURE_TIMEOUT_MS);
      const inFrame = await spot.document.call('boxOf', [spot.id], task).catch(ignore);
      const rect = inFrame && (await placeInTab(spot.document, inFrame));
      if (spot === this.#spot) this.#rect = rect;
      this.onChange();
    }
    this.#isMeasuring = false;
  }
}
