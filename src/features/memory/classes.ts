/** A heap by the classes of its objects. */
import type { HeapGraph } from './graph.ts';
import type { ClassTotal, Difference, Retention, Summary } from './jobs.ts';
import { chainTo, stepOf, stepsOf } from './retaining-path.ts';

const UNOWNED = '(browser)';

export interface Census {
  totals: Map<string, ClassTotal>;
  objects: number;
  bytes: number;
}

/** An array's store, and the like, count to the object that they belong to. */
export function censusOf(graph: HeapGraph): Census & { byObject: Map<number, ClassTotal> } {
  const totals = new Map<string, ClassTotal>();
  const byObject = new Map<number, ClassTotal>();
  const owners: ClassTotal[] = Array.from({ length: graph.snapshot.nodeCount });
  const totalOf = (name: string): ClassTotal => totals.getOrInsertComputed(name, () => ({ name, count: 0, bytes: 0 }));
  let bytes = 0;
  for (const ordinal of graph.order) {
    const name = graph.classOf(ordinal);
    const total = name === undefined ? (owners[graph.parentOf(ordinal) ?? -1] ?? totalOf(UNOWNED)) : totalOf(name);
    owners[ordinal] = total;
    if (name !== undefined) {
      total.count++;
      byObject.set(ordinal, total);
    }
    total.bytes += graph.node(ordinal).selfSize();
    bytes += graph.node(ordinal).selfSize();
  }
  return { totals, byObject, objects: byObject.size, bytes };
}

export function summarize(graph: HeapGraph, most: number): Summary {
  const { totals, byObject, objects, bytes } = censusOf(graph);
  const retained = retainedByClass(graph, byObject);
  const classes = [...totals.values()].sort((a, b) => b.bytes - a.bytes).slice(0, most);
  return {
    objects,
    bytes,
    detachedNodes: graph.order.filter((each) => graph.isDetached(each)).length,
    classes: classes.map((total) => ({ ...total, retained: Math.max(total.bytes, retained.get(total) ?? 0) })),
  };
}

/** What would be freed with all objects of a class. One that another of its class keeps alive is counted once. */
function retainedByClass({ snapshot }: HeapGraph, byObject: Map<number, ClassTotal>): Map<ClassTotal, number> {
  const { dominatedNodes, firstDominatedNodeIndex, retainedSizes, nodeFieldCount } = snapshot;
  const retained = new Map<ClassTotal, number>();
  const open = new Set<ClassTotal>();
  const stack: (number | ClassTotal)[] = [snapshot.rootNodeIndex / nodeFieldCount];
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (typeof next !== 'number') {
      open.delete(next);
      continue;
    }
    const total = byObject.get(next);
    if (total && !open.has(total)) {
      retained.set(total, (retained.get(total) ?? 0) + (retainedSizes[next] as number));
      stack.push((open.add(total), total));
    }
    for (const index of dominatedNodes.subarray(firstDominatedNodeIndex[next], firstDominatedNodeIndex[next + 1]))
      stack.push(index / nodeFieldCount);
  }
  return retained;
}

export function compare(before: Census, after: Census, most: number): Difference {
  const classes = [...after.totals.values()].map(({ name, count, bytes }) => {
    const old = before.totals.get(name);
    return { name, count: count - (old?.count ?? 0), bytes: bytes - (old?.bytes ?? 0) };
  });
  return {
    objects: after.objects - before.objects,
    bytes: after.bytes - before.bytes,
    classes: classes
      .filter(({ bytes }) => bytes > 0)
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, most),
  };
}

/** `what` is `@id`, a class or a function's name, or else a part of a string. */
export function matching(graph: HeapGraph, what: string): number[] {
  const named = (each: number): boolean => {
    const name = graph.classOf(each);
    return name === what || (name === 'Function' && graph.node(each).rawName() === what);
  };
  if (/^@\d+$/.test(what)) return graph.order.filter((each) => graph.node(each).id() === Number(what.slice(1)));
  const objects = graph.order.filter(named);
  const holdsText = (each: number): boolean =>
    graph.node(each).type() === 'string' && graph.node(each).rawName().includes(what);
  return objects.length > 0 ? objects : graph.order.filter(holdsText);
}

/** The objects by the way in which they are kept, the largest first. */
export function retentionsOf(
  graph: HeapGraph,
  objects: number[],
): (Omit<Retention, 'path'> & { path: () => Retention['path'] })[] {
  const ways = new Map<string, number>();
  const labels: string[] = [];
  const wayOf = new Map<number, number>();
  const wayTo = (ordinal: number): number => {
    const unknown: number[] = [];
    let known: number | undefined = ordinal;
    for (; known !== undefined && !wayOf.has(known); known = graph.parentOf(known)) unknown.push(known);
    let way = wayOf.get(known ?? -1) ?? 0;
    for (const each of unknown.reverse()) {
      const step = stepOf(graph, each);
      const label = step && `${step.key?.replace(/\d+/g, '')} ${step.kind === 'string' ? '' : step.name}`;
      // The next item of a linked list, or the next sibling, is kept in the same way.
      if (label && label !== labels[way]) labels[(way = ways.getOrInsert(`${way} ${label}`, ways.size + 1))] = label;
      wayOf.set(each, way);
    }
    return way;
  };
  const sizeOf = (ordinal: number): number => graph.node(ordinal).retainedSize();
  const retentions = [...Map.groupBy(objects, wayTo).values()].map((alike) => {
    const largest = alike.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
    return {
      count: alike.length,
      retained: alike.reduce((sum, each) => sum + sizeOf(each), 0),
      id: graph.node(largest).id(),
      path: () => stepsOf(graph, chainTo(graph, largest)),
    };
  });
  return retentions.sort((a, b) => b.retained - a.retained);
}
