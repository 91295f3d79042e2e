/** Plays one flow in a clean context, and compares what it caused with the recording. */
import type { Redactor } from '../../../security/redactor.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { hasCode, toPagehandError } from '../../../base/errors.ts';
import type { Effect } from '../../../base/effect.ts';
import { evidenceOf, pictureOf, withoutRefs, type Evidence, type Picture } from './evidence.ts';
import { Addresses } from '../addresses.ts';
import { compare, expectedOf, type Difference, type Observation } from './compare.ts';
import { lasting, type Flow } from '../flow.ts';
import { observe, type Span } from '../observe.ts';
import { rebased, type Move } from './play.ts';
import type { FlowResult, StepResult } from './results.ts';
import type { ReplayContext } from './replay-context.ts';
import { hasWork } from '../../../browser/frames/misses.ts';
import { judge, LINGER_MS, type ReplayVerdict } from './verdict.ts';

export interface Script {
  name: string;
  path: string;
  moves: Move[];
  /** Absent for a file from Chrome's Recorder, which holds nothing to compare with. */
  flow?: Flow;
  /** The deployment that it runs against. */
  baseUrl?: string;
  redactor: Redactor;
}

export interface PlayedStep extends StepResult {
  picture?: Picture;
  evidence?: Evidence;
}

export interface Replayed extends FlowResult {
  steps: PlayedStep[];
  /** What the run caused, if it got to its end. */
  observed?: Observation;
}

interface ReplayOptions {
  /** Keeps what a report shows of each step. */
  report?: { reveal: boolean };
  /** Runs in the first tab before the first step. */
  prepare(tab: Tab): Promise<void>;
  beforeStep(text: string): void;
}

export async function replay(script: Script, stage: ReplayContext, options: ReplayOptions): Promise<Replayed> {
  const { name, path, moves, flow } = script;
  const { report } = options;
  const began = performance.now();
  await options.prepare(await stage.newTab());
  const steps = moves.map(({ text }): PlayedStep => ({ text, status: 'skipped', ms: 0 }));
  const spans: Span[] = [];
  const effects: Effect[][] = [];
  let failure: Difference | undefined;
  let tab: Tab | undefined;
  const observer = observerOf(script, stage);

  for (const [index, move] of moves.entries()) {
    options.beforeStep(`${name}, step ${index + 1}: ${move.text}`);
    const startedAt = performance.now();
    tab = await move.play(stage).catch((error: unknown) => {
      if (stage.task.signal.aborted || hasCode(error, 'browser-gone')) throw error;
      failure = { step: index + 1, kind: 'failed', text: failureText(error) };
      return tab?.closed === false ? tab : stage.anyTab;
    });
    if (flow && tab && !failure && index + 1 < moves.length) await catchUp(flow, index, startedAt, tab, observer);
    const endedAt = performance.now();
    stage.requestLog.endStep();
    spans.push({ startedAt, endedAt, url: tab?.url ?? '', step: index });
    effects.at(-1)?.push(...stage.reported.earlier);
    stage.reported.earlier.length = 0;
    effects.push(stage.reported.own.splice(0));
    const picture = report && (await pictureOf(tab ?? stage.anyTab, report.reveal, stage.task));
    steps[index] = { text: move.text, status: failure ? 'failed' : 'passed', ms: endedAt - startedAt, picture };
    if (failure) break;
  }

  const checked = flow && (await check(flow, spans, observer, failure ? undefined : { tab }));
  const differences = [...(checked?.differences ?? []), ...(failure ? [failure] : [])];
  for (const { step } of differences) {
    const played = steps[(step ?? 0) - 1];
    if (played?.status === 'passed') played.status = 'different';
  }
  if (report) {
    const byStep = Map.groupBy(stage.requestLog.requests, ({ at }) =>
      spans.findLastIndex(({ startedAt }) => startedAt <= at),
    );
    const origin = URL.parse(script.baseUrl ?? '')?.origin;
    for (const [index, own] of effects.entries())
      (steps[index] as PlayedStep).evidence = evidenceOf(byStep.get(index) ?? [], own, origin);
  }
  const observed = failure ? undefined : checked?.observed;
  return { name, path, ms: performance.now() - began, steps, differences, observed };
}

function failureText(error: unknown): string {
  const { code, message } = toPagehandError(error);
  return `failed: ${code}: ${withoutRefs(message)}`;
}

type Observer = ReturnType<typeof observerOf>;

function observerOf({ flow, baseUrl, redactor }: Script, { session, requestLog, task, tabs }: ReplayContext) {
  const ignored = (flow?.ignore ?? []).map((pattern) => rebased(pattern, flow?.baseUrl, baseUrl));
  return { session, requestLog, task, tabs, ignored, addresses: new Addresses(baseUrl, redactor) };
}

/** The next step might leave the page, or set a debounce anew, before this one's requests have come. */
async function catchUp(flow: Flow, index: number, startedAt: number, tab: Tab, observer: Observer): Promise<void> {
  const { requests = [] } = flow.steps[index]?.expect ?? {};
  const came = observer.requestLog.requests;
  const count = came.length - 1 - came.findLastIndex(({ at }) => at < startedAt);
  if (count >= requests.length || !tab.isResponsive || !(await hasWork(tab, LINGER_MS, observer.task))) return;
  const isLacking = ({ kind }: Difference): boolean => kind === 'removed';
  const look = (): Promise<Observation> => observe([{ startedAt, endedAt: Infinity, url: '', step: 0 }], 1, observer);
  await judge({ steps: [{ requests }], background: flow.background ?? [] }, { ...observer, observe: look }, isLacking);
}

/** `end` is absent when a step failed. Then what that step was to cause is lacking, which need not be reported. */
async function check(
  flow: Flow,
  spans: Span[],
  observer: Observer,
  end: { tab?: Tab } | undefined,
): Promise<ReplayVerdict> {
  const expected = expectedOf({ ...flow, steps: flow.steps.slice(0, spans.length) });
  const look = (): Promise<Observation> => {
    if (end?.tab) (spans.at(-1) as Span).url = end.tab.url;
    return observe(spans, spans.length, observer);
  };
  if (end) return judge(expected, { ...observer, observe: look });
  const observed = await look();
  const follows = ({ kind, step }: Difference): boolean =>
    kind === 'url' || (kind === 'removed' && step === spans.length);
  return { observed, differences: compare(expected, observed).filter((each) => !follows(each)) };
}

/** The flow, expecting what this run did. A step that only sets the scene goes on expecting nothing. */
export function updated(flow: Flow, { steps, background }: Observation): Flow {
  const handWritten = flow.steps.every(({ expect }) => !expect);
  const kept = flow.background?.filter(({ request }) => !background.some((each) => each.request === request)) ?? [];
  return {
    ...flow,
    steps: flow.steps.map((step, index) =>
      step.expect || handWritten
        ? { ...step, expect: { ...lasting(steps[index]), partial: step.expect?.partial } }
        : step,
    ),
    // A replay is over before many a poll comes round.
    background: [...kept, ...background].toSorted((a, b) => (a.request < b.request ? -1 : 1)),
  };
}
