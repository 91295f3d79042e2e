import { truncate } from '../../base/text.ts';
import { MAX_TIMELINE_ENTRIES, type TimelineEntry } from '../../protocol/features/live-view.ts';
import type { Spot } from './spotlight.ts';

const MAX_REPLY_LENGTH = 3000;
const MAX_EFFECTS = 30;

/** The latest commands and steps. Each change takes a new version, so a viewer needs to keep only the last it saw. */
export class Timeline {
  version = 0;
  readonly #entries = new Map<number, { entry: TimelineEntry; version: number; target?: Spot }>();

  constructor(private readonly onChange: () => void) {}

  add(fields: Omit<TimelineEntry, 'id' | 'time'>): number {
    const id = ++this.version;
    this.#entries.set(id, { entry: { id, time: Date.now(), ...fields }, version: id });
    if (this.#entries.size > MAX_TIMELINE_ENTRIES) this.#entries.delete(this.#entries.keys().next().value as number);
    this.onChange();
    return id;
  }

  /** The texts must have lost their secrets, which could not be recognised once they are cut. */
  update(id: number, fields: Partial<TimelineEntry>, target?: Spot): void {
    const kept = this.#entries.get(id);
    if (!kept) return;
    const entry = Object.assign(kept.entry, fields);
    entry.reply &&= truncate(entry.reply, MAX_REPLY_LENGTH);
    entry.effects &&= entry.effects
      .slice(0, MAX_EFFECTS)
      .map((effect) => ({ ...effect, text: truncate(effect.text, MAX_REPLY_LENGTH) }));
    kept.version = ++this.version;
    kept.target ??= target;
    this.onChange();
  }

  targetOf(id: number): Spot | undefined {
    return this.#entries.get(id)?.target;
  }

  since(version: number): TimelineEntry[] {
    return [...this.#entries.values()].filter((kept) => kept.version > version).map(({ entry }) => entry);
  }
}
