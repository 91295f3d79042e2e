import { tidiedTrace } from './tidy.ts';
import { scratchPath } from '../../../store/scratch.ts';
import type { CommandFiles, Output } from '../../../store/command-files.ts';
import { rmSync } from 'node:fs';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { hasCode, ignore, PagehandError } from '../../../base/errors.ts';
import type { Settings } from '../../../config/flags.ts';
import type { Task } from '../../../base/task.ts';
import type { Caller } from '../../../ipc/wire.ts';
import { Child } from '../../shared/child-process.ts';
import { Emulation } from '../../emulation/emulation.ts';
import { viewportOf, type EmulationState } from '../../emulation/state.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { DomainGuard } from '../../guards/domain-guard.ts';
import { Network } from '../../network/network.ts';
import { shownSecretNote, showsSecret } from '../../screenshots/shown-secrets.ts';
import type { SideTab } from '../side-tab.ts';
import { SourceLoader } from '../../source-maps/loader.ts';
import type { FieldData } from './field-data.ts';
import type { AnalysisJob, Findings, Insight, Period } from './findings.ts';
import { PlaceNames } from './places.ts';
import { TraceRecording, type RecordingOptions } from './recording.ts';
import { NEEDS_SOURCE_MAPS, pickInsight, throttlingText, type PeriodSummary, type TraceSummary } from './summary.ts';
import { reportTrack, type TrackQuery, type TrackReport } from './tracks.ts';

const ANALYSER = `${import.meta.dir}/analyse.ts`;
const MAX_PERIODS = 4;

export interface TraceOptions extends RecordingOptions {
  output?: Output;
  /** A page load follows at once, and what comes before it is of no interest. */
  loadsOnly?: boolean;
  /** The traced tab, if it was opened for the trace. It is disposed of when the trace stops. */
  side?: SideTab;
}

interface Asker {
  task: Task;
  settings: Settings;
  caller: Caller;
  files: CommandFiles;
  note(text: string): void;
}

export function traceOutput(given: string | undefined, files: CommandFiles): Output {
  return files.output(files.capturePath(given, 'trace', '.json.gz'), 'trace');
}

export function noTrace(): PagehandError {
  return new PagehandError('not-recording', 'no trace is being recorded', 'pagehand trace start');
}

export function noFindings(): PagehandError {
  return new PagehandError('no-trace', 'this session has finished no trace', 'pagehand perf');
}

/** The session's one trace, and the findings of its last. */
export class Tracer {
  #current?: { recording: TraceRecording; options: TraceOptions; emulation: EmulationState };
  #last?: { findings: Findings; names: PlaceNames; job: AnalysisJob['job'] };
  #chromeIsFree: Promise<unknown> = Promise.resolve();

  constructor(private readonly host: FeatureHost) {}

  /** Chrome records one trace at a time. */
  requireIdle(): void {
    const tab = this.#current?.recording.tab;
    if (tab && !tab.closed)
      throw new PagehandError('already-recording', `a trace of ${tab.id} is being recorded`, 'pagehand trace stop');
  }

  /** Runs `during` under the new trace, which is dropped if that or the start fails. */
  async start<T>(tab: Tab, options: TraceOptions, task: Task, during: () => Promise<T>): Promise<T> {
    this.requireIdle();
    task.waitingFor = 'the last trace to end';
    await task.race(this.#chromeIsFree);
    const recording = new TraceRecording(tab);
    const before = this.#current;
    this.#current = { recording, options, emulation: this.host.use(Emulation).stateOf(tab) };
    try {
      await recording.start(options, task);
      return await during();
    } catch (error) {
      this.#current = before;
      this.#chromeIsFree = recording.discard();
      throw error;
    }
  }

  async stop(given: string | undefined, asker: Asker): Promise<TraceSummary> {
    if (!this.#current) throw noTrace();
    const { recording, options, emulation } = this.#current;
    const { tab } = recording;
    const { task, files } = asker;
    const output = (given === undefined && options.output) || traceOutput(given, files);
    this.#current = undefined;
    await using side = options.side;
    if (tab.closed)
      throw new PagehandError('target-closed', `${tab.id} has closed, and its trace with it`, 'pagehand trace start');

    const names = new PlaceNames(this.host, tab);
    const field = this.#fieldData(tab, asker);
    const [before, after] = [emulation, this.host.use(Emulation).stateOf(tab)].map(throttlingText);
    const source = scratchPath(this.host.paths, '.json');
    const job = { source, loadsOnly: options.loadsOnly ?? false };
    const metadata = { source: 'DevTools', cpuThrottling: emulation.cpu, networkThrottling: emulation.network };
    // Our own copy stays for `trace insight`, wherever the user's goes.
    const save = (json: AsyncIterable<Uint8Array>) =>
      files.write(files.output(source, 'trace'), tidiedTrace(json, metadata));
    const saving = recording.end(save, task).finally(() => (this.#chromeIsFree = recording.discard()));
    using child = new Child<AnalysisJob>(ANALYSER, task);
    const lost = await saving;
    if (this.#last) rmSync(this.#last.job.source, { force: true });
    this.#last = undefined;
    task.waitingFor = 'the trace to be analysed';
    const analysing = child.run(job);
    analysing.catch(ignore);
    const bytes = await files.write(output, Bun.file(source).stream());
    const findings = await analysing.catch((error: unknown) => {
      if (!hasCode(error, 'analysis-failed', 'worker-failed')) throw error;
      throw new PagehandError(error.code, error.message, `the trace was saved to ${output.path}`);
    });
    // A trace has a filmstrip.
    if (await showsSecret(tab)) asker.note(shownSecretNote(output.path));
    await names.nameNodes(findings.places, side, task);
    this.#last = { findings, names, job };
    const { duration, periods } = findings;
    return {
      path: output.path,
      bytes,
      duration,
      throttling: before === after ? `${after}` : `${before} at the start, ${after} at the end`,
      lost,
      periods: await Promise.all(periods.slice(-MAX_PERIODS).map((period) => this.#summarise(period, task))),
      earlierPeriods: periods.slice(0, -MAX_PERIODS).map(({ id }) => id),
      tracks: findings.tracks.map(({ name, group }) => ({ name, group })),
      field: await field,
      sideTab: side && { id: tab.id, of: side.original.id, open: side.staysOpen },
    };
  }

  track(query: TrackQuery): TrackReport {
    if (!this.#last) throw noFindings();
    return reportTrack(this.#last.findings, query);
  }

  /** Of the last period, unless `periodId` names another. */
  async insight(name: string, periodId: string | undefined, task: Task): Promise<Insight> {
    if (!this.#last) throw noFindings();
    const last = this.#last;
    if (pickInsight(last.findings, name, periodId).name === NEEDS_SOURCE_MAPS && !last.job.sourceMaps) {
      const loader = new SourceLoader(this.host);
      using child = new Child<AnalysisJob>(ANALYSER, task, async ({ mapUrl, scriptUrl }) => {
        // A trace leaves out the address of a long inline map.
        const url = mapUrl || (await loader.script(scriptUrl, last.names.page, task))?.mapUrl;
        return url && loader.fetch(url, scriptUrl, last.names.page, task).catch(ignore);
      });
      task.waitingFor = 'the trace to be analysed with its source maps';
      last.findings = await child.run({ ...last.job, sourceMaps: true });
      last.job.sourceMaps = true;
    }
    const insight = pickInsight(last.findings, name, periodId);
    return { ...insight, lines: await Promise.all(insight.lines.map((line) => this.#fill(line, task))) };
  }

  async #summarise({ insights, causes, lcpElement, ...period }: Period, task: Task): Promise<PeriodSummary> {
    const [element, ...lines] = await Promise.all([lcpElement ?? '', ...causes].map((text) => this.#fill(text, task)));
    return {
      ...period,
      lcpElement: element || undefined,
      causes: lines,
      insights: insights.map(({ name, state, savings }) =>
        name === NEEDS_SOURCE_MAPS ? { name, state: 'unknown' } : { name, state, savings },
      ),
    };
  }

  async #fill(text: string, task: Task): Promise<string> {
    return this.#last ? this.#last.names.fill(text, this.#last.findings.places, task) : text;
  }

  async #fieldData(tab: Tab, { caller, settings }: Asker): Promise<FieldData | undefined> {
    const { env } = caller;
    if (!env.CRUX_API_KEY || (settings.performanceCrux ?? this.host.settings.performanceCrux) === false)
      return undefined;
    const { fieldData } = await import('./field-data.ts');
    const documents = this.host.use(Network).list(tab, { preserved: false });
    return fieldData({
      url: tab.url,
      // Behind a proxy, that would be the proxy's.
      serverAddress: this.host.settings.proxy
        ? undefined
        : documents.find(({ type }) => type === 'Document')?.remoteAddress,
      device: viewportOf(this.host.use(Emulation).stateOf(tab))?.mobile ? 'phone' : 'desktop',
      env,
      allows: (url) => this.host.use(DomainGuard).allows(url),
    });
  }
}
