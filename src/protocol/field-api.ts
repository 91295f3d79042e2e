/** The page's part in filling fields and choosing from lists. */
import type { ElementInfo, Found, Locator, Point } from './page-api.ts';

/** Keys of one batch that reach the page later than this after the first are held back. */
export const BATCH_WINDOW_MS = 60;
/** A longer timer is not waited for between a text and the Enter that follows it. */
export const MAX_DEBOUNCE_MS = 1000;
/** These draw only the lines in sight. */
export const CODE_EDITORS = '.cm-editor,.CodeMirror,.ace_editor,.monaco-editor';
export const TERMINALS = '.xterm';

/** White space, which an editor rearranges as it likes, and the characters that it pads empty blocks with. */
export const BLANKS = /[\s\u200b]/g;

/** An editor's text before and after the part that is being filled, without blanks. */
export type Around = [before: string, after: string];
export type FieldKind = 'text' | 'editor' | 'code' | 'terminal' | 'stepper' | 'picker' | 'list' | 'toggle';

export interface Field extends Found {
  kind: FieldKind;
  secret: boolean;
  empty: boolean;
  /** It shows blanks, or its value changed as it took the focus: it has a mask, which may go by keys alone. */
  masked?: boolean;
  /** It offers suggestions, which may wait for a key. */
  suggests?: boolean;
  /** It writes out the first of them after the text. */
  completes?: boolean;
  /** Present when the target is only a part of an editor. */
  around?: Around;
  /** What a picker, which is set at once, made of the text. */
  value?: string;
  /** It is a slider that has been set one step short of that, for a key to take the last. */
  isShort?: boolean;
}

export interface FieldValue {
  /** Absent when the field has left the page, and none was drawn in its place. */
  value?: string;
  /** Where a slider or spinbutton stands. */
  number?: number;
  focused?: boolean;
}

export interface FillEnd extends FieldValue {
  /** What took the focus first. It was kept from getting the text. */
  focusStolenBy?: string;
  /** The text has started a timer, such as a debounce. */
  busy: boolean;
}

export interface TextPlan {
  /** The page may pass the text on from box to box. */
  spreads?: boolean;
  /** It is digits and punctuation. */
  code?: boolean;
  /** Its keys come together, without a wait for each. */
  batched?: boolean;
}

export interface Typing extends Found {
  /** Absent for what is no field, and may take keys all the same. */
  kind?: 'text' | 'editor';
  secret: boolean;
  before: string;
  batched: boolean;
  partlyDrawn: boolean;
  proxy: boolean;
  /** It has a value that keys only steer, as a date or a list does. */
  steered: boolean;
  /** It is a frame, or in a closed root, so the page's own world does not see what listens there. */
  opaque: boolean;
}

export interface Typed {
  /** Of the field, and of those that a code went on in. None when they have left the page. */
  values: string[];
  /** What was held at each Enter or Tab, and at the end. `null` where the focus was not in a plain field. */
  lines: (string | null)[];
  /** How many characters the page has been given. */
  taken: number;
  /** The rest came too soon, and is to be sent again. */
  held?: boolean;
  /** The rest was kept from this, which took the focus. */
  focusStolenBy?: string;
  /** The focus has gone to another frame. */
  inFrame: boolean;
  /** An editor has drawn new elements, as when it makes a bullet of a dash. */
  formatted: boolean;
}

export interface ListState extends Found {
  open: boolean;
  hasOptions: boolean;
  editable: boolean;
  /** Escape would close a dialog around it as well, and does not reach it when nothing has the focus. */
  hearsEscapeAlone: boolean;
  /** It is a virtual list, of which the search has yet to see every page. */
  paging: boolean;
  /** What its field holds, if it is editable. */
  text: string;
  /** The choices that it shows as tags, each with what removes it. */
  tags: { label: string; remover: Found }[];
}

export interface Option extends Found {
  label: string;
  selected: boolean;
  /** The labels of all that are selected, where the list takes several. */
  multiple?: string[];
}

export interface ControlState {
  checked?: boolean | 'mixed';
  /** What a native list shows, unless that is only a prompt. */
  value?: string;
}

export interface EditorApi {
  /** Returns false if nothing took the paste, so that the text has yet to be inserted. */
  paste(id: number, text: string): boolean;
  /** What a copy of the selection would give. Absent when there is no telling. */
  copy(id: number): string | undefined;
}

export interface EditApi extends EditorApi {
  focus(locator: Locator, caret: 'keep' | 'all'): Found & { editable: boolean };
  /** Takes the focus back from whatever has stolen it. */
  refocus(id: number): void;
  /** Checks that the field can take `text`. Text fields are left focused with their content selected. */
  beginFill(locator: Locator, text: string): Field;
  /** Sets a picker that does not have the value yet. */
  setPicker(id: number, value: string): void;
  /** Follows the text of a fill. */
  endFill(id: number, around?: Around): FillEnd;
  /** Leaves the field focused, with the caret after what it holds. */
  beginTyping(locator: Locator, plan: TextPlan): Typing;
  /** Follows some or all of the keys. */
  typed(): Typed | undefined;
  /** The text that is coming is for another document. */
  refuseText(): void;
  /** Whether the page has drawn all of these since the text began. */
  showsAnew(pieces: string[]): boolean;
  /** With `around`, only what lies between, without blanks. */
  fieldValue(id: number, around?: Around): FieldValue;
  /** The middle of the field, if the pointer rests on a popup apart from it. */
  pointerRefuge(id: number): Point | undefined;
  dispatch(locator: Locator, type: string): Found & { cancelled: boolean };
  /** Returns the number of rules. */
  addStyle(css: string): number;
}

export interface ChooseApi {
  /** Whether the list has stayed open after the click on this option, with nothing more to ask. */
  lingers(listId: number, optionId: number): boolean;
  /** The custom element that the target is, if only the browser can tell its role and state. */
  undeclared(locator: Locator): number | undefined;
  toggleState(locator: Locator): Found & { checked: boolean | 'mixed'; radio: boolean };
  /** The state after a click. Absent when the control has left the page, and none was drawn in its place. */
  checkedNow(id: number): boolean | 'mixed' | undefined;
  /** Of the only control with this role, name and row. */
  stateOfLike(element: ElementInfo): ControlState | undefined;
  /** A native list is set at once, and its labels are returned. */
  beginSelect(locator: Locator, wanted: string[]): Found & { labels?: string[] };
  /** Of a list that may since have been named after its choice. */
  listState(id: number): ListState;
  findOption(list: number, wanted: string, afresh?: boolean): Option;
  /** Absent when the list has left the page. */
  showsChoice(list: number, option: number, label: string): boolean | undefined;
  uploadState(locator: Locator): Found & { input?: { id: number; multiple: boolean } };
}
