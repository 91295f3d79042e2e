/** Notes each command that a flow could hold in the session's journal. */
import { builtInTest, isSecretField } from '../security/secret-keys.ts';
import { resolve } from 'node:path';
import type { Browser } from '../browser/browser.ts';
import { describeTargets } from '../browser/element.ts';
import type { Filled } from '../browser/fill.ts';
import type { Tab } from '../browser/tab.ts';
import { kebabCase } from '../core/flags.ts';
import { namesFile } from '../core/stored-names.ts';
import { refIn } from '../core/target.ts';
import type { Caller } from '../core/wire.ts';
import { Journal, type Word } from '../flows/journal.ts';
import { isNarrowedByTab, isReplayable, loadsInPassing, opensTab, STEP_FLAGS } from '../flows/replayable.ts';
import { changesPage } from '../flows/script-effects.ts';
import type { Around, Invocation, Outcome } from './define.ts';
import { signatureOf } from './signature.ts';

/** They shape the reply, or name what a flow names in a way of its own. */
const LEFT_OUT = /^(interactive|urlOptional|fromEnv|tab)$/;
/** Their text is a secret only when its field, prompt or key says so. */
const MAYBE_SECRET = /^(fill|type|press|dialog accept|clipboard set|storage .+|set headers)$/;
const PLAIN_WORD = /^([a-z_-]{0,12}|\d{1,3})$/i;

export const journaling: Around = async (invocation, { host, task, caller }, next) => {
  const { name } = invocation;
  const inPassing = loadsInPassing(name);
  const isKept = inPassing || isStep(invocation);
  if (!host || !(isKept || name === 'eval')) return next();
  const before = host.current;
  const aimed = before && aimedTab(invocation, before.browser);
  if (aimed && !before.use(Journal).covers(aimed)) return next();

  const from = aimed?.url ?? 'about:blank';
  const loads = aimed?.frames.main.navigation.count;
  const described = inPassing ? new Map() : describeTargets(task);
  const startedAt = performance.now();
  const outcome = await next();
  const session = host.current;
  // Whatever a script looks like, it is a step if it was seen to do something.
  if (!session || !(isKept || outcome.effects.length > 0)) return outcome;

  const { browser } = session;
  const reopened = opensTab(name) || !aimed || (aimed.closed && name === 'open');
  const tab = reopened ? browser.selected : aimed;
  if (!tab || (inPassing && tab === aimed && tab.frames.main.navigation.count === loads)) return outcome;
  const failed = outcome.error !== undefined;
  session.use(Journal).add({
    command: inPassing ? 'open' : name,
    words: inPassing ? [{ kind: 'text', value: tab.url }] : wordsOf(invocation, outcome, browser, caller),
    described,
    tab: tab.id,
    from,
    url: tab.url,
    startedAt,
    endedAt: performance.now(),
    failed,
    inPassing,
  });
  return outcome;
};

function isStep({ name, words }: Invocation): boolean {
  if (name === 'eval') return words.file !== undefined || changesPage(String(words.js));
  return isReplayable(name) && (name !== 'open' || words.url !== undefined);
}

function aimedTab({ name, words, settings }: Invocation, browser: Browser): Tab | undefined {
  const wanted = (name === 'tab close' ? (words.tab as string | undefined) : undefined) ?? settings.tab;
  if (wanted !== undefined)
    return browser.tabs.find(({ id }, index) => id === wanted.toLowerCase() || `${index}` === wanted);
  const { selected, tabs } = browser;
  const withDialog = name.startsWith('dialog') && !selected?.dialogs.open && tabs.find(({ dialogs }) => dialogs.open);
  return withDialog || selected;
}

function wordsOf(invocation: Invocation, outcome: Outcome, browser: Browser, caller: Caller): Word[] {
  const { name, command, words: given, input, settings } = invocation;
  const { positional, flags } = signatureOf(command);
  const target = (value: string): Word => ({ kind: 'target', value, was: refAs(value, browser) });
  const words: Word[] = [];
  for (const [key, { kind, list }] of [...positional, ...flags]) {
    if (LEFT_OUT.test(key)) continue;
    const values = [kind === 'url' ? (input[key] as string | undefined) : given[key]]
      .flat()
      .filter((each) => each !== undefined);
    const flag = flags.has(key) ? { flag: kebabCase(key), list } : {};
    for (const value of values) {
      const text = String(value);
      const isTarget =
        kind === 'target' ||
        (name === 'fill' && key === 'more' && words.length % 2 === 0) ||
        (name === 'eval' && (key === 'targets' || (key === 'js' && given.file !== undefined)));
      if (isTarget) words.push({ ...target(text), ...flag });
      else if (kind === 'inputFile' || (name === 'state load' && namesFile(text)))
        words.push({ kind: 'file', value: text === '-' ? text : resolve(caller.cwd, text), ...flag });
      else if (given.fromEnv && !flags.has(key)) words.push({ kind: 'variable', value, was: caller.env[text] });
      else {
        const label =
          kind === 'secret' || name === 'press' ? secretLabel(invocation, key, text, words, outcome) : undefined;
        words.push({ kind: label === undefined ? 'text' : 'secret', value, label, ...flag });
      }
    }
  }
  if (settings.tab !== undefined && isNarrowedByTab(name) && !given.thisTab)
    words.push({ kind: 'text', value: true, flag: 'this-tab' });
  for (const flag of STEP_FLAGS) {
    const value = settings[flag];
    if (value === undefined) continue;
    const text = flag === 'wait' || flag === 'timeout' ? `${value}ms` : String(value);
    words.push({ ...(flag === 'until' && refIn(text) ? target(text) : { kind: 'text', value: text }), flag });
  }
  return words;
}

/** For a ref that no call describes, as that of a wait for it to go. */
function refAs(typed: string, { refs }: Browser): Word['was'] {
  const ref = refIn(typed);
  try {
    const entry = ref === undefined ? undefined : refs.get(ref);
    return entry && { role: entry.role, name: entry.name };
  } catch {
    // The command has failed for it, so it is no step.
    return undefined;
  }
}

/** What to call the secret, if the text is one. `earlier` are the words before it. */
function secretLabel(
  { name, input }: Invocation,
  key: string,
  text: string,
  earlier: Word[],
  { result: { data } = { data: undefined } }: Outcome,
): string | undefined {
  const previous = String(earlier.at(-1)?.value ?? '');
  if (name === 'cookies set') {
    const isPreference = PLAIN_WORD.test(text) && !input.httpOnly && !builtInTest(previous) && !/sess/i.test(previous);
    return isPreference ? undefined : `cookie ${previous}`;
  }
  if (!MAYBE_SECRET.test(name)) return key;
  const result = [data].flat()[name === 'fill' ? Math.floor(earlier.length / 2) : 0];
  const { element, secret, message } = (result ?? {}) as Partial<Filled> & { message?: string };
  const label = element?.name ?? message ?? previous;
  if (name === 'press') return text.length === 1 && builtInTest(label) ? `${label} key` : undefined;
  const takesText = !element || /box$|spinbutton/.test(element.role.replace('checkbox', ''));
  return secret || (takesText && name !== 'set headers' && isSecretField(label, text)) ? label : undefined;
}
