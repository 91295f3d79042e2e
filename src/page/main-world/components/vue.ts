/** Reads Vue 3's tree from the element that the app is mounted on, since only a dev build marks the others. */
import type { Definition, RawInspection } from '../../../protocol/features/component-api.ts';
import { copyFields, isObject, typeName, unwrapped, type Fields, type Handles } from './values.ts';

export interface VNode {
  type: unknown;
  el: Node | null;
  props: Fields | null;
  children: unknown;
  component: Instance | null;
  suspense: { activeBranch: VNode | null } | null;
}

export interface Instance {
  type: Fields;
  subTree: VNode;
  props: Fields;
  attrs: Fields;
  data: Fields;
  setupState: Fields;
  render: ((...args: unknown[]) => unknown) | null;
}

export const rootOf = (element: Element): VNode | undefined =>
  '__vue_app__' in element ? (Reflect.get(element, '_vnode') as VNode | undefined) : undefined;

export function childrenOf({ component, suspense, children }: VNode): VNode[] {
  const all: unknown[] = [component?.subTree ?? suspense?.activeBranch ?? children].flat();
  return all.filter((each): each is Fields & VNode => isObject(each) && each.__v_isVNode === true);
}

export function definitionOf({ type, render }: Instance, handles: Handles): Definition {
  const file = typeof type.__file === 'string' ? type.__file : undefined;
  const code = handles.ofFunctions(type, type.setup, render);
  return { name: typeof type.name === 'string' ? type.name : typeName({ __name: type.__name }), code, file };
}

/** `<script setup>` exposes its imports and functions too. */
export function stateOf({ data, setupState }: Instance): Fields {
  const isState = ([, value]: [string, unknown]): boolean =>
    typeof value !== 'function' && !(isObject(value) && ('render' in value || 'setup' in value));
  const entries = [data, setupState].flatMap((holder) =>
    Object.entries(Object.getOwnPropertyDescriptors(unwrapped(holder))).flatMap(([key, field]): [string, unknown][] =>
      'value' in field && field.enumerable ? [[key, unwrapped(field.value)]] : [],
    ),
  );
  return Object.fromEntries(entries.filter(isState));
}

export const propsOf = ({ props, attrs }: Instance): Fields => ({ ...(unwrapped(props) as Fields), ...attrs });

/** The nodes from the element's up to the root. */
function pathTo(element: Element, vnode: VNode): VNode[] | undefined {
  if (vnode.el === element && typeof vnode.type === 'string') return [vnode];
  for (const child of childrenOf(vnode)) {
    const path = pathTo(element, child);
    if (path) return [...path, vnode];
  }
  return undefined;
}

export function inspectVue(
  element: Element,
  isTarget: boolean,
  handles: Handles,
): Omit<RawInspection, 'path'> | undefined {
  // A teleported element is outside its app's.
  const path = vueRoots()
    .map((root) => pathTo(element, root))
    .find(Boolean);
  if (!path) return undefined;
  const instances = path.flatMap(({ component }) => component ?? []);
  const handlers = path.flatMap(({ type, props, el, component }) =>
    Object.entries(props ?? {}).flatMap(([event, value]) => {
      const on = isTarget && el === element && !component ? undefined : typeName(type);
      return /^on[A-Z]/.test(event) ? handles.ofFunctions(...[value].flat()).map((code) => ({ event, code, on })) : [];
    }),
  );
  return {
    framework: 'Vue',
    isProduction: !('__vnode' in element),
    written: [],
    components: instances.map((instance) => ({
      ...definitionOf(instance, handles),
      written: [],
      props: copyFields(propsOf(instance)),
      state: copyFields(stateOf(instance)),
    })),
    handlers,
  };
}

export function vueRoots(): VNode[] {
  return [...document.querySelectorAll('[data-v-app], body, body > *')].flatMap((each) => rootOf(each) ?? []);
}
