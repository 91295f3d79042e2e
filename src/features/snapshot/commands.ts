import { noteShown, takeDeferred } from '../../session/changes.ts';
import { diffSnapshots, type Line, refsOn, snapshot, snapshotText } from '../../browser/frames/snapshot.ts';
import type { Effect } from '../../base/effect.ts';
import { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { plural } from '../../base/text.ts';
import { annotatedScreenshot } from '../screenshots/annotate.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';

/** The last snapshot of each tab, for each choice of flags. */
const lastSnapshots = new WeakMap<Tab, Map<string, Line[]>>();
const MAX_KEPT_SNAPSHOTS = 8;
const PARSE_TIMEOUT_MS = 2000;

/** Until its HTML has been read to the end, a page may show nothing of what it has. */
async function isParsed({ tab, task, remainingMs }: TabScope): Promise<boolean> {
  const parsed = (): boolean => tab.frames.main.navigation.current.state !== 'committed';
  const ms = Math.min(PARSE_TIMEOUT_MS, remainingMs / 2);
  await tab.browser.activity.changed.until(() => parsed() || !tab.isResponsive, task, ms);
  return parsed();
}

function changesSince(before: Line[] | undefined, lines: Line[]): { lines: Line[]; text: string } {
  const changes = before && diffSnapshots(before, lines);
  if (changes) return { ...changes, text: changes.text || 'no changes' };
  const why = before ? 'most has changed' : 'no earlier snapshot with these flags';
  return { lines, text: `(${why}; this is all of it)\n${snapshotText(lines)}` };
}

export const snapshotGroup = group({
  title: 'Look',
  commands: {
    snapshot: command({
      summary: "An outline of the page's text and controls, with refs.",
      details: 'Frames and shadow roots appear in place, and an open modal comes first.',
      scope: 'tab',
      effect: 'read',
      showsPage: true,
      input: () => ({
        interactive: arg.switch().describe('Only controls and alerts'),
        compact: arg.switch().describe('Without the lines that only give structure'),
        depth: arg.integer(0).optional().describe('Only lines indented at most this deep'),
        selector: arg.target().optional().describe('Only this element and what it holds'),
        viewport: arg.switch().describe('Only what is on screen'),
        diff: arg.switch().describe('Only what has changed since the last snapshot with the same flags'),
        urls: arg.switch().describe('With the address of each link'),
        annotate: arg.switch().describe('Also save a screenshot with the refs drawn on it'),
        cursor: arg.switch(),
      }),
      short: { i: 'interactive', c: 'compact', d: 'depth', s: 'selector', C: 'cursor' },
      unlisted: ['cursor'],
      examples: ['-i', '-s "#cart"', '--diff'],
      async run({ interactive, compact, depth, selector, viewport, diff, urls, annotate }, context) {
        const { tab, page, settings, note } = context;
        const options = {
          interactive,
          compact,
          viewport,
          urls,
          reveal: settings.reveal,
          whole: settings.all || settings.json || context.caller.output === 'json',
        };
        // A navigation that is under way ends first.
        await tab.document(page.task);
        if (!(await isParsed(page)))
          note('the page is still loading, so this may not be all of it; pagehand wait load');
        const { lines: all, omitted } = await snapshot(page, options, selector);
        const lines = depth === undefined ? all : all.filter((line) => line.depth <= depth);
        if (lines.length < all.length) note(`${plural(all.length - lines.length, 'deeper line')} left out`);
        if (omitted > 0) note(`${plural(omitted, 'line')} of text left out by -i`);
        if (annotate) note(`annotated screenshot: ${await annotatedScreenshot(page, context.files)}`);

        if (!selector && !diff && settings.frame === undefined) noteShown(tab);

        const key = JSON.stringify([{ ...options, whole: undefined }, depth, selector?.typed, settings.frame]);
        const earlier = lastSnapshots.getOrInsert(tab, new Map());
        const shown = diff ? changesSince(earlier.get(key), lines) : { lines, text: snapshotText(lines) };
        if (earlier.size > MAX_KEPT_SNAPSHOTS) earlier.clear();
        earlier.set(key, lines);
        return { text: shown.text, refs: () => describeRefs(refsOn(shown.lines), tab) };
      },
      text: ({ text }, { interactive }) => text || (interactive ? '(no controls)' : '(nothing is shown)'),
      json: ({ text, refs }) => ({ data: text, refs: refs() }),
    }),
    changes: command({
      summary: 'What actions with --brief have changed and not shown.',
      details: 'batch, script and run end with it.',
      scope: 'session',
      effect: 'read',
      async run(_, { browser, task, settings, report }) {
        const tabs = browser.tabs.filter(({ action }) => action.deferred);
        for (const tab of tabs) {
          const effects = await takeDeferred(new TabScope(tab, task, settings));
          const isOther = tab !== browser.selected && effects.length > 0;
          const where = (effect: Effect, at: number): Effect =>
            isOther && at === 0 ? { ...effect, text: `in ${tab.id}: ${effect.text}` } : effect;
          if (!settings.quiet) report({ late: [], effects: effects.map(where) });
        }
        return { tabs: tabs.map(({ id }) => id) };
      },
      text: () => '',
    }),
  },
});

function describeRefs(refs: string[], { browser }: Tab): Record<string, { role: string; name: string }> {
  const entries = refs.map((ref) => [ref, browser.refs.get(ref)] as const);
  return Object.fromEntries(entries.map(([ref, { role, name }]) => [ref, { role, name }]));
}
