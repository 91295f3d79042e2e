import { rmSync } from 'node:fs';
import { shortUrl } from '../browser/navigation.ts';
import { dialogText } from '../browser/dialogs.ts';
import { askDaemon } from '../core/daemon-link.ts';
import { listRecords, readRecord } from '../core/session-record.ts';
import { sessionPaths } from '../core/paths.ts';
import { plural } from '../core/text.ts';
import { VERSION } from '../core/version.ts';
import { sweep } from '../launch/sweep.ts';
import { command, group } from './define.ts';

export const lifecycle = group({
  title: 'Navigate',
  commands: {
    close: command({
      summary: 'End the session, or with --all every session.',
      details:
        'Returns once the browser and the daemon are gone. A browser that Pagehand did not start is only let go of.',
      scope: 'daemon',
      effect: 'act',
      async run(_, { host, paths, settings, caller }) {
        const own = settings.session ?? 'default';
        const others = settings.all ? listRecords(paths.home).filter(({ session }) => session !== own) : [];
        const closing = others.map(async ({ session }) => {
          const theirs = sessionPaths(paths.home, session);
          if (await askDaemon(theirs, ['close', '--all=false', '--session', session], caller)) return [session];
          await sweep(theirs);
          rmSync(theirs.record, { force: true });
          return [];
        });
        const closed = [...(host ? [own] : []), ...(await Promise.all(closing)).flat()];
        await (host ? host.stop() : readRecord(paths.record) && sweep(paths));
        rmSync(paths.record, { force: true });
        host?.leaving.emit();
        return { closed };
      },
      text: ({ closed }) =>
        closed.length === 0 ? 'no session was running' : closed.length === 1 ? 'closed' : `closed ${closed.join(', ')}`,
    }),
    restart: command({
      summary: 'Start a fresh browser, with any new launch flags.',
      details: 'Launch flags that are not given again stay as they were.',
      scope: 'session',
      effect: 'act',
      restarts: true,
      revives: true,
      run: (_, { browser }) => ({ browser: browser.version.product, tab: browser.tab().id }),
      text: ({ browser, tab }) => `started ${browser} with the empty tab ${tab}`,
    }),
  },
});

export const status = group({
  title: 'Browsers',
  commands: {
    status: command({
      summary: 'Whether the session is running, and with what. It starts nothing.',
      scope: 'daemon',
      effect: 'read',
      run(_, { host, paths, settings }) {
        const session = settings.session ?? 'default';
        const browser = host?.current?.browser;
        if (!browser) {
          const record = host ? undefined : readRecord(paths.record);
          const ended = host?.lost ?? (record && (record.ended ?? 'its daemon was killed'));
          return { session, running: false as const, starting: host?.isStarting ?? false, ended };
        }
        return {
          session,
          running: true as const,
          version: VERSION,
          pid: process.pid,
          browser: browser.version.product,
          browserPid: browser.endpoint.pid,
          endpoint: browser.endpoint.description,
          selected: browser.selected?.id,
          tabs: browser.tabs.map(({ id, url, crashed, dialogs }) => ({
            id,
            url: shortUrl(url),
            crashed,
            dialog: dialogs.open,
          })),
        };
      },
      text(state) {
        if (!state.running)
          return `session ${state.session} is ${state.starting ? 'starting' : 'not running'}${state.ended ? `: ${state.ended}` : ''}`;
        const tabs = state.tabs.map(({ id, url, crashed, dialog }) =>
          [
            id === state.selected ? '*' : ' ',
            id,
            url,
            crashed && '(crashed)',
            dialog && `(blocked by ${dialogText(dialog)})`,
          ]
            .filter(Boolean)
            .join(' '),
        );
        const browser = `${state.browser} ${state.endpoint}${state.browserPid ? ` (pid ${state.browserPid})` : ''}`;
        return [
          `session ${state.session} is running (daemon pid ${state.pid}) with ${plural(tabs.length, 'tab')}`,
          browser,
          ...tabs,
        ].join('\n');
      },
    }),
  },
});
