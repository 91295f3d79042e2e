import { GONE } from '../../cdp/errors.ts';
import type { Params } from '../../cdp/session.ts';
import { ignoring } from '../../base/errors.ts';
import { BATCH_WINDOW_MS } from '../../protocol/field-api.ts';
import type { Task } from '../../base/task.ts';
import { beginInput, sendInput } from './input.ts';
import {
  chordFor,
  editingCommands,
  isModifier,
  keyNamed,
  lastKeyOf,
  MODIFIER_BITS,
  parseChord,
  type Chord,
  type Key,
  type Modifier,
} from './keys.ts';
import type { Tab } from '../tabs/tab.ts';

type KeyEvent = Params<'Input.dispatchKeyEvent'>;

const SEGMENTER = new Intl.Segmenter();

const modifierKey = (name: Modifier): Key => keyNamed(name) as Key;

export class Keyboard {
  /** The keys that `down` has left down, by name. */
  readonly held = new Map<string, Key>();

  constructor(private readonly tab: Tab) {}

  /** A mask of the `MODIFIER_BITS` that are held. */
  get modifiers(): number {
    return [...this.held.keys()].filter(isModifier).reduce((mask, name) => mask | MODIFIER_BITS[name], 0);
  }

  /** The browser's platform, which need not be ours. */
  get mac(): boolean {
    return this.tab.browser.version.userAgent.includes('Macintosh');
  }

  /** Every key goes down and comes up in one batch, so no failure can leave one held. */
  async press(keys: Chord | string, task: Task): Promise<void> {
    const chord = typeof keys === 'string' ? parseChord(keys, this.mac) : keys;
    await sendInput(this.tab, 'Input.dispatchKeyEvent', this.#eventsOf(chord), task);
  }

  /** A key that is down already repeats. */
  async down({ modifiers, key }: Chord, task: Task): Promise<void> {
    this.tab.requireResponsive();
    const events = [...modifiers.map(modifierKey), key].map((each) => {
      const autoRepeat = this.held.has(each.key);
      this.held.set(each.key, each);
      return { ...this.#downEvent(each, this.modifiers), autoRepeat };
    });
    await sendInput(this.tab, 'Input.dispatchKeyEvent', events, task);
  }

  async up({ modifiers, key }: Chord, task: Task): Promise<void> {
    this.tab.requireResponsive();
    await sendInput(this.tab, 'Input.dispatchKeyEvent', this.#release([key, ...modifiers.map(modifierKey)]), task);
  }

  /** Some pages go by the keys that they saw go down, and not by what a click says of them. */
  async holding(modifiers: Modifier[], input: () => Promise<void>, task: Task): Promise<void> {
    const keys = modifiers.filter((each) => !this.held.has(each)).map(modifierKey);
    try {
      for (const key of keys) await this.down({ modifiers: [], key }, task);
      await input();
    } finally {
      // Not awaited, since the input may have blocked the page or left it.
      for (const event of this.#release(keys)) this.tab.cdp.post('Input.dispatchKeyEvent', event);
    }
  }

  #release(keys: Key[]): KeyEvent[] {
    return keys.map((key) => {
      this.held.delete(key.key);
      return { type: 'keyUp', modifiers: this.modifiers, ...fieldsOf(key) };
    });
  }

  #downEvent(key: Key, modifiers: number): KeyEvent {
    const text = modifiers & ~MODIFIER_BITS.Shift ? '' : key.text;
    const down = Object.keys(MODIFIER_BITS)
      .filter(isModifier)
      .filter((name) => modifiers & MODIFIER_BITS[name]);
    const commands = editingCommands({ modifiers: down, key }, this.mac);
    return { type: text ? 'keyDown' : 'rawKeyDown', text, unmodifiedText: text, commands, modifiers, ...fieldsOf(key) };
  }

  #eventsOf(chord: Chord): KeyEvent[] {
    const downs: KeyEvent[] = [];
    const ups: KeyEvent[] = [];
    let { modifiers } = this;
    for (const modifier of chord.modifiers.filter((each) => !this.held.has(each))) {
      const key = modifierKey(modifier);
      ups.unshift({ type: 'keyUp', modifiers, ...fieldsOf(key) });
      modifiers |= MODIFIER_BITS[modifier];
      downs.push(this.#downEvent(key, modifiers));
    }
    return [
      ...downs,
      this.#downEvent(chord.key, modifiers),
      { type: 'keyUp', modifiers, ...fieldsOf(chord.key) },
      ...ups,
    ];
  }

  /** Key by key. What no one key makes, such as an emoji or a letter with its marks, is inserted. */
  async type(text: string, task: Task): Promise<void> {
    for (const segment of charactersOf(text)) {
      this.tab.requireResponsive();
      const chord = chordFor(segment);
      await (chord ? this.press(chord, task) : this.insertByKey(segment, task));
    }
  }

  /** Without a wait for each, so every character must have a key. Returns how many came before any dialog. */
  async typeTogether(characters: string[], task: Task): Promise<number> {
    const { tab } = this;
    beginInput(tab, task);
    const answered = characters.map(() => false);
    const sending = characters.map(async (character, index) => {
      const events = this.#eventsOf(chordFor(character) as Chord);
      await Promise.all(events.map((event) => tab.cdp.send('Input.dispatchKeyEvent', event, task)));
      answered[index] = true;
    });
    const { promise: blocked, resolve } = Promise.withResolvers<undefined>();
    using _ = tab.browser.activity.changed.on(() => tab.isResponsive || resolve(undefined));
    if (await Promise.race([Promise.all(sending).catch(ignoring(...GONE)), blocked])) return characters.length;
    // The keys behind a dialog reach the page when it closes, and must be too late by then.
    if (!tab.closed) await task.sleep(BATCH_WINDOW_MS);
    return answered.indexOf(false) + 1 || characters.length;
  }

  /** As one insertion, between the events of the key for its last character. */
  async insertByKey(text: string, task: Task): Promise<void> {
    const last = lastKeyOf(text);
    if (!last) return this.insert(text, task);
    const key = fieldsOf(last);
    await Promise.all([
      sendInput(this.tab, 'Input.dispatchKeyEvent', [{ type: 'rawKeyDown', ...key }], task),
      this.insert(text, task),
    ]);
    if (this.tab.isResponsive) await sendInput(this.tab, 'Input.dispatchKeyEvent', [{ type: 'keyUp', ...key }], task);
  }

  async insert(text: string, task: Task): Promise<void> {
    await sendInput(this.tab, 'Input.insertText', [{ text }], task);
  }
}

export function charactersOf(text: string): string[] {
  return Array.from(SEGMENTER.segment(text.replace(/\r\n?/g, '\n')), ({ segment }) => segment);
}

function fieldsOf({ key, code, keyCode, location }: Key): Omit<KeyEvent, 'type'> {
  return { key, code, windowsVirtualKeyCode: keyCode, location, isKeypad: location === 3 };
}
