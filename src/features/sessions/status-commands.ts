import { dialogText } from '../../browser/tabs/dialogs.ts';
import { shortUrl } from '../../browser/navigation/navigation.ts';
import { askDaemon } from '../../ipc/daemon-link.ts';
import { kebabCase } from '../../config/flags.ts';
import { sessionPaths, type SessionPaths } from '../../ipc/paths.ts';
import { liveRecord } from '../../ipc/processes.ts';
import { listRecords, otherSessionsNote, readRecord } from '../../ipc/session-record.ts';
import { plural } from '../../base/text.ts';
import { VERSION } from '../../base/version.ts';
import type { SessionHost } from '../../session/host.ts';
import { flagsToKeep } from '../../session/launch-flags.ts';
import { command, group } from '../../command/define.ts';

type State = ReturnType<typeof stateOf>;

function stateOf(session: string, paths: SessionPaths, host: SessionHost | undefined) {
  if (!host?.current) {
    const record = host ? undefined : readRecord(paths.record);
    /** The id of a daemon that is alive and does not answer. */
    const stuckPid = record && !record.ended ? liveRecord(paths)?.pid : undefined;
    const ended = host?.lost ?? (record && !stuckPid ? (record.ended ?? 'its daemon was killed') : undefined);
    return { session, running: false as const, starting: host?.isStarting ?? false, ended, stuckPid };
  }
  const { browser, settings } = host.current;
  return {
    session,
    running: true as const,
    version: VERSION,
    pid: process.pid,
    browser: browser.version.product,
    browserPid: browser.endpoint.pid,
    endpoint: browser.endpoint.description,
    profile: settings.profile,
    /** Names only: their values may be secrets. */
    flags: Object.keys(flagsToKeep(settings).flags).map((name) => `--${kebabCase(name)}`),
    selected: browser.selected?.id,
    tabs: browser.tabs.map(({ id, url, crashed, dialogs }) => ({
      id,
      url: shortUrl(url),
      crashed,
      dialog: dialogs.open,
    })),
  };
}

function idleText({ starting, ended, stuckPid }: State & { running: false }): string {
  if (stuckPid) return `not answering: its daemon (pid ${stuckPid}) is busy or stuck, and close ends it`;
  return `${starting ? 'starting' : 'not running'}${ended ? `: ${ended}` : ''}`;
}

function stateText(state: State): string {
  if (!state.running) return `session ${state.session} is ${idleText(state)}`;
  const { session, pid, browser, endpoint, browserPid, profile, flags, selected, tabs } = state;
  const shown = flags.map((flag) => (flag === '--profile' ? `${flag} ${profile}` : flag));
  return [
    [`session ${session} is running (daemon pid ${pid}) with ${plural(tabs.length, 'tab')}`],
    [browser, endpoint, browserPid && `(pid ${browserPid})`, shown.length > 0 && `with ${shown.join(', ')}`],
    ...tabs.map(({ id, url, crashed, dialog }) => [
      id === selected ? '*' : ' ',
      id,
      url,
      crashed && '(crashed)',
      dialog && `(blocked by ${dialogText(dialog)})`,
    ]),
  ]
    .map((words) => words.filter(Boolean).join(' '))
    .join('\n');
}

function summaryText(state: State): string {
  if (!state.running) return `${state.session} ${idleText(state)}`;
  const { session, browser, endpoint, browserPid, profile, selected, tabs } = state;
  const url = tabs.find(({ id }) => id === selected)?.url;
  const parts = [
    session,
    browser,
    !browserPid && endpoint,
    profile && `(profile ${profile})`,
    plural(tabs.length, 'tab'),
    url,
  ];
  return parts.filter(Boolean).join(' ');
}

export const status = group({
  title: 'Browsers',
  commands: {
    status: command({
      summary: 'Whether the session is running, and with what. It starts nothing.',
      scope: 'daemon',
      publicKeys: ['session'],
      effect: 'read',
      worksWithoutDaemon: true,
      config: 'lenient',
      run(_, { host, paths, sessionName, note }) {
        if (!host?.current) otherSessionsNote(paths).forEach(note);
        return stateOf(sessionName, paths, host);
      },
      text: stateText,
    }),
    'session list': command({
      summary: 'Every session, with its browser and its page. It starts nothing.',
      scope: 'daemon',
      publicKeys: ['session'],
      effect: 'read',
      worksWithoutDaemon: true,
      run(_, { paths, caller }) {
        const names = listRecords(paths.home).map(({ session }) => session);
        const states = names.toSorted().map(async (session): Promise<State> => {
          const theirs = sessionPaths(paths.home, session);
          const reply = await askDaemon(theirs, ['status', '--json', `--session=${session}`], caller);
          return (reply && (JSON.parse(reply.stdout) as { data?: State }).data) ?? stateOf(session, theirs, undefined);
        });
        return Promise.all(states);
      },
      text: (states) => states.map(summaryText).join('\n') || 'no session is running',
    }),
  },
});
