import type { Protocol } from '../../../cdp/session.ts';
import { HOOK_URL, OWN_SCHEME } from '../../../protocol/page-api.ts';

interface Hot {
  frame: Protocol.Runtime.CallFrame;
  /** In milliseconds: in the function and the built-ins that it called, and then in all that it called. */
  self: number;
  total: number;
}

/** The page's functions by their own time, the hottest first. */
export function hottest({ nodes, samples = [], timeDeltas = [] }: Protocol.Profiler.Profile): Hot[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((child) => [child, node] as const)));
  const times = new Map<number, number>();
  // A delta is the time before its sample.
  samples.forEach((id, index) => times.set(id, (times.get(id) ?? 0) + (timeDeltas[index + 1] ?? 0) / 1000));

  const functions = new Map<string, Hot>();
  for (const [id, time] of times) {
    // A recursive function is on the stack many times, and counts once.
    const stack = new Set<Hot>();
    for (let node = byId.get(id); node; node = parents.get(node.id)) {
      const { callFrame: frame } = node;
      if (frame.lineNumber < 0 || frame.url === HOOK_URL) continue;
      // What runs within Pagehand's code is not the page's, but for the handlers of the events that it sends.
      if (frame.url.startsWith(OWN_SCHEME)) break;
      const key = `${frame.scriptId} ${frame.lineNumber} ${frame.columnNumber} ${frame.functionName}`;
      stack.add(functions.getOrInsert(key, { frame, self: 0, total: 0 }));
    }
    const [innermost] = stack;
    if (innermost) innermost.self += time;
    for (const each of stack) each.total += time;
  }
  return [...functions.values()].sort((a, b) => b.self - a.self);
}
