/** What `debug` does in its three ways: around commands with places, around them without, and with places that stay. */
import { ignoring, PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Contexts } from '../../command/define.ts';
import { Redactor } from '../../security/redactor.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { WrappedCommands, type WrappedResult } from '../shared/wrapped-commands.ts';
import { SourceMaps } from '../source-maps/source-maps.ts';
import { type FunctionRun, functionsRun, startCounting, stopCounting } from './coverage.ts';
import { type Hits, Logpoint } from './logpoint.ts';
import { Logpoints } from './logpoints.ts';
import { MAX_PLACES, type Place } from './place.ts';
import { TabDebugger } from './tab-debugger.ts';
import { hitsLines } from './text.ts';
import { MAX_PAUSES, type Throw, Throws } from './throws.ts';

type Context = Contexts['session'];

export interface StandingPlace {
  at: string;
  expressions: string[];
  /** Absent until its script has loaded. */
  code?: string;
  isSet: boolean;
}

export interface DebugReport extends WrappedResult {
  places?: Hits[];
  standing?: StandingPlace[];
  functions?: FunctionRun[];
  throws?: Throw[];
  unlistedThrows?: number;
}

class Debugging {
  readonly #tabs = new WeakMap<Tab, { logpoints: Logpoints; standing: Map<string, Logpoint> }>();
  /** The tabs whose throws and functions a `debug` is counting. */
  readonly watched = new WeakSet<Tab>();

  constructor(private readonly host: FeatureHost) {}

  of(tab: Tab) {
    return this.#tabs.getOrInsertComputed(tab, () => ({
      logpoints: new Logpoints(this.host, tab),
      standing: new Map(),
    }));
  }
}

export async function debug(lines: string[], places: Place[], context: Context): Promise<DebugReport> {
  using wrapped = await WrappedCommands.prepare(lines, context);
  if (lines.length === 0) return { steps: [], standing: await addStanding(wrapped.page.tab, places, context) };
  return await (places.length > 0 ? logAt(places, wrapped, context) : watchAll(wrapped, context));
}

/** Returns how many there were. */
export function clearStanding(host: FeatureHost, tab: Tab): number {
  const { logpoints, standing } = host.use(Debugging).of(tab);
  const points = [...standing.values()];
  standing.clear();
  logpoints.remove(points);
  return points.length;
}

/** A file of the project may be loaded later, as a route's is, and so may any on a page that is still blank. */
async function arm(tab: Tab, points: Logpoint[], { session, task }: Context): Promise<void> {
  const { logpoints } = session.use(Debugging).of(tab);
  try {
    await logpoints.add(points, task);
    for (const point of points) {
      const mayCome = async () =>
        tab.url === 'about:blank' || (await session.use(SourceMaps).project.read(point.place.file)) !== undefined;
      if (point.sites.length === 0 && !(await mayCome())) throw await logpoints.missError(point, task);
    }
  } catch (error) {
    logpoints.remove(points);
    throw error;
  }
}

async function logAt(places: Place[], wrapped: WrappedCommands, context: Context): Promise<DebugReport> {
  const { tab, task } = wrapped.page;
  const { logpoints } = context.session.use(Debugging).of(tab);
  const points = places.map((place) => new Logpoint(place));
  await arm(tab, points, context);
  let miss: PagehandError | undefined;
  try {
    await wrapped.run();
    const unset = points.find(({ sites, count }) => sites.length === 0 && count === 0);
    miss = unset && (unset.fault ?? (await logpoints.missError(unset, task)));
  } finally {
    logpoints.remove(points);
  }
  const hits = points.filter(({ sites, count }) => sites.length > 0 || count > 0).map((point) => point.take());
  const result = await wrapped.finish();
  return {
    ...result,
    places: hits,
    failure: result.failure ?? (miss && { code: miss.code, message: miss.message, next: miss.next }),
  };
}

async function watchAll(wrapped: WrappedCommands, { session, note }: Context): Promise<DebugReport> {
  const { tab, task } = wrapped.page;
  const { watched } = session.use(Debugging);
  if (watched.has(tab)) throw new PagehandError('already-recording', `another debug is watching ${tab.id}`);
  const throws = new Throws(task);
  let functions: FunctionRun[] | undefined;
  try {
    watched.add(tab);
    using tabDebugger = new TabDebugger(session, tab, {
      arm: (target) => (throws.arm(target), startCounting(target)),
      disarm: (target) => (throws.disarm(target), stopCounting(target)),
      onPause: (target, pause) => throws.onPause(target, pause),
    });
    await tabDebugger.ready(task);
    await wrapped.run();
    functions = await readFunctions(tab, tabDebugger, task);
  } finally {
    watched.delete(tab);
  }
  if (!functions) note('the page could not say which functions ran');
  if (throws.pauses >= MAX_PAUSES) note(`the page threw ${MAX_PAUSES} times, and later throws were not looked at`);
  return { ...(await wrapped.finish()), functions, throws: throws.found, unlistedThrows: throws.unlisted };
}

/** Nothing from a page that a dialog has stopped, or once a profiler has ended the count. */
async function readFunctions(tab: Tab, tabDebugger: TabDebugger, task: Task): Promise<FunctionRun[] | undefined> {
  return tab.isResponsive
    ? functionsRun(tab, await tabDebugger.ready(task), task).catch(ignoring('protocol', 'timeout'))
    : undefined;
}

async function addStanding(tab: Tab, places: Place[], context: Context): Promise<StandingPlace[]> {
  const { session, settings } = context;
  const { logpoints, standing } = session.use(Debugging).of(tab);
  const keyed = new Map(places.map((place) => [`${place.label} ${place.expressions.join()}`, place]));
  const added = [...keyed].flatMap(([key, place]) => (standing.has(key) ? [] : { key, point: new Logpoint(place) }));
  if (standing.size + added.length > MAX_PLACES)
    throw new PagehandError('too-large', `a tab keeps at most ${MAX_PLACES} places`, 'pagehand debug clear');
  if (added.length > 0)
    await arm(
      tab,
      added.map(({ point }) => point),
      context,
    );
  for (const { key, point } of added) {
    standing.set(key, point);
    reportHits(point, tab, logpoints, new Redactor({ secretKey: settings.secretKey }));
  }
  return [...standing.values()].map(({ place, sites: [site] }) => ({
    at: site ? `${site.position.file}:${site.position.line}` : place.label,
    expressions: place.expressions,
    code: site?.position.code,
    isSet: site !== undefined,
  }));
}

/** Values are cut to a line here, so their secrets are hidden first. */
function reportHits(point: Logpoint, tab: Tab, logpoints: Logpoints, redactor: Redactor): void {
  const { activity } = tab.browser;
  let isDue = false;
  const announce = (): void => {
    if (isDue) return;
    isDue = true;
    activity.report(tab, async () => {
      isDue = false;
      const logpoint = redactor.data(point.take());
      if (logpoint.stopped) await logpoints.sync();
      return { kind: 'note', text: hitsLines(logpoint).join('\n'), logpoint };
    });
  };
  point.hit.on(announce);
  if (point.count > 0) announce();
  point.lost.on(({ message }) => activity.report(tab, { kind: 'note', text: `a logpoint is off, since ${message}` }));
}
