/**
 * Announces each element that gets a click listener. The protocol can list them too, but only among all the page's
 * listeners, of which a real app has tens of thousands.
 */
import { CLICK_EVENTS } from '../../protocol/page-api.ts';
import { announceElement, hook, hookAccessor } from './hooks.ts';

const types: Record<string, true> = Object.create(null) as Record<string, true>;
const { apply } = Reflect;
const { has, add } = WeakSet.prototype;
const announced = new WeakSet<object>();

function note(target: unknown, listener: unknown): void {
  if (!listener || !target || apply(has, announced, [target])) return;
  apply(add, announced, [target]);
  announceElement(target as EventTarget);
}

export function hookClickListeners(): void {
  hook(EventTarget.prototype, 'addEventListener', (args, _result, target) => {
    if (typeof args[0] === 'string' && types[args[0]]) note(target, args[1]);
  });
  for (const type of CLICK_EVENTS) {
    types[type] = true;
    for (const { prototype } of [HTMLElement, SVGElement])
      hookAccessor<GlobalEventHandlers>(prototype, `on${type}`, 'set', (args, _result, target) =>
        note(target, args[0]),
      );
  }
}
