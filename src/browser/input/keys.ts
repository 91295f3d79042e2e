/** From what people call keys to what the protocol needs. */
import { _keyDefinitions, type KeyDefinition } from 'puppeteer-core/internal/common/USKeyboardLayout.js';
import { usageError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';

export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
export type Modifier = keyof typeof MODIFIER_BITS;

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  location: number;
  /** What it types. */
  text: string;
}

export interface Chord {
  modifiers: Modifier[];
  key: Key;
}

const MAX_EMOJI_LENGTH = 16;
const DEFINITIONS = new Map<string, KeyDefinition>(Object.entries(_keyDefinitions));
const NAMES = new Map([
  ...[...DEFINITIONS.keys()].filter((name) => name.length > 1).map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    ctrl: 'Control',
    cmd: 'Meta',
    command: 'Meta',
    win: 'Meta',
    super: 'Meta',
    option: 'Alt',
    return: 'Enter',
    esc: 'Escape',
    del: 'Delete',
    spacebar: 'Space',
    up: 'ArrowUp',
    down: 'ArrowDown',
    left: 'ArrowLeft',
    right: 'ArrowRight',
    pgup: 'PageUp',
    pgdn: 'PageDown',
    plus: '+',
  }),
]);
/** The table gives these characters the keypad's keys; people type them on the main block. */
const MAIN_BLOCK: Record<string, string> = { '+': 'Equal', '*': 'Digit8', '-': 'Minus', '/': 'Slash' };
const SHIFTED = new Set(
  [...DEFINITIONS.values()].flatMap(({ shiftKey, location }) => (shiftKey && !location ? [shiftKey] : [])),
);

export function keyNamed(name: string, shift = false): Key | undefined {
  const definition = DEFINITIONS.get(MAIN_BLOCK[name] ?? name);
  if (!definition?.key) return undefined;
  const own = name in MAIN_BLOCK ? name : definition.key;
  const key = (shift && !definition.location && DEFINITIONS.get(definition.code ?? '')?.shiftKey) || own;
  const { code = '', keyCode = 0, location = 0 } = definition;
  return { key, code, keyCode, location, text: definition.text ?? (key.length === 1 ? key : '') };
}

/** A key of another layout than the US one. */
const foreignKey = (character: string): Key => ({ key: character, code: '', keyCode: 0, location: 0, text: character });

/** The key of the letter, digit or emoji that the text ends with. */
export function lastKeyOf(text: string): Key | undefined {
  const last = /(\p{RGI_Emoji}|[\p{L}\p{M}\p{N}]|[\p{S}--\p{ASCII}])$/v.exec(text.slice(-MAX_EMOJI_LENGTH))?.[0];
  // A key is one code point, so an emoji of several goes by its first.
  const [first] = last ?? '';
  return first ? (keyNamed(first) ?? foreignKey(first)) : undefined;
}

/** The keys that type one character, if a keyboard could have them. */
export function chordFor(character: string): Chord | undefined {
  const key =
    character === '\t' ? keyNamed('Tab') : character >= ' ' || character === '\n' ? keyNamed(character) : undefined;
  if (key) return { key, modifiers: SHIFTED.has(character) ? ['Shift'] : [] };
  return character.length === 1 && /\P{C}/u.test(character) ? { key: foreignKey(character), modifiers: [] } : undefined;
}

export const isModifier = (name: string): name is Modifier => Object.hasOwn(MODIFIER_BITS, name);

/** `Shift,Control` */
export function parseModifiers(typed: string, mac: boolean): Modifier[] {
  const modifiers = typed.split(/[,+]/).map((part) => {
    const name = fullName(part.trim(), mac);
    if (isModifier(name)) return name;
    throw usageError(`"${part}" in "${typed}" is not a modifier`, 'use Control, Shift, Alt or Meta');
  });
  return [...new Set(modifiers)];
}

function fullName(part: string, mac: boolean): string {
  if (/^(mod|controlormeta|cmdorctrl)$/i.test(part)) return mac ? 'Meta' : 'Control';
  return NAMES.get(part.toLowerCase()) ?? part;
}

/** `Enter`, `Shift+Tab`, `ctrl+a`. `mod` is the browser's own shortcut key. */
export function parseChord(typed: string, mac: boolean): Chord {
  const parts = typed.length === 1 ? [typed] : typed.split(/\+(?!$)/);
  const names = parts.map((part) => fullName(part, mac));
  const last = names.pop() as string;
  const modifiers = names.map((name) => {
    if (isModifier(name)) return name;
    throw usageError(`"${name}" in "${typed}" is not a modifier`, 'use Control, Shift, Alt or Meta, as in Control+a');
  });
  // `Control+A` means the same as `Control+a`.
  const key = keyNamed(
    modifiers.length > 0 && last.length === 1 ? last.toLowerCase() : last,
    modifiers.includes('Shift'),
  );
  if (key) return { modifiers: modifiers.length === 0 && SHIFTED.has(last) ? ['Shift'] : [...new Set(modifiers)], key };
  if (/^\P{C}$/u.test(last)) return { modifiers, key: foreignKey(last) };
  const [near] = suggest(last, NAMES.values());
  throw usageError(
    `"${last}" is not a key`,
    near ? `did you mean ${near}?` : 'to enter text, use: pagehand type <text>',
  );
}

const MAC_COMMANDS: Record<string, string> = {
  'Meta+KeyA': 'selectAll',
  'Meta+KeyC': 'copy',
  'Meta+KeyX': 'cut',
  'Meta+KeyV': 'paste',
  'Meta+KeyZ': 'undo',
  'Meta+Shift+KeyZ': 'redo',
  'Meta+Backspace': 'deleteToBeginningOfLine',
  'Meta+ArrowLeft': 'moveToBeginningOfLine',
  'Meta+ArrowRight': 'moveToEndOfLine',
  'Meta+ArrowUp': 'moveToBeginningOfDocument',
  'Meta+ArrowDown': 'moveToEndOfDocument',
  'Meta+Shift+ArrowLeft': 'moveToBeginningOfLineAndModifySelection',
  'Meta+Shift+ArrowRight': 'moveToEndOfLineAndModifySelection',
  'Alt+Backspace': 'deleteWordBackward',
  'Alt+ArrowLeft': 'moveWordLeft',
  'Alt+ArrowRight': 'moveWordRight',
};

/** macOS leaves editing shortcuts to its menus, so they must be named. Each also works with the other platform's key. */
export function editingCommands({ modifiers, key }: Chord, mac: boolean): string[] {
  const asOnMac = modifiers.map((modifier) =>
    mac && modifier === 'Control' && key.code.startsWith('Key') ? 'Meta' : modifier,
  );
  const command = MAC_COMMANDS[[...asOnMac.toSorted(), key.code].join('+')];
  return command && (mac || asOnMac.includes('Meta')) ? [command] : [];
}
