import { formatDuration } from '../../base/duration.ts';
import { PagehandError } from '../../base/errors.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';
import { rowsOf, rowsText } from '../console/views.ts';
import { Traffic } from '../network/capture/traffic.ts';
import { Network } from '../network/network.ts';
import { DevServer, updateText, type Update } from './dev-server.ts';

/** A page that keeps asking for things has had its update long before. */
const APPLY_TIMEOUT_MS = 5000;

async function nextUpdate({ session, page, tab, task, browser }: Contexts['tab']): Promise<Update> {
  const latest = (): Update | undefined => session.use(DevServer).latest(tab);
  const hasCome = (): boolean => latest()?.isTold === false;
  const isListening = session
    .use(Network)
    .list(tab)
    .some(({ isStream }) => isStream);
  if (!hasCome() && !isListening && !latest())
    throw new PagehandError(
      'no-dev-server',
      'this page has no socket on which a dev server could update it',
      'pagehand reload',
    );
  if (await browser.activity.changed.until(hasCome, task, page.remainingMs)) return latest() as Update;
  const last = latest();
  const ago = last && formatDuration(Math.round((performance.now() - last.at) / 1000) * 1000);
  const earlier = last ? `; an earlier reply named the last one, a ${updateText(last)} ${ago} ago` : '';
  throw new PagehandError(
    'timeout',
    `timed out waiting for a hot update${earlier}`,
    'check that the file is saved, and that this page uses it',
  );
}

export const devServer = group({
  title: 'Wait',
  features: [DevServer],
  commands: {
    'wait update': command({
      summary: "Wait until a dev server's hot update has reached the page.",
      details:
        'For Vite, Next and webpack. An update that has come counts until a reply has named it, so save the file first. It fails if Vite or Next could not compile the change.',
      scope: 'tab',
      effect: 'read',
      immediate: true,
      input: () => ({ ms: arg.duration().optional() }),
      positional: ['ms'],
      examples: ['10s'],
      timeout: ({ ms }) => ms,
      async run(_, context) {
        const { session, page, tab, task, note } = context;
        const update = await nextUpdate(context);
        // The page now fetches the new code, or loads again.
        using traffic = new Traffic(session.use(Network), tab);
        const isQuiet = await traffic.quiet(task, Math.min(APPLY_TIMEOUT_MS, page.remainingMs));
        if (!isQuiet) note('the page is still making requests, so the update may not be whole yet');
        update.isTold = true;
        return { files: [...update.files], errors: await rowsOf(session, update.compileErrors, {}, task) };
      },
      text: ({ files, errors }) => (errors.length > 0 ? rowsText(errors, true) : updateText({ files: new Set(files) })),
      failure: ({ errors }) =>
        errors.length > 0
          ? new PagehandError('compile-error', 'the dev server could not compile the change')
          : undefined,
    }),
  },
});
