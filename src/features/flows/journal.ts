/** A session's actions as they were given. All the work of making steps of them waits for `record` or `diff`. */
import type { DescribedIn } from '../../browser/frames/document.ts';
import { isSetting, type StepTraits } from '../../command/step-traits.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { PagehandError } from '../../base/errors.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { splitChain } from '../../protocol/selector.ts';
import { refIn } from '../../protocol/target.ts';
import { RequestLog } from './request-log.ts';

const MAX_ENTRIES = 1000;
const MAX_CHARACTERS = 4e6;
const MAX_SETTINGS = 200;
const MAX_POPUPS = 200;

/** One word of a command line, with what the command made of it. */
export interface Word {
  /** Absent for a positional argument. */
  flag?: string;
  /** The flag may be repeated. */
  list?: boolean;
  value: string | boolean;
  kind: 'text' | 'target' | 'file' | 'secret' | 'variable';
  /** For a secret: what to call its variable. */
  label?: string;
  /** For a variable: what it held. For a ref: its role and name when it was given out. */
  was?: string | { role: string; name: string };
}

export interface Entry {
  command: string;
  traits: StepTraits;
  words: Word[];
  described: Map<string, DescribedIn>;
  /** By ref: the elements that the chains of a wait or of `--until` start with. */
  roots?: Map<string, DescribedIn>;
  tab?: string;
  /** The tab's address before and after. */
  from: string;
  url: string;
  /** By `performance.now()`. */
  startedAt: number;
  endedAt: number;
  failed?: boolean;
  /** The page showed that it had reached it, which matters when it failed. */
  hadEffect?: boolean;
  /** It was done, and only its `--until` did not come. It is a step, without that. */
  unmetUntil?: boolean;
  /** It stands for a command that loaded the page for ends of its own, so its requests are not the page's usual ones. */
  isIncidental?: boolean;
  /** As it began, the page still had earlier work under way. */
  wasBusy?: boolean;
  /** It ended on another document. */
  left?: boolean;
  /** It made more requests than are kept. */
  overflowed?: boolean;
  /** A person did it, during `ask`. */
  byPerson?: boolean;
}

export class Journal {
  readonly entries: Entry[] = [];
  /** Those of the entries that have been let go which are still in force. */
  forgottenSettings: Entry[] = [];
  /** How many steps have been let go. The rest keep their numbers. */
  forgotten = 0;
  /** The tabs that were opened, by pages or by commands. */
  readonly opened: { tab: WeakRef<Tab>; id: string; at: number }[] = [];
  /** The contexts in which flows are being replayed, which is none of the session's own doing. */
  readonly replays = new Set<string | undefined>();
  readonly requestLog: RequestLog;

  #characters = 0;

  constructor(host: FeatureHost) {
    this.requestLog = new RequestLog(host, (tab) => this.covers(tab));
    host.browser.tabOpened.on((tab) => {
      if (!this.covers(tab)) return;
      if (this.opened.push({ tab: new WeakRef(tab), id: tab.id, at: performance.now() }) > MAX_POPUPS)
        this.opened.shift();
    });
  }

  /** The entries that are steps. The first has the number after `forgotten`. */
  get done(): Entry[] {
    return this.entries.filter(({ failed }) => !failed);
  }

  covers(tab: Tab): boolean {
    return !this.replays.has(tab.contextId);
  }

  add(entry: Entry): void {
    const { entries, requestLog } = this;
    entry.overflowed = !requestLog.endStep();
    // A wait that was begun before an action may end after it.
    entries.splice(entries.findLastIndex(({ startedAt }) => startedAt <= entry.startedAt) + 1, 0, entry);
    this.#characters += sizeOf(entry);
    const overfull = (): boolean => entries.length > MAX_ENTRIES || this.#characters > MAX_CHARACTERS;
    while (entries.length > 1 && (overfull() || (entries[0] as Entry).startedAt < requestLog.wholeSince)) {
      const oldest = entries.shift() as Entry;
      this.#characters -= sizeOf(oldest);
      if (!oldest.failed) this.forgotten++;
      if (isSetting(oldest)) this.forgottenSettings = inForce([...this.forgottenSettings, oldest]).slice(-MAX_SETTINGS);
    }
  }
}

export function nothingDone(): PagehandError {
  return new PagehandError('no-steps', 'this session has done nothing that a flow could hold', 'pagehand open <url>');
}

/** The ref that a chain starts with. */
export function rootOf(typed: string): string | undefined {
  const [first = '', second] = splitChain(typed);
  return second === undefined ? undefined : refIn(first);
}

function sizeOf({ words }: Entry): number {
  return words.reduce((sum, { value }) => sum + String(value).length, 0);
}

const hasSwitch = ({ words }: Entry, name: string): boolean => words.some(({ flag, value }) => flag === name && value);

export const isForOneTab = (entry: Entry): boolean => hasSwitch(entry, 'this-tab');

/** The settings and mocks among the entries that no later one has undone. */
export function inForce(entries: Entry[]): Entry[] {
  return entries
    .filter((entry) => isSetting(entry) && !entry.failed)
    .reduce<Entry[]>((kept, entry) => {
      const left = kept.filter((earlier) => !undoes(entry, earlier));
      if (entry.command === 'set reset' && isForOneTab(entry)) return [...left, ...turnedOffBy(entry, left)];
      return entry.traits.undoes || /^(set reset|intercept (remove|clear))$/.test(entry.command)
        ? left
        : [...left, entry];
    }, []);
}

/** One tab's reset turns off, in that tab, each setting that the session has at the time. */
function turnedOffBy(reset: Entry, settings: Entry[]): Entry[] {
  const words: Word[] = [
    { kind: 'text', value: 'off' },
    { kind: 'text', value: true, flag: 'this-tab' },
  ];
  return settings
    .filter((each) => each.traits.perTab && !isForOneTab(each))
    .map(({ command }) => ({ ...reset, command, words }));
}

function undoes(entry: Entry, earlier: Entry): boolean {
  const { command, words } = entry;
  if (isForOneTab(entry) && !(isForOneTab(earlier) && earlier.tab === entry.tab)) return false;
  const isMock = earlier.command.startsWith('intercept');
  if (entry.traits.undoes) return earlier.command === entry.traits.undoes;
  if (command === 'set reset')
    return (
      /^(set |credentials)/.test(earlier.command) && !(earlier.traits.perOrigin && hasSwitch(entry, 'keep-headers'))
    );
  if (command === 'intercept clear') return isMock;
  if (command === 'intercept remove') return isMock && earlier.words[0]?.value === words[0]?.value;
  // Headers, credentials and permissions add up.
  const turnsAllOff = words[0]?.value === 'off' && words.every(({ flag }, index) => index === 0 || flag === 'this-tab');
  return command === earlier.command && (entry.traits.perTab || turnsAllOff);
}
