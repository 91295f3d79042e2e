/** What the live view and `ask` need of a page: where input lands, and what a person does there. */
import type { Description } from '../flow-api.ts';
import type { Point, Rect } from '../page-api.ts';

/** `marks` tells where input lands and `steps` what it did. `offers` also holds back the popups that no screencast shows. */
export type InputMode = 'off' | 'marks' | 'steps' | 'offers';

/** One thing that a person did, as the command that would do it again. */
export interface PageStep {
  command: 'click' | 'drag' | 'fill' | 'type' | 'press' | 'select' | 'check' | 'uncheck';
  /** The local id of its element, by which the keys of one text become one step. */
  id: number;
  targets: Description[];
  values: string[];
  button?: 'right' | 'middle';
  /** 2 for the second click of a double click. */
  clicks?: number;

  /** The name of the field, if its value is a secret. */
  secretLabel?: string;
  rect: Rect;
}

export interface ListOption {
  label: string;
  value: string;
  disabled: boolean;
}

/** A native popup that was about to open. */
export type Popup = { label: string; value: string } & (
  | { kind: 'list'; options: ListOption[] }
  | { kind: 'picker'; type: string }
);

export type InputNews =
  | { kind: 'mark'; id: number; rect: Rect }
  | { kind: 'step'; step: PageStep }
  | { kind: 'popup'; id: number; popup: Popup };

export interface PersonApi {
  observeInput(mode: InputMode): void;
  /** `inner` is the same point in the document of a frame that is there. */
  elementAtPoint(point: Point): { id: number; label: string; rect: Rect; inner?: Point } | undefined;
  /** Nothing once the element is no longer drawn. */
  boxOf(id: number): Rect | undefined;
  /** Whether a password that the person typed can be read in its field, as after "show password". */
  showsTypedPassword(): boolean;
  answerPopup(id: number, value: string): void;
}
