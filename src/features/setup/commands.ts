import { existsSync } from 'node:fs';
import { WINDOWS } from '../../ipc/paths.ts';
import { PACKAGE_ROOT } from '../../ipc/runtime.ts';
import { findBrowser } from '../../launch/local/find-browser.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';

/** In a checkout the launcher belongs to git, and it must go on running the source as that changes. */
function clientName(): string {
  if (WINDOWS) return 'pagehand.exe';
  return existsSync(`${PACKAGE_ROOT}/.git`) ? 'pagehand-compiled' : 'pagehand';
}

export const install = group({
  title: 'Browsers',
  commands: {
    install: command({
      summary:
        'Compile the client, which saves some milliseconds on each command, and fetch a browser if there is none.',
      details: 'Optional. Run it again after an upgrade, which puts the launcher back.',
      scope: 'none',
      inClient: true,
      effect: 'act',
      timeout: 120_000,
      input: () => ({
        browser: arg.switch().describe('Fetch Chrome for Testing even if there is a browser'),
        withDeps: arg.switch().describe("Also install Chrome's system libraries (Debian and Ubuntu, as root)"),
      }),
      async run({ browser, withDeps }, { caller, paths, settings, task, note }) {
        const client = await (await import('./compile-client.ts')).compileClient(clientName());
        const found = settings.executablePath ?? (await findBrowser(caller.env, paths.home));
        if (found && !browser && !withDeps) return { client, browser: found };
        const { downloadChrome } = await import('../../launch/local/download.ts');
        const fetched = await downloadChrome(paths.home, caller.env, task, withDeps).catch((error: unknown) => {
          note(`the client was compiled: ${client}`);
          throw error;
        });
        return { client, browser: fetched };
      },
      text: ({ client, browser }) => `client ${client}\nbrowser ${browser}`,
    }),
  },
});
