import { GONE } from '../../cdp/errors.ts';
import type { Params } from '../../cdp/session.ts';
import { ignoring } from '../../base/errors.ts';
import { BATCH_WINDOW_MS } from '../../protocol/field-api.ts';
import type { Task } from '../../base/task.ts';
import { beginInput, sendInput } from './input.ts';
import { chordFor, editingCommands, keyNamed, MODIFIER_BITS, parseChord, type Chord, type Key } from './keys.ts';
import type { Tab } from '../tabs/tab.ts';

type KeyEvent = Params<'Input.dispatchKeyEvent'>;

const SEGMENTER = new Intl.Segmenter();

export class Keyboard {
  constructor(private readonly tab: Tab) {}

  /** The browser's platform, which need not be ours. */
  get mac(): boolean {
    return this.tab.browser.version.userAgent.includes('Macintosh');
  }

  /** Every key goes down and comes up in one batch, so no failure can leave one held. */
  async press(keys: Chord | string, task: Task): Promise<void> {
    const chord = typeof keys === 'string' ? parseChord(keys, this.mac) : keys;
    await sendInput(this.tab, 'Input.dispatchKeyEvent', this.#eventsOf(chord), task);
  }

  #eventsOf(chord: Chord): KeyEvent[] {
    const downs: KeyEvent[] = [];
    const ups: KeyEvent[] = [];
    let modifiers = 0;
    for (const modifier of chord.modifiers) {
      const key = fieldsOf(keyNamed(modifier) as Key);
      ups.unshift({ type: 'keyUp', modifiers, ...key });
      modifiers |= MODIFIER_BITS[modifier];
      downs.push({ type: 'rawKeyDown', modifiers, ...key });
    }
    const text = modifiers & ~MODIFIER_BITS.Shift ? '' : chord.key.text;
    const key = { modifiers, ...fieldsOf(chord.key) };
    downs.push({
      type: text ? 'keyDown' : 'rawKeyDown',
      text,
      unmodifiedText: text,
      commands: editingCommands(chord, this.mac),
      ...key,
    });
    return [...downs, { type: 'keyUp', ...key }, ...ups];
  }

  /** Key by key. What has no key, such as CJK and emoji, is inserted. */
  async type(text: string, task: Task): Promise<void> {
    for (const segment of charactersOf(text)) {
      this.tab.requireResponsive();
      const chord = chordFor(segment);
      await (chord ? this.press(chord, task) : this.insert(segment, task));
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
    const last = /[\p{L}\p{N}]$/u.exec(text)?.[0];
    if (!last) return this.insert(text, task);
    const key = fieldsOf(parseChord(last, this.mac).key);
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
