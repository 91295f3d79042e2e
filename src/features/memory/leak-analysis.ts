/**
 * Finds what every round left behind. An object's id tells the round in which it was made. New objects are grouped by
 * the older one that holds them, and a group leaks if it still has objects of the early rounds too: what is made once, or
 * replaced by the next round, does not.
 */
import type { CodePlace } from '../debugger/script-files.ts';
import type { HeapGraph } from './graph.ts';
import type { Growth, LeakAnalysis, LeakCause } from './jobs.ts';
import { chainTo, stepsOf } from './retaining-path.ts';

const OLD = -1;
/** A path goes on to what the kept object holds, while one part is this much of it. */
const MAIN_SHARE = 0.6;
const MAX_HELD_STEPS = 2;
const MAX_HOOK_BYTES = 2000;
/** Less growth than this a round may be compiled code, where no new object accounts for it. */
const MIN_STORE_GROWTH_BYTES = 200_000;

interface Group {
  /** By round. */
  rounds: (Growth & { objects: number })[];
  /** The objects at which each round's part begins. */
  entries: number[];
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;

export function analyseLeaks(graph: HeapGraph, marks: number[], grownBytes: number): LeakAnalysis {
  return new Analysis(graph, marks).run(grownBytes);
}

class Analysis {
  readonly #count: number;
  /** Counted from 0, or `OLD`. The browser's and the engine's own parts go by their owner. */
  readonly #rounds: Int16Array;
  /** With all that is reached through the object. */
  readonly #sizes: Float64Array;
  readonly #largestChild: Int32Array;

  constructor(
    private readonly graph: HeapGraph,
    private readonly marks: number[],
  ) {
    const { nodeCount } = graph.snapshot;
    this.#count = marks.length - 1;
    this.#rounds = new Int16Array(nodeCount).fill(OLD);
    this.#sizes = new Float64Array(nodeCount);
    this.#largestChild = new Int32Array(nodeCount).fill(-1);
    for (const ordinal of graph.order.toReversed()) {
      const size = (this.#sizes[ordinal] = this.#sizeOf(ordinal) + graph.node(ordinal).selfSize());
      const parent = graph.parentOf(ordinal);
      if (parent === undefined) continue;
      this.#sizes[parent] = this.#sizeOf(parent) + size;
      if (size > this.#sizeOf(this.#largestChild[parent] as number)) this.#largestChild[parent] = ordinal;
    }
  }

  run(grownBytes: number): LeakAnalysis {
    // What is still in use may be reached by a shorter way, and so be in another group. That goes most for the last round.
    const needed = Math.max(2, this.#count - 2);
    const groups = this.#groups().filter(
      ({ rounds }) => rounds.slice(0, -1).filter(({ objects }) => objects).length >= needed,
    );
    const causes = groups.flatMap((group) => this.#causeOf(group) ?? []);
    const explained = causes.reduce((sum, { bytes }) => sum + bytes, 0);
    causes.push(...this.#grownStore(grownBytes - explained));
    return {
      heapBytes: this.#sizeOf(this.graph.order[0] as number),
      causes: causes.sort((a, b) => b.bytes - a.bytes),
    };
  }

  #sizeOf(ordinal: number): number {
    return this.#sizes[ordinal] ?? 0;
  }

  /** Only what a script can hold has an odd id, which is given out as it is made. */
  #ownRound(ordinal: number): number | undefined {
    const node = this.graph.node(ordinal);
    const id = node.id();
    if (id % 2 === 0 || !(node.type() === 'native' || this.graph.isValue(ordinal))) return undefined;
    const after = this.marks.findIndex((mark) => id <= mark);
    return after < 0 ? this.#count : after - 1;
  }

  #groups(): Group[] {
    const { graph } = this;
    const groups = new Map<string, Group>();
    const groupOf = new Map<number, Group>();
    const holders = new Int32Array(graph.snapshot.nodeCount);
    for (const ordinal of graph.order) {
      const parent = graph.parentOf(ordinal);
      if (parent === undefined) continue;
      const own = this.#ownRound(ordinal);
      const round = (this.#rounds[ordinal] = own ?? (this.#rounds[parent] as number));
      holders[ordinal] = own === OLD ? ordinal : (holders[parent] as number);
      if (round === OLD) continue;
      const group =
        groupOf.get(parent) ??
        groups.getOrInsertComputed(`${holders[ordinal]} ${this.#shapeOf(ordinal)}`, () => ({
          rounds: Array.from({ length: this.#count }, () => ({ objects: 0, bytes: 0, nodes: 0, listeners: 0 })),
          entries: [],
        }));
      groupOf.set(ordinal, group);
      const total = group.rounds[round];
      if (!total) continue;
      if (round !== this.#rounds[parent]) group.entries.push(ordinal);
      total.objects += Number(own !== undefined);
      total.bytes += graph.node(ordinal).selfSize();
      total.nodes += Number(graph.isDomNode(ordinal));
      total.listeners += Number(this.#isListener(ordinal));
    }
    return [...groups.values()];
  }

  /** The same for an object and the one that the next round puts beside it. */
  #shapeOf(ordinal: number): string {
    const { graph } = this;
    const { type, name } = graph.edgeTo(ordinal);
    const place = graph.placeOf(ordinal);
    const className = graph.classOf(ordinal)?.replace(/^\{.*/s, 'Object');
    return [type === 'context' && name, className, place?.scriptId, place?.lineNumber, place?.columnNumber].join();
  }

  #isListener(ordinal: number): boolean {
    const parent = this.graph.parentOf(ordinal);
    return parent !== undefined && this.graph.node(parent).rawName().endsWith('V8EventListener');
  }

  #causeOf({ rounds, entries }: Group): LeakCause | undefined {
    const { graph } = this;
    const ofRound = (round: number): number[] =>
      entries.filter((each) => this.#rounds[each] === round).sort((a, b) => this.#sizeOf(b) - this.#sizeOf(a));
    const [kept] = ofRound(rounds.findIndex(({ objects }) => objects)) as [number];
    const shape = this.#shapeOf(kept);
    const beside = graph
      .childrenOf(graph.parentOf(kept) as number)
      .filter((each) => this.#rounds[each] === this.#count - 1);
    const latest = [...ofRound(this.#count - 1).filter((each) => this.#shapeOf(each) === shape), ...beside];
    const madeIn = latest.map((each) => this.#madeIn(each)).find((stack) => stack.length > 0) ?? [];
    const chain = chainTo(graph, kept);
    if (this.#isHeldByBrowser(chain)) return undefined;
    const growth = (field: keyof Growth): number =>
      median(rounds.filter(({ objects }) => objects).map((round) => round[field]));
    // Our hooks in the page's own world make a few small objects too. One stack alone must not clear more than that.
    const isSlight = growth('bytes') < MAX_HOOK_BYTES && !graph.placeOf(kept) && !graph.isDomNode(kept);
    if (isSlight && graph.isOwnCode(madeIn[0])) return undefined;
    const nodes = growth('nodes');
    return {
      kind: this.#kindOf(chain, nodes),
      bytes: growth('bytes'),
      nodes,
      listeners: growth('listeners'),
      path: stepsOf(graph, chain),
      holds: stepsOf(graph, this.#mainPart(kept)).slice(0, MAX_HELD_STEPS),
      madeIn,
    };
  }

  /** Chrome keeps detached nodes for a while, to undo typing or to time paints. No script is on the way to those. */
  #isHeldByBrowser(chain: number[]): boolean {
    const { graph } = this;
    const node = chain.findIndex((each) => graph.isDetached(each));
    if (node < 1 || graph.edgeTo(chain[node] as number).type === 'property') return false;
    return !chain.slice(0, node).some((each) => graph.isValue(each) && graph.classOf(each) !== 'Window');
  }

  #kindOf(chain: number[], nodes: number): LeakCause['kind'] {
    const { graph } = this;
    const kept = chain.at(-1) as number;
    const since = chain.slice(chain.findLastIndex((each) => this.#ownRound(each) === OLD) + 1);
    const names = since.map((each) => graph.classOf(each) ?? '');
    if (names.includes('EventListener')) return 'listener';
    if (names.includes('DOMTimer')) return 'timer';
    if (names.some((name) => /^(Resize|Mutation|Intersection|Performance)Observer$/.test(name))) return 'observer';
    if (graph.isDomNode(kept) && !graph.isDetached(kept)) return 'attached nodes';
    return nodes > 0 ? 'detached nodes' : 'objects';
  }

  #mainPart(kept: number): number[] {
    const parts: number[] = [];
    for (let part = this.#largestChild[kept] as number; part >= 0; part = this.#largestChild[part] as number) {
      if (this.#sizeOf(part) < this.#sizeOf(kept) * MAIN_SHARE || this.#rounds[part] !== this.#rounds[kept]) break;
      parts.push(part);
    }
    return parts;
  }

  #madeIn(ordinal: number): CodePlace[] {
    const { snapshot } = this.graph;
    const frames = snapshot.allocationStack(ordinal * snapshot.nodeFieldCount) ?? [];
    return frames
      .filter(({ scriptId }) => scriptId > 0)
      .map(({ scriptId, scriptName, line, column }) => ({
        scriptId: String(scriptId),
        url: scriptName,
        lineNumber: line - 1,
        columnNumber: column - 1,
      }));
  }

  /** An array of numbers grows without any new object: only its store is replaced by a larger one. */
  #grownStore(unexplained: number): LeakCause[] {
    const { graph } = this;
    if (unexplained < MIN_STORE_GROWTH_BYTES) return [];
    const store = graph.order.find((ordinal) => {
      const node = graph.node(ordinal);
      const isLarge = node.selfSize() >= unexplained * (this.#count - 1) * MAIN_SHARE;
      return isLarge && node.id() > (this.marks[0] as number);
    });
    if (store === undefined) return [];
    const path = stepsOf(graph, chainTo(graph, store));
    return [
      { kind: 'objects', bytes: unexplained, nodes: 0, listeners: 0, path, holds: [], madeIn: this.#madeIn(store) },
    ];
  }
}
