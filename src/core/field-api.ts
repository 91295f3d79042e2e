/** The page's part in filling fields and choosing from lists. */
import type { Found, Locator } from './page-api.ts';

export type FieldKind = 'text' | 'editor' | 'picker' | 'list' | 'toggle';

export interface Field extends Found {
  kind: FieldKind;
  secret: boolean;
  empty: boolean;
  /** It shows blanks, or its value changed as it took the focus: it has a mask, which may go by keys alone. */
  masked?: boolean;
  /** What a picker, which is set at once, made of the text. */
  value?: string;
}

export interface FieldValue {
  /** Absent when the field has left the page, and none was drawn in its place. */
  value?: string;
  /** It holds as much as its `maxlength` allows. */
  full?: boolean;
  secret: boolean;
}

export interface EditingApi {
  focus(locator: Locator, caret: 'keep' | 'end' | 'all'): Found & { editable: boolean; secret: boolean };
  /** Checks that the field can take `text`. Text fields are left focused with their content selected. */
  beginFill(locator: Locator, text: string): Field;
  /** Follows the text of a fill. `thief` is what took the focus first; it was kept from getting the text. */
  endFill(id: number): FieldValue & { thief?: string };
  fieldValue(id: number): FieldValue;
  dispatch(locator: Locator, type: string): Found & { cancelled: boolean };
  /** Returns the number of rules. */
  addStyle(css: string): number;
}

export interface ChoosingApi {
  toggleState(locator: Locator): Found & { checked: boolean | 'mixed'; radio: boolean };
  /** The state after a click. Absent when the control has left the page, and none was drawn in its place. */
  checkedNow(id: number): boolean | 'mixed' | undefined;
  listState(locator: Locator): Found & { native: boolean; open: boolean; editable: boolean };
  chooseNative(id: number, wanted: string[]): string[];
  findOption(list: number, wanted: string): Found & { selected: boolean };
  showsChoice(list: number, option: number, label: string): boolean;
  uploadState(locator: Locator): Found & { input?: { id: number; multiple: boolean } };
}
