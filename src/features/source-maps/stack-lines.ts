/** Positions and stacks as people read them. */
import type { Task } from '../../base/task.ts';
import { oneLine, truncate } from '../../base/text.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { positionText, type SourcePosition, type Stack } from './position.ts';
import { SourceMaps, type PositionOrigin } from './source-maps.ts';

export interface DescribedFrame extends SourcePosition {
  /** This frame scheduled the ones above it, by this means. */
  async?: string;
}

/** `src/editor.ts:22:38 saveOrder │ form.qty.title = …` */
export function frameLine(position: SourcePosition): string {
  const { functionName, code } = position;
  const name = functionName && truncate(oneLine(functionName), 80);
  return [positionText(position), name, code && `│ ${code}`].filter(Boolean).join(' ');
}

/** Only the innermost frame of the page's own code keeps its source line. */
export async function describeStack(
  host: FeatureHost,
  stack: Stack,
  seenIn: PositionOrigin,
  task: Task,
): Promise<DescribedFrame[]> {
  const positions = await Promise.all(stack.map((frame) => host.use(SourceMaps).resolve(frame, seenIn, task)));
  const withCode = positions.filter(({ code }) => code);
  const chosen = withCode.find(({ thirdParty }) => !thirdParty) ?? withCode[0];
  return positions.map((each, index) => ({
    ...each,
    code: each === chosen ? each.code : undefined,
    async: stack[index]?.async,
  }));
}

/** A run of library frames takes one line, unless the stack has nothing else. */
export function stackLines(frames: DescribedFrame[]): string[] {
  const folds = frames.some(({ thirdParty }) => !thirdParty);
  const runs: DescribedFrame[][] = [];
  for (const frame of frames) {
    const run = runs.at(-1);
    if (folds && frame.thirdParty && run?.[0]?.thirdParty) run.push(frame);
    else runs.push([frame]);
  }
  return runs.flatMap((run) => {
    const [first] = run as [DescribedFrame];
    const libraries = [...new Set(run.map(({ file }) => libraryOf(file)))].join(', ');
    const line = run.length === 1 ? frameLine(first) : `… ${run.length} frames in ${libraries}`;
    return [...(first.async ? [`— ${oneLine(first.async)} —`] : []), line];
  });
}

/** The package, or else the file's own name. */
export function libraryOf(file: string): string {
  return (
    /.*node_modules\/((?:@[^/]+\/)?[^./][^/]*)/.exec(file)?.[1] ?? file.replace(/\?.*/, '').replace(/.*\/|\.js$/g, '')
  );
}
