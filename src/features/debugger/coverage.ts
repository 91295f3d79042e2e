/** Which of the app's functions ran, and how often. */
import { ignore, ignoring } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { GONE } from '../../cdp/errors.ts';
import type { Protocol } from '../../cdp/session.ts';
import type { ScriptFile } from './script-files.ts';
import type { DebugTarget } from './tab-debugger.ts';

export interface FunctionRun {
  file: string;
  line: number;
  functionName?: string;
  count: number;
}

export function startCounting({ cdp }: DebugTarget): void {
  cdp.post('Profiler.enable', {});
  cdp.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false });
}

export function stopCounting({ cdp }: DebugTarget): void {
  cdp.post('Profiler.stopPreciseCoverage', {});
}

export async function functionsRun(tab: Tab, targets: DebugTarget[], task: Task): Promise<FunctionRun[]> {
  const ofTargets = targets.map(async ({ cdp, files }) => {
    const taken = await tab.send(cdp, 'Profiler.takePreciseCoverage', {}, task).catch(ignoring(...GONE));
    const ofScripts = (taken?.result ?? []).map(async ({ scriptId, functions }) => {
      const called = functions.filter(({ ranges }) => ranges[0]?.count);
      const file = called.length > 0 ? await files.ofApp(scriptId, task) : undefined;
      return file ? Promise.all(called.map((each) => runOf(file, each, task))) : [];
    });
    return (await Promise.all(ofScripts)).flat();
  });
  const runs = (await Promise.all(ofTargets)).flat().filter((run) => run !== undefined);
  return runs.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

async function runOf(
  file: ScriptFile,
  { functionName, ranges }: Protocol.Profiler.FunctionCoverage,
  task: Task,
): Promise<FunctionRun | undefined> {
  const [{ startOffset, endOffset, count }] = ranges as [Protocol.Profiler.CoverageRange];
  const isWholeScript = startOffset === 0 && endOffset >= file.text.length && !functionName;
  const at = file.original(file.firstMapped(startOffset));
  // `<instance_members_initializer>` is the engine's.
  if (!at || at.source.thirdParty || isWholeScript || functionName.startsWith('<')) return undefined;
  const run = { file: at.source.file, line: at.line, count };
  const own = functionName.split(/[. ]/).at(-1) ?? '';
  const words = file.lineOf(at.source, at.line)?.split(/[^\p{ID_Continue}$]+/u);
  if (!own) return { ...run, functionName: file.functionName({ start: startOffset }) };
  if (words?.includes(own)) return { ...run, functionName: own };
  const scope = await file.scopeAt({ offset: startOffset + 1 }, task).catch(ignore);
  return { ...run, functionName: scope?.end === endOffset ? file.functionName(scope) : undefined };
}
