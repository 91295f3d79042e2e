/** All that a document knows of the action under way. `settle.ts` begins and ends it. */
import type { ListChoice } from '../forms/choose.ts';
import type { DragObserver } from '../pointer/drag.ts';
import type { PointerExpectation } from '../pointer/guard.ts';
import type { TextExpectation } from '../forms/text-guard.ts';
import type { ChangeLog } from './diff.ts';
import type { Timeline } from './late-work.ts';
import type { MinorEffects } from './minor-effects.ts';
import type { PendingWork } from './work.ts';

export interface Action {
  /** What it has changed, and what had changed since the last reply when it began. */
  readonly log: ChangeLog;
  readonly earlier: ChangeLog;
  readonly minorEffects: MinorEffects;
  readonly work: PendingWork;
  readonly timeline: Timeline;
  /** Aborted as it ends, which removes its listeners. */
  readonly ended: AbortController;

  /** The elements that it acts on, each with the value that it had. */
  readonly targets: Map<Element, string | undefined>;
  /** The last of them, as it was before the page answered. */
  opener?: { element: Element; name: string; record: string };
  /** It enters text or gives files. */
  edited: boolean;
  /** It is for the sake of what shows under the pointer. */
  hovering: boolean;

  readonly mutated: Set<Node>;
  readonly inserted: Set<Node>;
  /** The browser's own messages for the fields that kept a form from being sent. */
  readonly invalid: Map<Element, string>;
  /** What the page made of the fields that it left. */
  altered?: string[];
  /** What was being animated already, perhaps by a script that begins again at each end. */
  readonly animationsBefore: Map<Animation, Element | null>;
  /** Ends the present wait for work. */
  wake?: () => void;

  pointer?: PointerExpectation;
  /** What is to get the pointer's input, while it is transparent. */
  faded?: Element;
  text?: TextExpectation;
  list?: ListChoice;
  drag?: DragObserver;
}

let current: Action | undefined;

export function currentAction(): Action | undefined {
  return current;
}

export function setCurrentAction(action: Action | undefined): void {
  current = action;
}
