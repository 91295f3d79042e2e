import { navigate, reload } from '../browser/navigate.ts';
import { formatDuration } from '../core/duration.ts';
import type { Effect } from '../core/effect.ts';
import { PagehandError, usageError } from '../core/errors.ts';
import { formatBytes, plural } from '../core/text.ts';
import { reportText } from '../devtools/audit/report.ts';
import { Emulation } from '../devtools/emulation/emulation.ts';
import { insightText, summaryText, throttlingText, type TraceSummary } from '../devtools/trace/summary.ts';
import type { TraceOptions } from '../devtools/trace/tracer.ts';
import { tell } from '../session/effects.ts';
import { arg } from './args.ts';
import { command, group, type Contexts } from './define.ts';

/** For work that grows with the page or the recording. */
const LONG = 180_000;

const optionalPath = () => ({ path: arg.outputFile().optional() });

/** Loads `url`, or the page again. It leaves the waiting for a quiet page to the caller. */
async function load({ tab, task, note }: Contexts['tab'], url: string | undefined, hard: boolean): Promise<void> {
  task.progress('loading the page');
  const { navigation } = tab.frames.main;
  const before = navigation.current;
  if (url && !(await navigate(tab, url, task)))
    throw new PagehandError('navigation-failed', 'that address is a download, not a page');
  // A change of fragment loads nothing by itself.
  if (navigation.current === before) await reload(tab, hard, task);
  const { status, redirects } = await navigation.arrival({ task });
  if ((status ?? 200) >= 400 || redirects.length > 0) note(`the page answered ${[...redirects, status].join(' → ')}`);
}

/** A measurement is about the load, so the load's requests and errors are pointed to and not listed. */
async function shortenEffects({ browser, tab, report }: Contexts['tab']): Promise<void> {
  const effects = await tell(browser.activity.take(tab), { late: false });
  const pointers: Effect[] = [];
  if (effects.some(({ kind, failed }) => kind === 'request' && failed))
    pointers.push({ kind: 'note', text: 'requests failed; see: network list --failed' });
  if (effects.some(({ kind }) => kind === 'error'))
    pointers.push({ kind: 'note', text: 'the page had errors; see: console list --level error' });
  report({
    late: [],
    effects: [...pointers, ...effects.filter(({ kind }) => !/^(navigation|request|error)$/.test(kind))],
  });
}

function requirePage({ tab }: Contexts['tab']): void {
  if (tab.url === 'about:blank')
    throw new PagehandError('no-page', 'no page is open to measure', 'pagehand perf <url>');
}

/** One whole trace, which ends when the page has gone quiet. */
async function traceUntilQuiet(
  context: Contexts['tab'],
  options: TraceOptions,
  loading?: { url?: string; hard: boolean },
): Promise<TraceSummary> {
  const { session, tab, page, task } = context;
  const { Tracer } = await import('../devtools/trace/tracer.ts');
  const { LoadWatch } = await import('../devtools/trace/load-watch.ts');
  const tracer = session.use(Tracer);
  await using watch = new LoadWatch(session, page);
  await Promise.all([loading && watch.watchTimers(), loading?.hard && watch.bypassCache()]);
  const unfinished = await tracer.start(tab, { ...options, loadsOnly: Boolean(loading) }, task, async () => {
    if (loading) await load(context, loading.url, loading.hard);
    return watch.quiet();
  });
  const summary = await tracer.stop(undefined, context);
  if (loading) await shortenEffects(context);
  return { ...summary, unfinished };
}

export const measure = group({
  title: 'Capture and measure',
  commands: {
    perf: command({
      summary: 'Load the page under a trace, and say what makes it slow.',
      details:
        'Gives LCP with its phases, CLS, blocking time and the ranked causes with their source lines. The cache is bypassed, as on a first visit. For INP, act between trace start and trace stop.',
      scope: 'tab',
      effect: 'act',
      step: { kind: 'load' },
      revives: true,
      timeout: LONG,
      input: () => ({ url: arg.url().optional() }),
      positional: ['url'],
      examples: ['localhost:3000'],
      run({ url }, context) {
        if (!url) requirePage(context);
        return traceUntilQuiet(context, {}, { url, hard: true });
      },
      text: summaryText,
    }),
    'trace start': command({
      summary: 'Start a performance trace.',
      details: 'It is saved as .json or .json.gz, which DevTools opens.',
      scope: 'tab',
      effect: 'act',
      step: { kind: 'load' },
      timeout: ({ autoStop }) => (autoStop ? LONG : undefined),
      input: () => ({
        ...optionalPath(),
        reload: arg.switch().describe('Load the page again under the trace'),
        hard: arg.switch().describe('With --reload, ignore the cache'),
        autoStop: arg.switch().describe('Stop when the page has gone quiet, and print the summary'),
        selectors: arg.switch().describe('Time CSS selectors too, which slows the page'),
        buffer: arg.number(0.1, 400).optional().describe('The most that Chrome records, in MB (200)'),
      }),
      positional: ['path'],
      examples: ['--reload --auto-stop load.json.gz'],
      check({ hard, reload: reloads }) {
        if (hard && !reloads) throw usageError('--hard goes with --reload', 'pagehand trace start --reload --hard');
      },
      async run({ reload: reloads, hard = false, autoStop, path, ...given }, context) {
        const { session, tab, task, files } = context;
        const { Tracer, traceOutput } = await import('../devtools/trace/tracer.ts');
        const options = { ...given, output: path === undefined ? undefined : traceOutput(path, files) };
        if (reloads) requirePage(context);
        if (autoStop) return traceUntilQuiet(context, options, reloads ? { hard } : undefined);
        await session.use(Tracer).start(tab, { ...options, loadsOnly: reloads }, task, async () => {
          if (reloads) await load(context, undefined, hard);
        });
        return { tab: tab.id, throttling: throttlingText(session.use(Emulation).stateOf(tab)) };
      },
      text: (data) => ('periods' in data ? summaryText(data) : `tracing ${data.tab}; throttling: ${data.throttling}`),
    }),
    'trace stop': command({
      summary: 'Stop the trace, save it, and sum it up as perf does.',
      scope: 'daemon',
      effect: 'read',
      timeout: LONG,
      input: optionalPath,
      positional: ['path'],
      examples: ['checkout.json.gz'],
      async run({ path }, context) {
        const { Tracer, noTrace } = await import('../devtools/trace/tracer.ts');
        if (!context.host?.current) throw noTrace();
        return context.host.current.use(Tracer).stop(path, context);
      },
      text: summaryText,
    }),
    'trace insight': command({
      summary: "One of DevTools' insights on the last trace, in full.",
      scope: 'daemon',
      effect: 'read',
      timeout: LONG,
      input: () => ({
        name: arg.text(),
        set: arg.text().optional().describe('Which page load of the trace, if not the last'),
      }),
      positional: ['name'],
      examples: ['LCPBreakdown', 'render-blocking'],
      async run({ name, set }, { host, task }) {
        const { Tracer, noFindings } = await import('../devtools/trace/tracer.ts');
        if (!host?.current) throw noFindings();
        return host.current.use(Tracer).insight(name, set, task);
      },
      text: insightText,
    }),
    'profiler start': command({
      summary: "Start a profile of the page's JavaScript.",
      scope: 'tab',
      effect: 'read',
      input: optionalPath,
      positional: ['path'],
      async run({ path }, { session, tab, task, files }) {
        const { Profiler, profileOutput } = await import('../devtools/profile/profiler.ts');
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
        const { Profiler, noProfile } = await import('../devtools/profile/profiler.ts');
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
      timeout: LONG,
      input: optionalPath,
      positional: ['path'],
      async run({ path: given }, { page, files }) {
        const { saveHeapSnapshot } = await import('../devtools/profile/heap.ts');
        const path = files.capturePath(given, 'heap', '.heapsnapshot');
        return { path, ...(await saveHeapSnapshot(page, files, files.output(path, 'heap'))) };
      },
      text: ({ path, bytes, objects }) => `saved ${path} (${plural(objects, 'object')}, ${formatBytes(bytes)})`,
    }),
    audit: command({
      summary: "Lighthouse's scores, and each failing audit with refs.",
      details:
        'Covers accessibility, best practices, SEO and agentic browsing. Navigation mode loads the page again; snapshot mode audits it as it stands.',
      scope: 'tab',
      effect: 'act',
      step: { kind: 'load' },
      timeout: LONG,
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
        const { session, page, tab, files, note } = context;
        const { audit } = await import('../devtools/audit/audit.ts');

        const report = await audit(session, page, { mode, device, performance }, files, out);
        if (mode === 'navigation') await shortenEffects(context);
        const throttling = throttlingText(session.use(Emulation).stateOf(tab));
        if (performance && throttling !== 'none') note(`throttling in force beside Lighthouse's own: ${throttling}`);
        return report;
      },
      text: reportText,
    }),
  },
});
