/** One thing that happened in the browser, as a line to read and as fields for programs. */
export interface Effect {
  kind: EffectKind;
  text: string;
  [field: string]: unknown;
  [BEGAN]?: number;
}

/** When the page did it, by the browser's clock. No reply shows it. */
export const BEGAN = Symbol('began');

/** In the order in which a reply lists them. */
export const EFFECT_KINDS = [
  'note',
  'navigation',
  'request',
  'error',
  'change',
  'dialog',
  'tab',
  'download',
  'pending',
] as const;
type EffectKind = (typeof EFFECT_KINDS)[number];
