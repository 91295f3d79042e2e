/** Hears of Vue's renders by wrapping each instance's render function, in dev and production builds alike. */
import { changes, type Cause, type Tally } from './tally.ts';
import { copy, isObject, unwrapped, type Fields } from './values.ts';
import { childrenOf, definitionOf, propsOf, stateOf, vueRoots, type Instance, type VNode } from './vue.ts';

/** Vue's data changes in place, so each value is kept with its content. */
function capture(fields: Fields): { values: Fields; contents: Record<string, string> } {
  const entries = Object.entries(fields).map(([name, value]) => [name, unwrapped(value)] as const);
  const contents = entries.map(([name, value]) => [name, isObject(value) ? JSON.stringify(copy(value)) : ''] as const);
  return { values: Object.fromEntries(entries), contents: Object.fromEntries(contents) };
}

function differences(kind: Cause['kind'], before: ReturnType<typeof capture>, after: typeof before): Cause[] {
  const mutated = Object.keys(after.values).filter(
    (name) => before.values[name] === after.values[name] && before.contents[name] !== after.contents[name],
  );
  return [...changes(kind, before.values, after.values), ...mutated.map((name) => ({ kind, name }))];
}

/** Returns what ends it, if the page has an app. */
export function watchVue(tally: Tally): (() => void)[] {
  const originals = new Map<Instance, Instance['render']>();
  let isScanDue = false;

  function watch(instance: Instance, isNew: boolean): void {
    const { render, type } = instance;
    originals.set(instance, render);
    const define = () => definitionOf({ ...instance, render }, tally.handles);
    if (isNew) tally.add(type, define, undefined, [{ kind: 'mount' }]);
    if (!render) return;
    let [props, state] = [capture(propsOf(instance)), capture(stateOf(instance))];
    instance.render = new Proxy(render, {
      apply(target, self, args) {
        const [oldProps, oldState] = [props, state];
        [props, state] = [capture(propsOf(instance)), capture(stateOf(instance))];
        const causes = [...differences('state', oldState, state), ...differences('prop', oldProps, props)];
        // Once this flush is over, the components that it mounted are in the tree.
        if (!isScanDue) queueMicrotask(() => scan(true));
        isScanDue = true;
        const start = performance.now();
        const tree: unknown = Reflect.apply(target, self, args);
        tally.add(type, define, performance.now() - start, causes.length > 0 ? causes : [{ kind: 'other' }]);
        return tree;
      },
    });
  }

  function scan(isNew: boolean): void {
    isScanDue = false;
    const visit = (vnode: VNode): void => {
      if (vnode.component && !originals.has(vnode.component)) watch(vnode.component, isNew);
      childrenOf(vnode).forEach(visit);
    };
    vueRoots().forEach(visit);
  }

  scan(false);
  return originals.size > 0 ? [() => originals.forEach((render, instance) => (instance.render = render))] : [];
}
