/** What a command is to a flow. It stands in the command's definition, as `step`. */

export interface StepTraits {
  /**
   * A `setting` lasts until it is undone, so a flow that starts later needs it too. A `wait` only watches. A `load`
   * opens a page on the way to measuring it, and a flow keeps only that it did.
   */
  kind: 'action' | 'setting' | 'wait' | 'load';
  opensTab?: true;
  /** `--tab` keeps it to one tab, as `--this-tab` does, and a later one replaces it. */
  perTab?: true;
  /** The command whose settings it ends. */
  undoes?: string;
  /** It goes to one origin. */
  perOrigin?: true;
  /** Its text is what a person entered, so `--base-url` leaves an address in it alone. */
  typesText?: true;
}

/** The commands that a flow may hold, with their flags as typed. A flow can run no other, so it writes no file. */
export type StepTable = Map<string, StepTraits & { flags: string[] }>;

/** The flags of every command that bear on what a step does. */
export const STEP_FLAGS = ['until', 'wait', 'timeout', 'in', 'nth', 'frame'] as const;

/** A journal's entry or a flow's step, with the traits of its command. */
export interface WithTraits {
  traits: StepTraits;
}

export const isSetting = ({ traits }: WithTraits): boolean => traits.kind === 'setting';
export const isWait = ({ traits }: WithTraits): boolean => traits.kind === 'wait';
