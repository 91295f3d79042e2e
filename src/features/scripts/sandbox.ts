/** The daemon's side of a script's worker. */
import { ignore, PagehandError, toPagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { bundle } from '../../browser/frames/page-scripts.ts';
import type { Ending, FromWorker, Place, StepRequest, StepResponse, TabState, ToWorker } from './messages.ts';

interface Host {
  tab: TabState;
  step(request: StepRequest): Promise<StepResponse>;
  log(text: string): void;
}

let api: Promise<string> | undefined;

/** Runs the source to its end, or to the task's. Steps that are under way by then are aborted, and awaited. */
export async function runInSandbox(source: string, host: Host, task: Task): Promise<Ending> {
  const worker = new Worker(new URL('worker.ts', import.meta.url), { env: {} });
  const post = (message: ToWorker): void => worker.postMessage(message);
  const { promise: ending, resolve, reject } = Promise.withResolvers<Ending>();
  const running = new Set<Promise<void>>();
  let place: Place | undefined;
  worker.onerror = ({ message }) => reject(new PagehandError('internal', `the script's sandbox failed: ${message}`));
  worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
    if (task.signal.aborted) return;
    if ('end' in data) return resolve(data.end);
    if ('log' in data) return host.log(data.log);
    ({ place } = data.step);
    const step: Promise<void> = host
      .step(data.step)
      .then((response) => (task.signal.aborted ? undefined : post({ response })), reject)
      .finally(() => running.delete(step));
    running.add(step);
  };
  try {
    post({ start: { api: await (api ??= bundle('features/scripts/guest/main.ts')), source, tab: host.tab } });
    return await task.race(ending);
  } catch (error) {
    const { code, message, next } = toPagehandError(error);
    return { failure: { code, message, next, place } };
  } finally {
    task.abort(new PagehandError('cancelled', 'the script has ended'));
    worker.terminate();
    await Promise.all(running).catch(ignore);
  }
}
