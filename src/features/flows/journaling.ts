/** Notes each command that a flow could hold in the session's journal. */
import { describeTargets, type DescribedIn } from '../../browser/frames/document.ts';
import { tabNamed } from '../tabs/commands.ts';
import { stepTraitsOf, wordsOf } from '../../command/signature.ts';
import { STEP_FLAGS, type StepTraits } from '../../command/step-traits.ts';
import type { ArgWord } from '../../command/args.ts';
import { resolve } from 'node:path';
import type { Browser } from '../../browser/tabs/browser.ts';
import { refIn } from '../../protocol/target.ts';

import { ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Caller } from '../../ipc/wire.ts';
import { Journal, rootOf, type Word } from './journal.ts';
import type { Invocation, Middleware, Outcome } from '../../command/define.ts';

export const journaling: Middleware = async (invocation, { host, task, caller }, next) => {
  const { name, command, input, settings } = invocation;
  const recording = command.step || {};
  const traits = stepTraitsOf(command);
  if (!host || !traits || recording.when?.(input) === false) return next();
  const isIncidental = traits.kind === 'load';
  const before = host.current;
  const aimed =
    before &&
    (settings.tab === undefined
      ? (recording.tab?.(input, before.browser) ?? before.browser.selected)
      : tabNamed(before.browser, settings.tab));
  if (aimed && !before.use(Journal).covers(aimed)) return next();
  const from = aimed?.url ?? 'about:blank';
  const loads = aimed?.frames.main.navigation.count;
  const visit = aimed?.frames.main.navigation.current;
  const wasBusy = aimed && aimed.browser.activity.pending(aimed, 0).length > 0;
  const roots = aimed && (await describeRoots(invocation, traits, aimed, task));
  const described = isIncidental ? new Map() : describeTargets(task);
  const startedAt = performance.now();
  const outcome = await next();
  const session = host.current;
  if (!session) return outcome;
  const { browser } = session;
  const tab = traits.opensTab || !aimed || (aimed.closed && command.autoStart) ? browser.selected : aimed;
  if (!tab || (isIncidental && tab === aimed && tab.frames.main.navigation.count === loads)) return outcome;
  session.use(Journal).add({
    command: isIncidental ? 'open' : name,
    traits,
    words: isIncidental
      ? [{ kind: 'text', value: tab.url }]
      : [...stepWords(invocation, outcome, browser, caller), ...stepFlags(invocation, traits, browser, outcome)],
    described,
    roots,
    tab: tab.id,
    from,
    url: tab.url,
    startedAt,
    endedAt: performance.now(),
    failed: outcome.error !== undefined && !outcome.unmetUntil,
    hadEffect: outcome.hadEffect || outcome.effects.some(({ kind }) => kind !== 'note' && kind !== 'pending'),
    unmetUntil: outcome.unmetUntil,
    isIncidental,
    wasBusy,
    left: tab === aimed && tab.frames.main.navigation.current !== visit,
  });
  return outcome;
};

/** A wait settles on no element that could be described, so the ref that its chain starts with is. */
async function describeRoots(
  invocation: Invocation,
  { kind }: StepTraits,
  tab: Tab,
  task: Task,
): Promise<Map<string, DescribedIn> | undefined> {
  const targets = kind === 'wait' ? wordsOf(invocation).filter((word) => word.kind === 'target') : [];
  const refs = [...targets.map(({ value }) => String(value)), invocation.settings.until ?? ''].flatMap(
    (typed) => rootOf(typed) ?? [],
  );
  if (refs.length === 0 || !tab.isResponsive) return undefined;
  const roots = describeTargets(task);
  const page = new TabScope(tab, task, { wait: 0 });
  for (const ref of refs)
    await page
      .onTarget({ by: 'ref', ref, typed: ref }, (document, locator) => document.call('locate', [locator], task))
      .catch(ignore);
  return roots;
}

const targetWord = (value: string, browser: Browser): Word => ({ kind: 'target', value, was: refAs(value, browser) });

function stepWords(invocation: Invocation, { result }: Outcome, browser: Browser, { cwd, env }: Caller): Word[] {
  const { omit = [], secretLabel = ({ key }: ArgWord) => key } = invocation.command.step || {};
  const wordOf = (word: ArgWord): Word => {
    const { kind, value } = word;
    const text = String(value);
    if (kind === 'target') return targetWord(text, browser);
    if (kind === 'inputFile') return { kind: 'file', value: text === '-' ? text : resolve(cwd, text) };
    if (kind === 'variable') return { kind, value, was: env[text] };
    const label = kind === 'secret' ? secretLabel(word, invocation.input, result?.data) : undefined;
    return { kind: label === undefined ? 'text' : 'secret', value, label };
  };
  return wordsOf(invocation).flatMap((word) =>
    omit.includes(word.key) ? [] : { ...wordOf(word), flag: word.flag, list: word.list },
  );
}

function stepFlags(
  { settings, input }: Invocation,
  { perTab }: StepTraits,
  browser: Browser,
  { unmetUntil }: Outcome,
): Word[] {
  const words = STEP_FLAGS.flatMap((flag): Word[] => {
    const value = settings[flag];
    // The deadline was for what did not come.
    if (value === undefined || (unmetUntil && (flag === 'until' || flag === 'timeout'))) return [];
    const text = flag === 'wait' || flag === 'timeout' ? `${value}ms` : String(value);
    return [
      {
        ...((flag === 'until' || flag === 'in') && (refIn(text) ?? rootOf(text))
          ? targetWord(text, browser)
          : { kind: 'text', value: text }),
        flag,
      },
    ];
  });
  return settings.tab !== undefined && perTab && !input.thisTab
    ? [{ kind: 'text', value: true, flag: 'this-tab' }, ...words]
    : words;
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
