/** Counts renders and their causes, by component. */
import type { Definition, RawCause, RawRenders } from '../../../protocol/features/component-api.ts';
import { Handles, isAlike, type Fields } from './values.ts';

export type Cause = Omit<RawCause, 'count' | 'code'> & { value?: unknown };

export class Tally {
  readonly handles = new Handles();
  /** Why the counts are not whole. */
  failure?: string;
  readonly #byType = new Map<unknown, RawRenders>();

  get all(): RawRenders[] {
    return [...this.#byType.values()];
  }

  add(type: unknown, define: () => Definition & { isMemo?: boolean }, ms: number | undefined, causes: Cause[]): void {
    const renders = this.#byType.get(type) ?? { ...define(), count: 0, causes: [] };
    this.#byType.set(type, renders);
    renders.count++;
    if (ms !== undefined) renders.ms = (renders.ms ?? 0) + ms;
    for (const { kind, name, sameAs, value } of causes) {
      const known = renders.causes.find((each) => each.kind === kind && each.name === name && each.sameAs === sameAs);
      if (known) known.count++;
      else renders.causes.push({ kind, name, sameAs, count: 1, code: sameAs && this.handles.ofFunctions(value)[0] });
    }
  }
}

export function changes(kind: Cause['kind'], before: Fields, after: Fields): Cause[] {
  return Object.keys({ ...before, ...after }).flatMap((name): Cause | [] => {
    const value = after[name];
    if (Object.is(before[name], value)) return [];
    const sameAs = typeof value === 'function' ? 'function' : 'object';
    return { kind, name, value, sameAs: isAlike(before[name], value) ? sameAs : undefined };
  });
}
