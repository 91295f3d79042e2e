/** Runs in the page's own world: starts counting renders, and returns the function that ends it and answers. */
import type { Packed } from '../../../protocol/features/component-api.ts';
import { watchReact } from './react-renders.ts';
import { Tally } from './tally.ts';
import { watchVue } from './vue-renders.ts';

/** Declared by the function that this script is pasted into. */
declare let entry: () => (() => Packed) | undefined;

entry = () => {
  const tally = new Tally();
  const stops = [...watchReact(tally), ...watchVue(tally)];
  if (stops.length === 0) return undefined;
  return () => {
    for (const stop of stops.splice(0)) stop();
    return tally.handles.pack({ renders: tally.all, failure: tally.failure });
  };
};

export type Entry = typeof entry;
