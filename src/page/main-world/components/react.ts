/** Reads React's fibers, which every build hangs on its elements. */
import type { Definition, RawComponent, RawInspection, Written } from '../../../protocol/features/component-api.ts';
import { copyFields, isObject, typeName, type Fields, type Handles } from './values.ts';

interface Hook {
  memoizedState: unknown;
  queue?: { lastRenderedReducer?: unknown; getSnapshot?: unknown } | null;
  next?: Hook | null;
}

/** What the server tells of a component that it rendered. */
interface ServerComponent {
  name?: string;
  props?: Fields;
  debugStack?: Error;
}

export interface ContextRead {
  context: { displayName?: string };
  memoizedValue: unknown;
  next: ContextRead | null;
}

export interface Fiber {
  tag: number;
  type: unknown;
  elementType: unknown;
  stateNode: unknown;
  flags: number;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  memoizedProps: Fields | null;
  memoizedState: unknown;
  dependencies: { firstContext: ContextRead | null } | null;
  selfBaseDuration?: number;
  _debugOwner?: Fiber | null;
  _debugStack?: Error | null;
  _debugInfo?: ServerComponent[] | null;
  /** Until React 19. */
  _debugSource?: { fileName: string; lineNumber: number } | null;
}

export const TAG = { function: 0, class: 1, host: 5, forwardRef: 11, memo: 14, simpleMemo: 15 };
const COMPONENT_TAGS = [TAG.function, TAG.class, TAG.forwardRef, TAG.simpleMemo];
const MAX_OWNERS = 8;
const HOOK_CALL = /(?:\[\s*([\w$]+)[^\]=;]*\]\s*=[^;=]*?)?(?<![\w$])(use[A-Z]\w*)["'\])]*\(/g;
const STATE_HOOK = /^use(State|Reducer)$/;
const STATELESS_HOOK = /^use(Ref|Memo|Callback|\w*Effect|EffectEvent|Context|Id|ImperativeHandle|DebugValue)$/;

export const isComponent = (fiber: Fiber): boolean => COMPONENT_TAGS.includes(fiber.tag);
const isProduction = (fiber: Fiber): boolean => !('_debugOwner' in fiber);

/** React's keys end in a random word. */
export function reactField(node: Node, prefix: string): Fiber | undefined {
  const key = Object.keys(node).find((each) => each.startsWith(prefix));
  return key ? (Reflect.get(node, key) as Fiber) : undefined;
}

/** The fiber and its ancestors. Each has a twin that is current on every other commit, which only the root knows. */
function currentPath(fiber: Fiber): Fiber[] {
  const path: Fiber[] = [];
  for (let each: Fiber | null = fiber; each; each = each.return) path.unshift(each);
  let parent = (path[0]?.stateNode as { current?: Fiber } | null)?.current;
  const current = path.slice(1).map((wanted) => {
    let child = parent?.child;
    while (child && child !== wanted && child !== wanted.alternate) child = child.sibling;
    return (parent = child ?? wanted);
  });
  return current.reverse();
}

function functionOf({ type }: Fiber): unknown {
  return isObject(type) ? type.render : type;
}

function hooksOf(fiber: Fiber): Hook[] {
  const hooks: Hook[] = [];
  if (fiber.tag !== TAG.class)
    for (let hook = fiber.memoizedState as Hook['next']; hook; hook = hook.next) hooks.push(hook);
  return hooks;
}

const namesByFunction = new WeakMap<object, (string | undefined)[]>();

/** The variables of a function's state hooks in order, and a gap for each other hook that may hold state. */
function declaredState(fiber: Fiber): (string | undefined)[] {
  const code = functionOf(fiber);
  if (typeof code !== 'function') return [];
  if (!namesByFunction.has(code)) {
    const calls = [...code.toString().matchAll(HOOK_CALL)].filter(([, , hook = '']) => !STATELESS_HOOK.test(hook));
    namesByFunction.set(
      code,
      calls.map(([, variable, hook = '']) => (STATE_HOOK.test(hook) ? (variable ?? '') : undefined)),
    );
  }
  return namesByFunction.get(code) ?? [];
}

const stateHooksOf = (fiber: Fiber): Hook[] => hooksOf(fiber).filter(({ queue }) => queue?.lastRenderedReducer);

function hasOwnStateOnly(fiber: Fiber): boolean {
  return declaredState(fiber).filter((name) => name !== undefined).length === stateHooksOf(fiber).length;
}

/** A custom hook holds any number of states, so only those before the first and after the last are known by name. */
export function stateOf(fiber: Fiber): Fields {
  if (fiber.tag === TAG.class) return isObject(fiber.memoizedState) ? fiber.memoizedState : {};
  const hooks = stateHooksOf(fiber);
  const declared = isProduction(fiber) ? [undefined] : declaredState(fiber);
  const own = declared.filter((name) => name !== undefined);
  const nameAt = (index: number): string | undefined => {
    if (own.length >= hooks.length) return own.length === hooks.length ? own[index] : undefined;
    const fromEnd = declared.length - hooks.length + index;
    if (index < declared.indexOf(undefined)) return declared[index];
    return declared.includes(undefined) && fromEnd > declared.lastIndexOf(undefined) ? declared[fromEnd] : undefined;
  };
  const stores = hooksOf(fiber).filter(({ queue }) => queue?.getSnapshot);
  return Object.fromEntries([
    ...hooks.map(({ memoizedState }, index) => [nameAt(index) || `#${index + 1}`, memoizedState]),
    ...stores.map(({ memoizedState }, index) => [`store ${index + 1}`, memoizedState]),
  ]) as Fields;
}

export function definitionOf(fiber: Fiber, handles: Handles): Definition {
  const code = functionOf(fiber);
  const render: unknown = fiber.tag === TAG.class && (fiber.stateNode as Fields).render;
  return {
    name: typeName(fiber.elementType) || typeName(fiber.type),
    code: handles.ofFunctions(code, render),
    isMinified: isProduction(fiber),
    hasOwnStateOnly: hasOwnStateOnly(fiber),
  };
}

/** React keeps 10,000 stacks a second, and gives the elements past those a placeholder. */
function writtenAt(error: Error | null | undefined): Written[] {
  const [stack = ''] = error?.stack?.split(/\n.*react.stack.bottom.frame/) ?? [];
  return stack && !stack.includes('UnknownOwner') ? [{ stack }] : [];
}

function written(fiber: Fiber): Written[] {
  const places: Written[] = [];
  let each: Fiber | null | undefined = fiber;
  for (let count = 0; each && count < MAX_OWNERS; count++, each = each._debugOwner) {
    const source = each._debugSource;
    const own = source ? [{ file: source.fileName, line: source.lineNumber }] : writtenAt(each._debugStack);
    // Without its own place, an owner's would pass for that.
    if (own.length === 0) break;
    places.push(...own);
  }
  return places;
}

function componentsAt(fiber: Fiber, path: Fiber[], handles: Handles): RawComponent[] {
  const servers = (fiber._debugInfo ?? []).flatMap((server) => {
    const { name, props, debugStack } = server;
    if (!name) return [];
    const draws = path.flatMap((each) => (Object.is(each._debugOwner, server) ? writtenAt(each._debugStack) : []));
    return {
      name,
      code: [],
      isServer: true,
      draws,
      written: writtenAt(debugStack),
      props: copyFields(props ?? {}),
      state: {},
    };
  });
  if (!isComponent(fiber)) return servers.reverse();
  const own = {
    ...definitionOf(fiber, handles),
    written: written(fiber.return?.tag === TAG.memo ? fiber.return : fiber),
    props: copyFields(fiber.memoizedProps ?? {}),
    state: copyFields(stateOf(fiber)),
  };
  return [own, ...servers.reverse()];
}

/** `element` is the nearest that React drew, which `isTarget` says is the one that was asked about. */
export function inspectReact(
  element: Element,
  isTarget: boolean,
  handles: Handles,
): Omit<RawInspection, 'path'> | undefined {
  const stored = reactField(element, '__reactFiber$');
  if (!stored) return undefined;
  const path = currentPath(stored);
  const handlers = path.flatMap(({ tag, type, memoizedProps, stateNode }) =>
    Object.entries((tag === TAG.host && memoizedProps) || {}).flatMap(([event, value]) =>
      /^(on[A-Z]|action$|formAction$)/.test(event) && typeof value === 'function'
        ? { event, code: handles.of(value), on: isTarget && stateNode === element ? undefined : typeName(type) }
        : [],
    ),
  );
  return {
    framework: 'React',
    isProduction: isProduction(stored),
    written: written(path[0] ?? stored),
    components: path.flatMap((fiber) => componentsAt(fiber, path, handles)),
    handlers,
  };
}
