/** A heap snapshot as the page's objects and the shortest way to each. What only Pagehand or the inspector holds is left out. */
import { createReadStream } from 'node:fs';
import { parse } from 'heap-snapshot-toolkit';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { OWN_SCHEME, WORLD } from '../../protocol/page-api.ts';
import type { CodePlace } from '../debugger/script-files.ts';

type Snapshot = Awaited<ReturnType<typeof parse>>;
type HeapNode = ReturnType<Snapshot['createNode']>;

const UNREACHED = -1;
const DETACHED = 2;
const HELD_BY_INSPECTOR = /DevTools console/;
const INTERNAL_NAME = /::|^(Detached )?(V8|InternalNode|ScheduledAction)/;
/** A program's own data. The rest is the engine's, or the browser's. */
const VALUE_TYPES = new Set(['object', 'closure', 'regexp', 'string', 'concatenated string', 'sliced string']);
/** Compiled code and what it remembers of its calls grow as a page warms up, and are no fault of the page's. */
const ENGINE_TYPES = new Set(['code', 'object shape']);

export async function readSnapshot(file: string): Promise<Snapshot> {
  try {
    // The parser would wait for ever for the rest.
    if (!/\]\s*\}\s*$/.test(await Bun.file(file).slice(-20).text())) throw new Error('it is cut short');
    return await parse(createReadStream(file, 'utf8'));
  } catch (error) {
    throw new PagehandError('bad-file', `${file} is not a whole heap snapshot: ${messageOf(error)}`);
  }
}

/** Objects go by their ordinal in the snapshot. */
export class HeapGraph {
  /** The objects that are reached, each after its parent. */
  readonly order: number[] = [];
  readonly parents: Int32Array;
  readonly #parentEdges: Uint32Array;
  readonly #node: HeapNode;
  readonly #urls = new Map<number, string>();

  constructor(readonly snapshot: Snapshot) {
    this.parents = new Int32Array(snapshot.nodeCount).fill(UNREACHED);
    this.#parentEdges = new Uint32Array(snapshot.nodeCount);
    this.#node = snapshot.createNode(0);
    this.#walk(this.#ownObjects());
  }

  /** Good until the next call. */
  node(ordinal: number): HeapNode {
    this.#node.nodeIndex = ordinal * this.snapshot.nodeFieldCount;
    return this.#node;
  }

  parentOf(ordinal: number): number | undefined {
    const parent = this.parents[ordinal] as number;
    return parent === ordinal || parent === UNREACHED ? undefined : parent;
  }

  edgeTo(ordinal: number): { type: string; name: string } {
    const edge = this.snapshot.createEdge(this.#parentEdges[ordinal] as number);
    return { type: edge.type(), name: edge.name() };
  }

  isValue(ordinal: number): boolean {
    return VALUE_TYPES.has(this.node(ordinal).type());
  }

  isDetached(ordinal: number): boolean {
    return this.node(ordinal).detachedness() === DETACHED && this.isDomNode(ordinal);
  }

  isDomNode(ordinal: number): boolean {
    return this.node(ordinal).isNative() && /^(Detached )?(<[a-z]|Text$)/.test(this.#node.rawName());
  }

  /** What the object is one of. The engine's and the browser's own parts have none, and count to their owner. */
  classOf(ordinal: number): string | undefined {
    const node = this.node(ordinal);
    const type = node.type();
    if (type.includes('string')) return 'string';
    if (type === 'closure') return 'Function';
    if (type === 'regexp') return 'RegExp';
    if (type !== 'object' && type !== 'native') return undefined;
    const name = node.name();
    if (this.isDomNode(ordinal)) return name.replace(/(<[^\s>]+).*/s, '$1>');
    return (type === 'native' && INTERNAL_NAME.test(name)) || name.startsWith('system / ')
      ? undefined
      : name.replace(/( \[JSGlobal\w+\])? \/ .*/, '');
  }

  /** Where a function is written. */
  placeOf(ordinal: number): CodePlace | undefined {
    const location = this.snapshot.getLocation(ordinal * this.snapshot.nodeFieldCount);
    if (!location || this.node(ordinal).type() !== 'closure') return undefined;
    const { scriptId, lineNumber, columnNumber } = location;
    return { scriptId: String(scriptId), url: this.#urlOf(ordinal, scriptId), lineNumber, columnNumber };
  }

  isOwnCode(place: CodePlace | undefined): boolean {
    return (this.#urls.get(Number(place?.scriptId)) ?? '').startsWith(OWN_SCHEME);
  }

  /** All that the object refers to, whichever way is the shortest to them. */
  childrenOf(ordinal: number): number[] {
    const children: number[] = [];
    for (const edges = this.node(ordinal).edges(); edges.hasNext(); edges.next())
      children.push(edges.item().nodeIndex() / this.snapshot.nodeFieldCount);
    return children;
  }

  #child(ordinal: number | undefined, name: string): number | undefined {
    if (ordinal === undefined) return undefined;
    for (const edges = this.node(ordinal).edges(); edges.hasNext(); edges.next())
      if (edges.item().name() === name) return edges.item().nodeIndex() / this.snapshot.nodeFieldCount;
    return undefined;
  }

  #urlOf(closure: number, scriptId: number): string {
    return this.#urls.getOrInsertComputed(scriptId, () => {
      const script = this.#child(this.#child(closure, 'shared'), 'script');
      const name = this.#child(script, 'source_url') ?? this.#child(script, 'name');
      return name === undefined ? '' : this.node(name).rawName();
    });
  }

  /** Our functions, and the worlds that they run in apart from the page's. All that we hold hangs on these. */
  #ownObjects(): Set<number> {
    const own = new Set<number>();
    for (let ordinal = 0; ordinal < this.snapshot.nodeCount; ordinal++) {
      const node = this.node(ordinal);
      if (node.rawType() === this.snapshot.nodeClosureType) {
        if (this.isOwnCode(this.placeOf(ordinal))) own.add(ordinal);
      } else if (this.#isWorld(ordinal)) {
        const global = this.#child(ordinal, 'global_object');
        if (global !== undefined && this.#child(global, WORLD) !== undefined) own.add(ordinal).add(global);
      }
    }
    return own;
  }

  #walk(own: Set<number>): void {
    const { snapshot, parents, order } = this;
    const { nodeFieldCount, edgeFieldsCount, firstEdgeIndexes, containmentEdges: edges } = snapshot;
    const { edgeTypeOffset, edgeNameOffset, edgeToNodeOffset, edgeInternalType, edgeWeakType } = snapshot;
    /** A WeakMap's value lives only while both its key and the map do. */
    const halfReached = new Set<string>();
    /** A root's hold on a single object, and the browser's on a detached node, must not hide the page's own way to it. */
    const later: [from: number, edge: number, to: number][] = [];
    let next = 0;
    const reach = (from: number, edge: number, to: number): void => {
      parents[to] = from;
      this.#parentEdges[to] = edge;
      order.push(to);
    };
    const spread = (): void => {
      for (; next < order.length; next++) {
        const from = order[next] as number;
        const isRoot = this.node(from).isSynthetic();
        const isBrowsers = this.node(from).isNative() && this.node(from).detachedness() !== DETACHED;
        const end = firstEdgeIndexes[from + 1] as number;
        for (let edge = firstEdgeIndexes[from] as number; edge < end; edge += edgeFieldsCount) {
          const to = edges.getValue(edge + edgeToNodeOffset) / nodeFieldCount;
          const type = edges.getValue(edge + edgeTypeOffset);
          if (parents[to] !== UNREACHED || type === edgeWeakType) continue;
          if (own.has(to) || ENGINE_TYPES.has(this.node(to).type())) continue;
          if (type === edgeInternalType) {
            const name = edges.getValue(edge + edgeNameOffset);
            if (isRoot && HELD_BY_INSPECTOR.test(snapshot.strings[name] ?? '')) continue;
            const pair = snapshot.tryParseWeakMapEdgeName(name)?.duplicatedPart;
            if (pair && halfReached.size < halfReached.add(pair).size) continue;
          }
          const isAside = isRoot
            ? !this.node(to).isSynthetic() && !this.#isWorld(to)
            : isBrowsers && this.isDetached(to);
          if (isAside) later.push([from, edge, to]);
          else reach(from, edge, to);
        }
      }
    };
    const root = snapshot.rootNodeIndex / nodeFieldCount;
    reach(root, 0, root);
    spread();
    for (const [from, edge, to] of later) if (parents[to] === UNREACHED) reach(from, edge, to);
    spread();
  }

  #isWorld(ordinal: number): boolean {
    return this.node(ordinal).rawName().startsWith('system / NativeContext');
  }
}
