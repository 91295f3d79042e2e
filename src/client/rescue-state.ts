/**
 * `state save` against a daemon of another version. An upgrade has replaced the files that it would load for that, so
 * this asks only for what every version has loaded from its start: the cookies, the tabs and `eval`.
 */
import type { Command, Invocation } from '../command/define.ts';
import type { DaemonLink } from '../ipc/daemon-link.ts';
import { PagehandError } from '../base/errors.ts';
import type { Cookie } from '../features/auth/cookies/cookies.ts';
import type { State } from '../features/auth/state/state-file.ts';
import { statePath, writeState } from '../features/auth/state/state.ts';

const STORAGE = `JSON.stringify({ origin: location.origin, ...Object.fromEntries(['localStorage', 'sessionStorage'].map(
  (area) => [area, Object.entries(window[area]).map(([name, value]) => ({ name, value }))])) })`;

export function rescuingState(invocation: Invocation, link: DaemonLink): Invocation {
  const run: Command['run'] = async ({ state }, context) => {
    const caller = { ...context.caller, output: 'json' as const };
    const ask = async <T>(version: string | undefined, ...argv: string[]): Promise<T> => {
      const answer = await link.ask([...argv, '--reveal', `--session=${invocation.session}`], caller, {}, version);
      const {
        success,
        data,
        error = 'it did not answer',
      } = JSON.parse(typeof answer === 'object' && 'stdout' in answer ? answer.stdout : '{}') as {
        success?: boolean;
        data: T;
        error?: string;
      };
      if (success) return data;
      throw new PagehandError('version-mismatch', `the daemon of the earlier version cannot save the state: ${error}`);
    };
    const { version, tabs = [] } = await ask<{ version: string; tabs?: { id: string; url: string }[] }>(
      undefined,
      'status',
    );
    const cookies = await ask<Cookie[]>(version, 'cookies', 'list', '--all');
    const origins = new Map<string, State['origins'][number]>();
    for (const { id } of tabs.filter(({ url }) => url.startsWith('http'))) {
      const storage = JSON.parse(
        await ask<string>(version, 'eval', STORAGE, `--tab=${id}`),
      ) as State['origins'][number];
      origins.set(storage.origin, storage);
    }
    const path = statePath(state as string, context);
    const counts = await writeState(path, { cookies, origins: [...origins.values()] }, context);
    return {
      path,
      ...counts,
      omitted: [`IndexedDB, and the storage of sites that are not open (the daemon is of ${version})`],
    };
  };
  return { ...invocation, command: { ...invocation.command, scope: 'none', run } };
}
