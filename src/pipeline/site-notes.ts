import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Invocation, Outcome } from '../command/define.ts';
import { findWorkspace } from '../config/workspace.ts';
import type { Session } from '../session/session.ts';
import type { Runner } from './execute.ts';

const visitedHosts = new WeakMap<Session, Set<string>>();

/** Names the project's notes on a site, in the reply to the first action that finds a session there. */
export function pointToSiteNotes({ command, settings }: Invocation, outcome: Outcome, { host, caller }: Runner): void {
  const session = host?.current;
  if (!session || command.effect !== 'act' || settings.quiet) return;
  const { tabs, selected } = session.browser;
  const url = URL.parse((tabs.find(({ id }) => id === settings.tab) ?? selected)?.url ?? '');
  const visited = visitedHosts.get(session) ?? new Set();
  if (!url?.host || visited.has(url.host)) return;
  visitedHosts.set(session, visited.add(url.host));

  const workspace = findWorkspace(caller);
  const names = [url.host, url.host.replace(':', '_'), url.hostname, url.hostname.replace(/^www\./, '')];
  const path = workspace && names.map((name) => join(workspace, 'sites', `${name}.md`)).find(existsSync);
  if (path) outcome.effects.unshift({ kind: 'note', text: `notes on this site: ${path}`, path });
}
