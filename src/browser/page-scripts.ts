import { HOOK_URL } from '../core/page-api.ts';
import { PACKAGE_ROOT } from '../core/runtime.ts';

export interface PageScripts {
  /** Runs in each document's isolated world. */
  api: string;
  /** Runs in the page's own world. */
  timerHook: string;
}

/** One of `src/injected`'s entry points as a script. */
export async function bundleInjected(entry: string): Promise<string> {
  const { outputs } = await Bun.build({
    entrypoints: [`${PACKAGE_ROOT}/src/injected/${entry}`],
    target: 'browser',
    format: 'iife',
    minify: true,
  });
  return (outputs[0] as Bun.BuildArtifact).text();
}

let bundling: Promise<PageScripts> | undefined;

export function pageScripts(): Promise<PageScripts> {
  return (bundling ??= Promise.all([bundleInjected('main.ts'), bundleInjected('timer-hook.ts')]).then(
    ([api, hook]) => ({
      api: `${api}\n//# sourceURL=pagehand://api`,
      timerHook: `${hook}\n//# sourceURL=${HOOK_URL}`,
    }),
  ));
}
