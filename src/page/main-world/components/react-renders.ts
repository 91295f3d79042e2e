/** Hears of React's commits through a setter on each root's `current`, which needs no reload and no dev build. */
import { definitionOf, isComponent, reactField, stateOf, TAG, type ContextRead, type Fiber } from './react.ts';
import { changes, type Cause, type Tally } from './tally.ts';
import type { Fields } from './values.ts';

const PERFORMED_WORK = 1;

function contextsOf({ dependencies }: Fiber): Fields {
  const values: Fields = {};
  let count = 0;
  for (let read: ContextRead | null | undefined = dependencies?.firstContext; read; read = read.next)
    values[read.context.displayName ?? `#${++count}`] = read.memoizedValue;
  return values;
}

function causesOf(fiber: Fiber, before: Fiber | null): Cause[] {
  if (!before) return [{ kind: 'mount' }];
  const causes = [
    ...changes('state', stateOf(before), stateOf(fiber)),
    ...changes('context', contextsOf(before), contextsOf(fiber)),
    ...changes('prop', before.memoizedProps ?? {}, fiber.memoizedProps ?? {}),
  ];
  return causes.length > 0 ? causes : [{ kind: before.memoizedProps === fiber.memoizedProps ? 'other' : 'parent' }];
}

function countCommit(root: Fiber, tally: Tally): void {
  const pending = [root];
  for (let fiber = pending.pop(); fiber; fiber = pending.pop()) {
    const { alternate, type, tag, flags, selfBaseDuration, return: parent } = fiber;
    if (isComponent(fiber) && (!alternate || flags & PERFORMED_WORK)) {
      const component = fiber;
      const isMemo = tag === TAG.simpleMemo || parent?.tag === TAG.memo;
      const define = () => ({ ...definitionOf(component, tally.handles), isMemo });
      tally.add(type, define, selfBaseDuration, causesOf(fiber, alternate));
    }
    // Children that were not worked on are the very same fibers, with the flags of an earlier commit.
    if (fiber.child !== alternate?.child)
      for (let child = fiber.child; child; child = child.sibling) pending.push(child);
  }
}

/** Returns what ends it, for each root. */
export function watchReact(tally: Tally): (() => void)[] {
  const containers = [document, ...document.querySelectorAll('*')];
  const roots = containers.flatMap((node) => reactField(node, '__reactContainer$')?.stateNode ?? []) as {
    current: Fiber;
  }[];
  return roots.map((root) => {
    let { current } = root;
    Object.defineProperty(root, 'current', {
      configurable: true,
      get: () => current,
      set(finished: Fiber) {
        current = finished;
        try {
          countCommit(finished, tally);
        } catch (error) {
          // It would end the page's own commit.
          tally.failure ??= String(error);
        }
      },
    });
    return () => Object.defineProperty(root, 'current', { value: current, writable: true });
  });
}
