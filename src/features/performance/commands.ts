import { navigate } from '../../browser/navigation/navigate.ts';
import { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { formatDuration } from '../../base/duration.ts';
import type { Effect } from '../../base/effect.ts';
import { PagehandError, usageError } from '../../base/errors.ts';
import { formatBytes, plural } from '../../base/text.ts';
import { reportText } from './audit/report.ts';
import { Emulation } from '../emulation/emulation.ts';
import { Rules } from '../intercept/rules.ts';
import { Pages } from '../shared/pages.ts';
import type { SideTab } from './side-tab.ts';
import { insightText, summaryText, throttlingText, type TraceSummary } from './trace/summary.ts';
import { trackText } from './trace/tracks.ts';
import type { TraceOptions } from './trace/tracer.ts';
import { Action } from '../../session/action.ts';
import { renderReports } from '../../session/effects.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';

/** For work that grows with the page or the recording. */
const LONG_TIMEOUT_MS = 180_000;

const optionalPath = () => ({ path: arg.outputFile().optional() });

/** A side tab would ask for it with GET, and so measure another page. */
function refusePostResult({ session, tab }: Contexts['tab'], instead: string): void {
  const { isPostResult, url } = session.use(Pages).of(tab);
  if (!isPostResult || tab.url.split('#')[0] !== url) return;
  const cause = 'this page is the answer to a form, and loading it again would send the form again';
  throw new PagehandError('form-result', cause, instead);
}

function addressToTrace(context: Contexts['tab']): string {
  const { url } = context.tab;
  if (url === 'about:blank') throw new PagehandError('no-page', 'no page is open to measure', 'pagehand perf <url>');
  refusePostResult(context, 'pagehand perf <url> to load an address, or trace start before you send the form');
  return url;
}

/** Where a page is loaded to be measured. There is no side tab for a blank one, which has nothing to lose. */
async function sideTabFor({ session, tab, task, note }: Contexts['tab']): Promise<SideTab | undefined> {
  const { Tracer } = await import('./trace/tracer.ts');
  session.use(Tracer).requireIdle();
  if (session.peek(Rules)?.list(tab).length)
    note('intercept rules keep the cache off and delay each request; intercept clear ends that');
  if (tab.url === 'about:blank' && !tab.opener) return undefined;
  const { SideTab } = await import('./side-tab.ts');
  return SideTab.open(session, tab, task);
}

/** It leaves the waiting for a quiet page to the caller. */
async function load(tab: Tab, url: string, { task, note }: Contexts['tab']): Promise<void> {
  task.progress('loading the page');
  if (!(await navigate(tab, url, task)))
    throw new PagehandError('navigation-failed', 'that address is a download, not a page');
  const { status, redirects } = await tab.frames.main.navigation.arrival({ task });
  if ((status ?? 200) >= 400 || redirects.length > 0) note(`the page answered ${[...redirects, status].join(' → ')}`);
}

/** A measurement is about the load, so the load's requests and errors are pointed to and not listed. */
async function shortenEffects(loaded: Tab, { browser, tab, report }: Contexts['tab']): Promise<void> {
  const effects = await renderReports(browser.activity.take(loaded), { late: false });
  const scope = loaded === tab ? '' : ' --preserved';
  const pointers: Effect[] = [];
  if (effects.some(({ kind, failed }) => kind === 'request' && failed))
    pointers.push({ kind: 'note', text: `requests failed; see: network list --failed${scope}` });
  if (effects.some(({ kind }) => kind === 'error'))
    pointers.push({ kind: 'note', text: `the page had errors; see: console list --level error${scope}` });
  report({
    late: [],
    effects: [...pointers, ...effects.filter(({ kind }) => !/^(navigation|request|error)$/.test(kind))],
  });
}

/** Starts a trace, and with `url` a page load under it. With `autoStop` it ends when the page has gone quiet. */
async function trace(
  context: Contexts['tab'],
  { url, hard, autoStop, ...options }: TraceOptions & { url?: string; hard?: boolean; autoStop?: boolean },
): Promise<TraceSummary | { tab: string; sideTabOf?: string; throttling: string }> {
  const { session, task, settings, report } = context;
  const { Tracer } = await import('./trace/tracer.ts');
  const { LoadWatch } = await import('./trace/load-watch.ts');
  const tracer = session.use(Tracer);
  await using onFailure = new AsyncDisposableStack();
  const side = onFailure.use(url === undefined ? undefined : await sideTabFor(context));
  const tab = side?.tab ?? context.tab;
  const page = new TabScope(tab, task, settings);
  await using watch = new LoadWatch(session, page);
  await Promise.all([url && autoStop && watch.watchTimers(), hard && watch.bypassCache()]);
  const unfinished = await tracer.start(tab, { ...options, side, loadsOnly: url !== undefined }, task, async () => {
    const action = side && !autoStop ? new Action(page) : undefined;
    if (url) await load(tab, url, context);
    await action?.settle();
    if (action) report(await action.finish());
    return autoStop ? watch.quiet() : undefined;
  });
  onFailure.move();
  if (autoStop) {
    if (url) await shortenEffects(tab, context);
    return { ...(await tracer.stop(undefined, context)), unfinished };
  }
  side?.select();
  return { tab: tab.id, sideTabOf: side?.original.id, throttling: throttlingText(session.use(Emulation).stateOf(tab)) };
}

function traceText(data: Awaited<ReturnType<typeof trace>>): string {
  if ('periods' in data) return summaryText(data);
  const { tab, sideTabOf, throttling } = data;
  const where = sideTabOf ? `, a side tab that is now selected (${sideTabOf} is as it was)` : '';
  return `tracing ${tab}${where}; throttling: ${throttling}`;
}

/** A profile and a heap snapshot are of one JavaScript engine. */
export function noteOtherProcesses({ browser, tab, note }: Pick<Contexts['tab'], 'browser' | 'tab' | 'note'>): void {
  const { length } = [...browser.targets].filter((each) => each.tab === tab && each.kind !== 'page');
  if (length > 0)
    note(`this leaves out the page's workers and its frames of other sites (${length} now); a trace has their time`);
}

export const performanceGroup = group({
  title: 'Capture and measure',
  commands: {
    perf: command({
      summary: 'Load the page in a side tab under a trace, and say what makes it slow.',
      details:
        "Gives LCP with its phases, CLS, blocking time and the ranked causes with their source lines. The cache is bypassed, as on a first visit. For INP, act between trace start and trace stop. It stops when the page has been quiet for 500ms, or 5s after the load event. Causes are ranked by their share of the good limit: 2.5s of LCP, 200ms of blocking or INP, 0.1 of CLS. Blocking time covers the whole trace, unlike Lighthouse's TBT. What pushed a layout shift is a guess, since Chrome names only what moved.",
      scope: 'tab',
      effect: 'act',
      step: { kind: 'load' },
      autoStart: true,
      timeout: LONG_TIMEOUT_MS,
      input: () => ({ url: arg.url().optional() }),
      positional: ['url'],
      examples: ['localhost:3000'],
      run: ({ url }, context) =>
        trace(context, { url: url ?? addressToTrace(context), hard: true, autoStop: true }) as Promise<TraceSummary>,
      text: summaryText,
    }),
    'trace start': command({
      summary: 'Start a performance trace.',
      details:
        'It is saved as .json or .json.gz, which DevTools opens. A session records one trace at a time, of one tab. If the buffer fills (--buffer is at most 400), the summary begins with DATA LOST.',
      scope: 'tab',
      effect: 'act',
      step: false,
      timeout: ({ autoStop }) => (autoStop ? LONG_TIMEOUT_MS : undefined),
      input: () => ({
        ...optionalPath(),
        reload: arg.switch().describe('Load the page under the trace, in a side tab that is then selected'),
        hard: arg.switch().describe('With --reload, ignore the cache'),
        autoStop: arg.switch().describe('Stop when the page has gone quiet, and print the summary'),
        selectors: arg.switch().describe('Time CSS selectors too, which slows the page'),
        buffer: arg.number(0.1, 400).optional().describe('The most that Chrome records, in MB (200)'),
      }),
      positional: ['path'],
      examples: ['--reload --auto-stop load.json.gz'],
      check({ hard, reload }) {
        if (hard && !reload) throw usageError('--hard goes with --reload', 'pagehand trace start --reload --hard');
      },
      async run({ reload, path, ...options }, context) {
        const { traceOutput } = await import('./trace/tracer.ts');
        const output = path === undefined ? undefined : traceOutput(path, context.files);
        return trace(context, { ...options, output, url: reload ? addressToTrace(context) : undefined });
      },
      text: traceText,
    }),
    'trace stop': command({
      summary: 'Stop the trace, save it, and sum it up as perf does.',
      scope: 'daemon',
      effect: 'read',
      timeout: LONG_TIMEOUT_MS,
      input: optionalPath,
      positional: ['path'],
      examples: ['checkout.json.gz'],
      async run({ path }, context) {
        const { Tracer, noTrace } = await import('./trace/tracer.ts');
        if (!context.host?.current) throw noTrace();
        return context.host.current.use(Tracer).stop(path, context);
      },
      text: summaryText,
    }),
    'trace insight': command({
      summary: "One of DevTools' insights on the last trace, in full.",
      details:
        'The names are LCPBreakdown, LCPDiscovery, RenderBlocking, NetworkDependencyTree, DocumentLatency, FontDisplay, CharacterSet, Cache, ImageDelivery, ModernHTTP, ThirdParties, LegacyJavaScript, DuplicatedJavaScript, INPBreakdown, CLSCulprits, ForcedReflow, DOMSize, Viewport and SlowCSSSelector, which needs trace start --selectors.',
      scope: 'daemon',
      effect: 'read',
      timeout: LONG_TIMEOUT_MS,
      input: () => ({
        name: arg.text(),
        set: arg.text().optional().describe('Which page load of the trace, if not the last'),
      }),
      positional: ['name'],
      examples: ['LCPBreakdown', 'render-blocking'],
      async run({ name, set }, { host, task }) {
        const { Tracer, noFindings } = await import('./trace/tracer.ts');
        if (!host?.current) throw noFindings();
        return host.current.use(Tracer).insight(name, set, task);
      },
      text: insightText,
    }),
    'trace track': command({
      summary: 'A track that the page added to the last trace, as React does: its longest entries, then each in turn.',
      scope: 'daemon',
      effect: 'read',
      input: () => ({
        name: arg.text(),
        group: arg.text().optional().describe('The group that holds it, if several have that name'),
        min: arg.number().optional().describe("From this time, in the microseconds of the trace's bounds"),
        max: arg.number().optional().describe('Up to this time'),
        limit: arg.integer(1).default(50),
        offset: arg.integer(0).default(0),
      }),
      positional: ['name'],
      examples: ['Blocking --limit 10'],
      async run(query, { host }) {
        const { Tracer, noFindings } = await import('./trace/tracer.ts');
        if (!host?.current) throw noFindings();
        return host.current.use(Tracer).track(query);
      },
      text: trackText,
    }),
    'profiler start': command({
      summary: "Start a profile of the page's JavaScript.",
      details:
        'It leaves out workers and frames of other sites, and cannot start during a trace. A navigation may begin it anew.',
      scope: 'tab',
      effect: 'read',
      input: optionalPath,
      positional: ['path'],
      async run({ path }, context) {
        const { session, tab, task, files } = context;
        noteOtherProcesses(context);
        const { Profiler, profileOutput } = await import('./profile/profiler.ts');
        await session.use(Profiler).start(tab, path === undefined ? undefined : profileOutput(path, files), task);
        return { tab: tab.id };
      },
      text: ({ tab }) => `profiling ${tab}`,
    }),
    'profiler stop': command({
      summary: 'Save the .cpuprofile, and list the hottest functions.',
      scope: 'daemon',
      effect: 'read',
      input: optionalPath,
      positional: ['path'],
      examples: ['search.cpuprofile'],
      async run({ path }, { host, task, files, note }) {
        const { Profiler, noProfile } = await import('./profile/profiler.ts');
        if (!host?.current) throw noProfile();
        const saved = await host.current.use(Profiler).stop(path, files, task);
        if (saved.restarted)
          note('the page was replaced, and the profile covers only the time since; a trace spans pages');
        return saved;
      },
      text: ({ path, duration, functions }) =>
        [
          functions.length > 0 ? 'own time (with callees):' : 'no function ran for as long as 1 ms',
          ...functions.map(({ name, self, total }) => `${self} ms (${total}) ${name}`),
          `saved ${path} (${formatDuration(duration)})`,
        ].join('\n'),
    }),
    'heap snapshot': command({
      summary: "Save a .heapsnapshot for DevTools' Memory panel.",
      scope: 'tab',
      effect: 'read',
      timeout: LONG_TIMEOUT_MS,
      input: optionalPath,
      positional: ['path'],
      async run({ path: given }, context) {
        const { page, files } = context;
        noteOtherProcesses(context);
        const { saveHeapSnapshot } = await import('./profile/heap.ts');
        const path = files.capturePath(given, 'heap', '.heapsnapshot');
        return { path, ...(await saveHeapSnapshot(page, files, files.output(path, 'heap'))) };
      },
      text: ({ path, bytes, objects }) => `saved ${path} (${plural(objects, 'object')}, ${formatBytes(bytes)})`,
    }),
    audit: command({
      summary: "Lighthouse's scores, and each failing audit with refs.",
      details:
        "Covers accessibility, best practices, SEO and agentic browsing. Navigation mode loads the page in a side tab; snapshot mode audits it as it stands. It leaves the site's storage and service workers alone, and your network throttling stays in force. Under --allowed-domains, a robots.txt or llms.txt that the page cannot fetch counts as missing.",
      scope: 'tab',
      effect: 'act',
      step: false,
      timeout: LONG_TIMEOUT_MS,
      writesFiles: true,
      input: () => ({
        mode: arg.choice('navigation', 'snapshot').default('navigation'),
        device: arg.choice('desktop', 'mobile').default('desktop'),
        performance: arg.switch().describe('Add the performance score'),
        out: arg.folder().optional().describe('The folder for report.html and report.json'),
      }),
      examples: ['--mode snapshot', '--device mobile --performance --out reports'],
      check({ mode, performance }) {
        if (performance && mode === 'snapshot')
          throw usageError('a performance score needs a page load', 'leave out --mode snapshot');
      },
      async run({ mode, device, performance = false, out }, context) {
        const { session, tab, task, settings, files, note } = context;
        const { audit } = await import('./audit/audit.ts');
        if (mode === 'navigation' && !/^https?:/.test(tab.url)) {
          const cause = `Lighthouse can load only http and https pages, and this is ${tab.url.replace(/:.*/s, ':')}`;
          throw new PagehandError('audit-failed', cause, 'pagehand open <url>, or audit --mode snapshot');
        }
        if (mode === 'navigation') refusePostResult(context, 'pagehand audit --mode snapshot');
        await using side = mode === 'navigation' ? await sideTabFor(context) : undefined;
        const page = new TabScope(side?.tab ?? tab, task, settings);
        const report = await audit(session, page, { mode, device, performance }, files, out, side);
        if (side) await shortenEffects(side.tab, context);
        const throttling = throttlingText(session.use(Emulation).stateOf(tab));
        if (performance && throttling !== 'none') note(`throttling in force beside Lighthouse's own: ${throttling}`);
        return report;
      },
      text: reportText,
    }),
  },
});
