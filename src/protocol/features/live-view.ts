/** What the daemon and the live view's page say to each other. */
import type { Point, Rect } from '../page-api.ts';
import type { Popup } from './person-api.ts';

export const MAX_TIMELINE_ENTRIES = 200;
export const MAX_UPLOAD_BYTES = 100e6;

export interface Size {
  width: number;
  height: number;
}

export interface TimelineEntry {
  id: number;
  actor: 'agent' | 'person';
  title: string;
  /** Milliseconds since the epoch. */
  time: number;
  durationMs?: number;
  status: 'running' | 'done' | 'unverified' | 'failed';
  reply?: string;
  effects?: { kind: string; text: string; failed?: boolean }[];
  /** Where its target was, in a viewport of that size. */
  mark?: { rect: Rect; viewport: Size };
}

/** What the page has opened and its picture does not show. */
export type Offer = { id: number } & (
  | Popup
  | { kind: 'dialog'; type: string; message: string; defaultValue?: string }
  | { kind: 'files'; multiple: boolean; accept: string }
);

export interface Pointed {
  label: string;
  rect: Rect;
}

export interface ViewState {
  session: string;
  tabs: { id: string; title: string; url: string; handed: boolean }[];
  /** The tab in the picture, and its viewport in CSS pixels. */
  shown?: string;

  viewport?: Size;
  /** Where an action's target is now, or the picked element. */
  marked?: Rect;
  ask?: { id: number; message: string; pick: boolean; hovered?: Pointed; picked?: string };
  offer?: Offer;
}

export type EndReason = 'closed' | 'stopped';

/** A frame is a binary message, a JPEG. */
export type ViewMessage = { state: ViewState; entries: TimelineEntry[] } | { ended: EndReason };

/** A viewer is sent one update or frame for each time that it asks. A hidden one says `pause`. */
export type ViewerSignal = 'update' | 'frame' | 'pause';

export type ModifierName = 'Shift' | 'Alt' | 'Control' | 'mod';

export type PersonInput =
  | { type: 'move' | 'pick'; at: Point }
  | { type: 'down' | 'up'; at: Point; button: 'left' | 'middle' | 'right'; clicks: number; modifiers: ModifierName[] }
  | { type: 'wheel'; at: Point; by: Point }
  | { type: 'key'; key: string; modifiers: ModifierName[] }
  | { type: 'text' | 'paste'; text: string }
  | { type: 'answer'; offer: number; accept: boolean; value?: string }
  | { type: 'done' | 'decline'; comment: string };

/** Input names its question and its tab, so that what comes late cannot land in another. */
export interface InputBatch {
  ask: number;
  tab: string;
  inputs: PersonInput[];
}
