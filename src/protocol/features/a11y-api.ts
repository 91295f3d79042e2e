/** The part of the page's contract that serves `a11y`. */
import type { ElementInfo } from '../page-api.ts';

export interface Culprit {
  id: number;
  element: ElementInfo & { guessed?: true };
}

export interface RuleViolation {
  rule: string;
  impact: string;
  help: string;
  /** How many elements break it, of which `elements` may be only the first. */
  total: number;
  elements: (Culprit & { detail?: string })[];
}

export interface AxeOutcome {
  violations: RuleViolation[];
  /** By rule, how many elements axe could not decide on. */
  undecided: Record<string, number>;
}

/** Where the focus is in a document. */
export interface FocusStop {
  id: number;
  isFrame: boolean;
  isInScope: boolean;
  /** Tab moves within it before it moves on, as in a date field. */
  hasParts: boolean;
  /** The dialog that it is in. */
  dialog?: number;
}

export interface KeyboardFindings {
  unseenFocus: Culprit[];
  unreached: Culprit[];
  roleless: Culprit[];
  /** How many editors and open lists were left by Tab without the page hearing of the key. */
  spared: number;
}

/** What a walk that was `cut` missed may be reachable, and so may what is outside a `dialog` that kept the focus. */
export type WalkEnding = 'complete' | 'cut' | 'dialog';

export interface A11yApi {
  /** Needs axe-core in the world. `scope` is an element's id. */
  runAxe(scope: number | undefined, tags: string[], most: number): AxeOutcome;
  /** The ids of the frame elements in an element, or of that one. */
  framesWithin(scope: number): number[];
  beginFocusWalk(scope: number | undefined): void;
  /** Puts the focus on the first element that Tab should reach and has not. Says whether there was one. */
  focusUnvisited(): boolean;
  /** Notes the element that has the focus, and how it looks, once the page has had this long to move it. */
  focusStop(afterMs: number): FocusStop | undefined;
  hasUnvisited(): boolean;
  /** Puts the focus and the scroll positions back. */
  endFocusWalk(ending: WalkEnding): KeyboardFindings;
}
