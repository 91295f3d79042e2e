/** What was going on when a command failed, kept for whoever looks into it later. It is masked even under `--reveal`. */
import type { Redactor } from '../security/redactor.ts';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Invocation, Outcome } from '../command/define.ts';
import { maskedLine } from '../command/signature.ts';
import { messageOf } from '../base/errors.ts';
import { privateDir, writeWhole } from '../store/files.ts';
import { homeDir } from '../ipc/paths.ts';
import { MASK, truncate } from '../base/text.ts';
import { findWorkspace } from '../config/workspace.ts';
import { Console } from '../features/console/console.ts';
import { messageLine } from '../features/console/lines.ts';
import { requestLine } from '../features/network/lines.ts';
import { Network } from '../features/network/network.ts';
import type { Session } from '../session/session.ts';
import type { Runner } from './execute.ts';

const KEPT_TRACES = 20;
const KEPT_LINES = 20;
const MAX_LINE_LENGTH = 400;
const TRACE_NAME = /^\d{8}T\d{6}\.\d{3}Z$/;

let lastTime = 0;

/** Adds the trace's path to the outcome's notes. Bad usage and cancelling leave none, since nothing went wrong. */
export function leaveTrace(
  invocation: Invocation,
  { error, notes }: Outcome,
  { caller, host }: Runner,
  redactor: Redactor,
): void {
  if (!error || /^(usage|cancelled|not-allowed)$/.test(error.code)) return;
  if (!/^(|0|false)$/i.test(caller.env.PAGEHAND_NO_TRACE ?? '')) return;
  const { settings } = invocation;
  const time = new Date((lastTime = Math.max(Date.now(), lastTime + 1))).toISOString();
  let folder: string | undefined;
  try {
    const trace = {
      version: 1,
      time,
      command: maskedLine(invocation, redactor),
      error: { code: error.code, cause: settings.reveal ? MASK : truncate(error.message, 4000) },
      ...(host?.current && recentIn(host.current, settings.tab)),
    };
    const traces = privateDir(join(findWorkspace(caller) ?? privateDir(homeDir(caller)), 'traces'));
    folder = privateDir(join(traces, time.replace(/[-:]/g, '')));
    const path = join(folder, 'trace.json');
    writeWhole(path, `${JSON.stringify({ ...redactor.data(trace), session: invocation.session }, null, 2)}\n`, 0o600);
    const old = readdirSync(traces)
      .filter((name) => TRACE_NAME.test(name))
      .toSorted()
      .slice(0, -KEPT_TRACES);
    for (const name of old) rmSync(join(traces, name), { recursive: true, force: true });
    notes.push(`trace ${path}`);
  } catch (problem) {
    // An empty one would push a real trace out of the last 20.
    if (folder) rmSync(folder, { recursive: true, force: true });
    notes.push(`no trace was saved: ${messageOf(problem)}`);
  }
}

/** From buffers only: the page may be what has stopped answering. */
function recentIn(session: Session, tabId: string | undefined): object {
  const { tabs, selected, activity } = session.browser;
  const tab = tabs.find(({ id }) => id === tabId) ?? selected;
  const last = <T>(all: T[], line: (each: T) => string): string[] =>
    all.slice(-KEPT_LINES).map((each) => truncate(line(each), MAX_LINE_LENGTH));
  const events = last(activity.events, ({ time, tab: id, text }) =>
    [new Date(time).toISOString(), id, text].filter(Boolean).join(' '),
  );
  if (!tab) return { events };
  return {
    tab: tab.id,
    url: truncate(tab.url, MAX_LINE_LENGTH),
    events,
    requests: last(session.use(Network).list(tab, { preserved: true }), requestLine),
    console: last(session.use(Console).list(tab, { preserved: true }), (message) => messageLine(message)),
  };
}
