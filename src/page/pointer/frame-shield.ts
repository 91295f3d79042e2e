/** A frame that comes under the pointer with the move would get the press, in a document where nothing guards it. */
import type { Point } from '../../protocol/page-api.ts';
import { receives } from './hit-test.ts';
import { elementAt, isFrame } from '../dom/tree.ts';

const MAX_FRAMES = 4;

/** Has the press pass through such frames into this document, where the guard stops it. */
export class Shield {
  /** The frame that came in the way. */
  intruder?: Element;

  readonly #observer = new MutationObserver(() => this.check());
  readonly #effects: Animation[] = [];

  constructor(
    private readonly element: Element,
    private readonly at: Point,
  ) {
    for (const root of new Set([document, element.getRootNode()]))
      this.#observer.observe(root, { subtree: true, childList: true, attributes: true });
  }

  check(): void {
    for (let frames = 0; frames < MAX_FRAMES; frames++) {
      const hit = elementAt(this.at.x, this.at.y);
      if (!hit || !isFrame(hit) || (!this.intruder && receives(this.element, hit))) return;
      this.intruder ??= hit;
      // An animation sets a style without writing to the DOM.
      this.#effects.push(hit.animate({ pointerEvents: ['none', 'none'] }, { fill: 'forwards' }));
    }
  }

  /** Once the press has come, what appears is its effect. */
  stopWatching(): void {
    this.#observer.disconnect();
  }

  lower(): void {
    this.stopWatching();
    for (const effect of this.#effects) effect.cancel();
  }
}
