import { bundleInjected } from '../browser/page-scripts.ts';
import { OWN_SCHEME } from './source-maps/position.ts';

const bundles = new Map<string, Promise<string>>();

/** A script of `src/injected` that sets `entry`, as a function for `Runtime.callFunctionOn`. Stacks show it as `label`. */
export async function injectedFunction(file: string, label: string): Promise<string> {
  const code = await bundles.getOrInsertComputed(file, bundleInjected);
  return `function (...args) { let entry; ${code}; return entry(...args)\n//# sourceURL=${OWN_SCHEME}//${label}\n}`;
}
