/** Scripts as the engine has them, for code that was evaluated or whose response is gone. */
import type { Tab } from '../../browser/tabs/tab.ts';
import { holdDebugger } from '../../cdp/debugger.ts';
import type { Task } from '../../base/task.ts';

export async function parsedScript(
  { cdp }: Tab,
  url: string,
  task: Task,
): Promise<{ text: string; sourceMapURL?: string } | undefined> {
  using hold = holdDebugger(cdp);
  await task.race(hold.ready);
  const { scriptId, sourceMapURL, startLine } = [...hold.scripts.values()].findLast((each) => each.url === url) ?? {};
  if (!scriptId || startLine) return undefined;
  return { text: (await cdp.send('Debugger.getScriptSource', { scriptId }, task)).scriptSource, sourceMapURL };
}
