import { existsSync } from 'node:fs';

import { toPagehandError } from '../../base/errors.ts';
import { WINDOWS } from '../../ipc/paths.ts';
import { LAUNCHER, PACKAGE_ROOT } from '../../ipc/runtime.ts';
import { chooseBrowser, shouldFetch } from '../../launch/local/find-browser.ts';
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
      timeout: 600_000,
      input: () => ({
        browser: arg.switch().describe('Fetch Chrome for Testing even if there is a browser'),
        withDeps: arg.switch().describe("Also install Chrome's system libraries (Debian and Ubuntu; it asks sudo)"),
      }),
      async run({ browser, withDeps }, { caller, paths, settings, task, note }) {
        const { env } = caller;
        const { compileClient } = await import('./compile-client.ts');
        // Pagehand works without it, and a user who may not write to the package still needs a browser.
        const client = await compileClient(clientName()).catch((error: unknown) => {
          const { message, next } = toPagehandError(error);
          note(`the client was not compiled: ${message}; for that, ${next}`);
          return LAUNCHER;
        });
        if (!browser && !withDeps && !shouldFetch(settings, env, paths.home))
          return { client, browser: chooseBrowser(settings, env, paths.home) as string };
        try {
          const fetched = await (await import('../../launch/local/download.ts')).downloadChrome(paths.home, env, task);
          if (withDeps) await task.race((await import('./system-libraries.ts')).installLibraries(fetched, env));
          return { client, browser: fetched };
        } catch (error) {
          note(`the client is ${client}`);
          throw error;
        }
      },
      text: ({ client, browser }) => `client ${client}\nbrowser ${browser}`,
    }),
  },
});
