/** What a command line would reach, as far as can be told before it runs. */
import { valuesOf } from '../../command/signature.ts';
import { PATH_KINDS } from '../../command/args.ts';
import type { Invocation } from '../../command/define.ts';

/** Protocol calls that could switch off, or get round, what holds requests to the allowlist. */
const ROUND_THE_LIST = [
  /^(Fetch|Extensions|PWA|Tethering|Cast)\./,
  /^Target\.(?!get|activateTarget$|closeTarget$)/,
  /^Network\.(disable|emulateNetworkConditions|loadNetworkResource|setRequestInterception|continueIntercepted)/,
  /^Page\.(disable|removeScriptToEvaluate|setPrerenderingAllowed)/,
  /^Browser\.executeBrowserCommand$/,
];

/** Protocol calls that take paths, or that give a way to send others unseen. */
const ROUND_THE_FOLDERS = [
  /^(Fetch|Extensions|PWA)\./,
  /^Target\.(?!get|activateTarget$|closeTarget$|createTarget$)/,
  /^(DOM\.setFileInputFiles|Input\.dispatchDragEvent|Network\.loadNetworkResource)$/,
  /^(Browser|Page)\.setDownloadBehavior$/,
];

const NAVIGATES = /^(Page\.navigate|Target\.createTarget)$/;

export function pathsOf(invocation: Invocation): string[] {
  return valuesOf(invocation, ...PATH_KINDS);
}

export function urlsOf(invocation: Invocation): string[] {
  const { method = '', params } = invocation.command.protocolCall?.(invocation.input) ?? {};
  return NAVIGATES.test(method) && typeof params?.url === 'string' ? [params.url] : valuesOf(invocation, 'url');
}

/** The method of a `cdp` command that the guard on domains, or on folders, cannot let through. */
export function refusedMethod(invocation: Invocation, guard: 'domains' | 'folders'): string | undefined {
  const method = invocation.command.protocolCall?.(invocation.input).method;
  const patterns = guard === 'domains' ? ROUND_THE_LIST : ROUND_THE_FOLDERS;
  return method && patterns.some((pattern) => pattern.test(method)) ? method : undefined;
}
