import { snapshot, snapshotText } from '../../browser/frames/snapshot.ts';
import { navigate, reload, requireLoaded, traverse } from '../../browser/navigation/navigate.ts';
import { arrivalText, type Arrival, type Visit } from '../../browser/navigation/navigation.ts';
import { usageError } from '../../base/errors.ts';
import { Network } from '../network/network.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';

export interface Opened extends Arrival {
  /** The address was a download, so the tab is where it was. */
  stayed?: true;
  snapshot?: string;
}

async function arrive(moved: boolean, from: Visit, { tab, task, settle }: Contexts['tab']): Promise<Opened> {
  await settle();
  if (moved && tab.frames.main.navigation.current !== from) requireLoaded(tab);
  const arrival = await tab.frames.main.navigation.arrival({ task });
  return moved ? arrival : { ...arrival, stayed: true };
}

export function openedText(opened: Opened): string {
  const line = opened.stayed ? `that is a download; the tab stays at ${opened.url}` : arrivalText(opened);
  return opened.snapshot ? `${line}\n${opened.snapshot}` : line;
}

/** For MCP's navigate_page. */
const departure = () => ({
  initScript: arg.text().optional(),
  onBeforeunload: arg.choice('accept', 'dismiss').optional(),
});
const DEPARTURE = ['initScript', 'onBeforeunload'] as const;
const runsScript = ({ initScript }: { initScript?: string }): string | undefined =>
  initScript ? 'an init script' : undefined;

/** Goes somewhere, with a script and an answer that hold for this navigation only. */
async function travel(
  { initScript, onBeforeunload }: { initScript?: string; onBeforeunload?: 'accept' | 'dismiss' },
  context: Contexts['tab'],
  go: () => Promise<boolean>,
): Promise<Opened> {
  const { session, tab, task, report } = context;
  using undo = new DisposableStack();
  if (onBeforeunload) {
    tab.dialogs.answerer = ({ type }) =>
      type === 'beforeunload' ? { accept: onBeforeunload === 'accept' } : undefined;
    undo.defer(() => (tab.dialogs.answerer = undefined));
  }
  if (initScript) {
    const added = await tab.send(tab.cdp, 'Page.addScriptToEvaluateOnNewDocument', { source: initScript }, task);
    undo.defer(() => tab.cdp.post('Page.removeScriptToEvaluateOnNewDocument', added));
  }
  // A form that the page then sends by itself comes later.
  let first: CapturedRequest | undefined;
  undo.use(session.use(Network).started.on((each) => each.tab === tab && each.type === 'Document' && (first ??= each)));
  undo.defer(() => {
    if (first?.method !== 'POST' || first.servedBy === 'cache' || first.failure?.endsWith('ERR_CACHE_MISS')) return;
    const text = `this page is the answer to a form, and the form was sent again (${first.id})`;
    report({ late: [], effects: [{ kind: 'note', text }] });
  });
  const { current } = tab.frames.main.navigation;
  return await arrive(await go(), current, context);
}

function historyCommand(summary: string, step: 1 | -1) {
  return command({
    summary,
    scope: 'tab',
    effect: 'act',
    input: departure,
    unlisted: [...DEPARTURE],
    runsScript,
    run: (input, context) => travel(input, context, () => traverse(context.tab, step, context.task)),
    text: openedText,
  });
}

export const navigation = group({
  title: 'Navigate',
  commands: {
    open: command({
      summary: 'Load a page, starting the browser if need be.',
      details:
        'Reports redirects, the status and the title, and shows the page. An HTTP error page is a success that shows its status; no response is a failure.',
      scope: 'tab',
      effect: 'act',
      step: { when: ({ url }) => url !== undefined, omit: ['interactive', 'urlOptional'] },
      autoStart: true,
      input: () => ({
        url: arg.url().optional(),
        interactive: arg.switch().describe('Show only the controls, as snapshot -i does'),
        urlOptional: arg.switch(),
        ...departure(),
      }),
      positional: ['url'],
      usage: '<url>',
      short: { i: 'interactive' },
      unlisted: ['urlOptional', ...DEPARTURE],
      runsScript,
      examples: ['example.com', 'localhost:3000/orders -i'],
      check({ url, urlOptional }) {
        if (!url && !urlOptional) throw usageError('open needs <url>', 'pagehand open example.com');
      },
      async run({ url, interactive, ...input }, context): Promise<Opened> {
        const { tab, page, task } = context;
        const opened = await travel(input, context, async () => !url || navigate(tab, url, task));
        if (!interactive || !tab.isResponsive) return opened;
        const { lines } = await snapshot(page, { interactive, reveal: context.settings.reveal });
        tab.action.unshown.clear();
        return { ...opened, snapshot: snapshotText(lines) };
      },
      text: openedText,
    }),
    back: historyCommand('Go back in the history.', -1),
    forward: historyCommand('Go forward in the history.', 1),
    reload: command({
      summary: 'Load the page again.',
      scope: 'tab',
      effect: 'act',
      input: () => ({ hard: arg.switch().describe('Ignore the cache'), ...departure() }),
      unlisted: [...DEPARTURE],
      runsScript,
      run: ({ hard = false, ...input }, context) =>
        travel(input, context, () => reload(context.tab, hard, context.task)),
      text: openedText,
    }),
  },
});
