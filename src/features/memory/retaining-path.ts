/** The way from a root to an object, in the terms of the page's own code. */
import type { HeapGraph } from './graph.ts';
import type { PathStep } from './jobs.ts';

const MAX_STEPS = 60;

/** From the root down to `ordinal`. */
export function chainTo(graph: HeapGraph, ordinal: number): number[] {
  const chain: number[] = [];
  for (let each: number | undefined = ordinal; each !== undefined; each = graph.parentOf(each)) chain.push(each);
  return chain.reverse();
}

/** Nothing for the engine's and the browser's own parts. */
export function stepOf(graph: HeapGraph, ordinal: number): PathStep | undefined {
  const className = graph.classOf(ordinal);
  if (className === undefined) return undefined;
  const { type, name: key } = graph.edgeTo(ordinal);
  const isNamed = type === 'context' || (type === 'property' && !key.startsWith('<symbol'));
  const reference = isNamed ? { key, isVariable: type === 'context' || undefined } : {};
  const own = graph.node(ordinal).name();
  if (className === 'string') return { ...reference, kind: 'string', name: own };
  if (className === 'Function') return { ...reference, kind: 'function', name: own, place: graph.placeOf(ordinal) };
  return { ...reference, kind: 'object', name: className };
}

/** A linked list would make a path as long as itself, so a step that is like the one before it is left out. */
export function stepsOf(graph: HeapGraph, chain: number[]): PathStep[] {
  const steps = chain
    .flatMap((each) => stepOf(graph, each) ?? [])
    .filter(({ key, name }, index, all) => key !== all[index - 1]?.key || name !== all[index - 1]?.name);
  return steps.toSpliced(1, Math.max(0, steps.length - MAX_STEPS));
}
