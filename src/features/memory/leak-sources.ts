/** Puts the author's names on a leak's path, and finds the line to look at. */
import { ignore } from '../../base/errors.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { holdDebugger } from '../../cdp/debugger.ts';
import type { Contexts } from '../../command/define.ts';
import type { ScopeAt, VariableInScope } from '../debugger/scope-analysis.ts';
import { type CodePlace, type ScriptFile, ScriptFiles } from '../debugger/script-files.ts';
import type { SourcePosition } from '../source-maps/position.ts';
import type { Growth, LeakCause } from './jobs.ts';
import { pathText } from './path-text.ts';

export interface Leak extends Growth {
  kind: LeakCause['kind'];
  /** From a root to what is kept, and on to the most of what that holds. */
  path: string;
  position?: SourcePosition;
}

/** A function in a script that holds some of the app's code. */
interface Spot {
  file: ScriptFile;
  /** Absent for a library's function. */
  position?: SourcePosition;
  scope?: ScopeAt;
}

export async function locateLeaks(causes: LeakCause[], page: TabScope, context: Contexts['session']): Promise<Leak[]> {
  if (causes.length === 0) return [];
  const { tab, task } = page;
  task.waitingFor = "the page's source maps";
  using hold = holdDebugger(tab.cdp);
  await task.race(hold.ready);
  const files = new ScriptFiles(context.session, tab, tab.cdp, hold);
  const spotOf = async (place: CodePlace | undefined, name?: string): Promise<Spot | undefined> => {
    const file = place && (await files.ofApp(place.scriptId, task));
    if (!file) return undefined;
    const position = ownPosition(file, file.firstMapped(file.offsetOf(place)));
    const query = { offset: file.offsetOf(place) + 1, name };
    return { file, position, scope: position || name ? await file.scopeAt(query, task).catch(ignore) : undefined };
  };
  const locate = async ({ path, holds, madeIn, ...growth }: LeakCause): Promise<Leak> => {
    const steps = [...path, ...holds];
    const variableAfter = (index: number) => (steps[index + 1]?.isVariable ? steps[index + 1]?.key : undefined);
    const [spots, frames] = await Promise.all([
      Promise.all(steps.map(({ place }, index) => spotOf(place, variableAfter(index)))),
      Promise.all(madeIn.map((place) => spotOf(place))),
    ]);
    const makers = frames.flatMap((each) => (each?.position ? each : []));
    let storedAt: SourcePosition | undefined;
    for (const [index, step] of steps.entries()) {
      const [own, outer] = [spots[index], spots[index - 1]];
      step.name = (own?.scope && own.file.functionName(own.scope)) ?? step.name;
      const variable = step.isVariable && outer?.scope?.variables.find(({ name }) => name === step.key);
      if (!outer || !variable) continue;
      step.key = outer.file.sourceName(variable.declaredAt) ?? step.key;
      if (index < path.length) storedAt = storingPlace(variable, outer.file, makers) ?? storedAt;
    }
    const position = spots[path.length - 1]?.position ?? storedAt ?? makers[0]?.position;
    return { ...growth, path: pathText(path, holds, context.redactor), position };
  };
  return await Promise.all(causes.map(locate));
}

function ownPosition(file: ScriptFile, offset: number | undefined): SourcePosition | undefined {
  const position = offset === undefined ? undefined : file.position(offset);
  return position?.thirdParty ? undefined : position;
}

/** Where the kept object is most likely put into the app's variable: in a function that was running as it was made. */
function storingPlace({ declaredAt, uses = [] }: VariableInScope, file: ScriptFile, makers: Spot[]) {
  const running = makers.flatMap((each) => (each.file === file && each.scope) || []);
  const [inMaker] = running.flatMap(({ start, end }) => uses.findLast((use) => use >= start && use < end) ?? []);
  const onlyUse = uses.length === 1 ? uses[0] : undefined;
  return ownPosition(file, inMaker ?? onlyUse ?? (makers.length > 0 ? undefined : declaredAt));
}
