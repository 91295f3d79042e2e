import { Tracer } from '../trace/tracer.ts';
import type { CommandFiles, Output } from '../../../store/command-files.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { PagehandError } from '../../../base/errors.ts';
import type { Task } from '../../../base/task.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { SourceMaps } from '../../source-maps/source-maps.ts';
import { exposeOptimisedCode } from './expose-code.ts';
import { functionText } from './function-text.ts';
import { hottest } from './hottest.ts';

const SAMPLE_EVERY_MICROS = 200;
const MAX_FUNCTIONS = 10;
/** A profile that is this much shorter than the time that passed was begun again. */
const RESTART_GAP = 100;

interface SavedProfile {
  path: string;
  duration: number;
  functions: { name: string; self: number; total: number }[];
  /** The page moved to another process, and the profile covers only the time since. */
  restarted: boolean;
}

export function noProfile(): PagehandError {
  return new PagehandError('not-recording', 'no profile is being recorded', 'pagehand profiler start');
}

export function profileOutput(given: string | undefined, files: CommandFiles): Output {
  return files.output(files.capturePath(given, 'profile', '.cpuprofile'), 'profile');
}

export class Profiler {
  #current?: { tab: Tab; output?: Output; startedAt: number };

  constructor(private readonly host: FeatureHost) {}

  async start(tab: Tab, output: Output | undefined, task: Task): Promise<void> {
    if (this.#current && !this.#current.tab.closed) {
      const cause = `a profile of ${this.#current.tab.id} is being recorded already`;
      throw new PagehandError('already-recording', cause, 'pagehand profiler stop');
    }
    // Chrome's renderer crashes if the profiler starts under a trace, which holds a profile anyway.
    this.host.use(Tracer).requireIdle();
    tab.requireResponsive();
    exposeOptimisedCode(tab.cdp);
    tab.cdp.post('Profiler.setSamplingInterval', { interval: SAMPLE_EVERY_MICROS });
    await tab.send(tab.cdp, 'Profiler.start', {}, task);
    this.#current = { tab, output, startedAt: performance.now() };
  }

  async stop(given: string | undefined, files: CommandFiles, task: Task): Promise<SavedProfile> {
    if (!this.#current) throw noProfile();
    const { tab, startedAt } = this.#current;
    const output = (given === undefined && this.#current.output) || profileOutput(given, files);
    // A dialog only puts it off.
    if (!tab.closed && !tab.crashed) tab.requireResponsive();
    this.#current = undefined;
    const passed = performance.now() - startedAt;
    const { profile } = await tab
      .send(tab.cdp, 'Profiler.stop', {}, task)
      .finally(() => tab.cdp.post('Profiler.disable', {}));
    await files.write(output, JSON.stringify(profile));

    const hot = hottest(profile).filter(({ self }) => self >= 1);
    const functions = hot.slice(0, MAX_FUNCTIONS).map(async ({ frame, self, total }) => ({
      name: functionText(await this.host.use(SourceMaps).resolve(frame, { tab }, task)),
      self: Math.round(self),
      total: Math.round(total),
    }));
    const duration = Math.round((profile.endTime - profile.startTime) / 1000);
    return {
      path: output.path,
      duration,
      functions: await Promise.all(functions),
      restarted: duration < passed - RESTART_GAP,
    };
  }
}
