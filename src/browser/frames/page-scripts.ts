import { HOOK_URL, OWN_SCHEME } from '../../protocol/page-api.ts';
import { PACKAGE_ROOT } from '../../ipc/runtime.ts';

export interface PageScripts {
  /** Runs in each document's isolated world. */
  api: string;
  /** Runs in the page's own world. */
  hooks: string;
}

/** An entry point under `src` as one script. */
export async function bundle(entry: string): Promise<string> {
  const { outputs } = await Bun.build({
    entrypoints: [`${PACKAGE_ROOT}/src/${entry}`],
    target: 'browser',
    format: 'iife',
    minify: true,
  });
  return (outputs[0] as Bun.BuildArtifact).text();
}

/** One of `src/page`'s entry points as a script. */
export const bundleInjected = (entry: string): Promise<string> => bundle(`page/${entry}`);

const bundles = new Map<string, Promise<string>>();

/** A script of `src/page` that sets `entry`, as a function for `Runtime.callFunctionOn`. Stacks show it as `label`. */
export async function injectedFunction(file: string, label: string): Promise<string> {
  const code = await bundles.getOrInsertComputed(file, bundleInjected);
  return `function (...args) { let entry; ${code}; return entry(...args)\n//# sourceURL=${OWN_SCHEME}//${label}\n}`;
}

/**
 * Each use of a global of the page is a lookup through the browser, and a walk makes several for every element.
 * `document` cannot be kept so: a popup's window outlives its first, blank document.
 */
const HOT_GLOBALS = `getComputedStyle, Node, Element, Text, ShadowRoot, HTMLElement, HTMLSlotElement, HTMLInputElement,
  HTMLSelectElement, HTMLTextAreaElement, HTMLDetailsElement, HTMLBodyElement, Map, Set, Object, Math, JSON`;

let bundling: Promise<PageScripts> | undefined;

export function pageScripts(): Promise<PageScripts> {
  return (bundling ??= Promise.all([bundleInjected('main.ts'), bundleInjected('main-world/main.ts')]).then(
    ([api, hooks]) => ({
      api: `{ const { ${HOT_GLOBALS} } = globalThis; ${api} }\n//# sourceURL=${OWN_SCHEME}//api`,
      hooks: `${hooks}\n//# sourceURL=${HOOK_URL}`,
    }),
  ));
}
