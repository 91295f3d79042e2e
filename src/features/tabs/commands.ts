import { GONE } from '../../cdp/errors.ts';
import { Contexts as NamedContexts } from '../shared/contexts.ts';
import type { OtherTab } from '../../browser/tabs/attached-tabs.ts';
import type { Browser } from '../../browser/tabs/browser.ts';
import { raise } from '../../browser/tabs/foreground.ts';
import { navigate, requireLoaded } from '../../browser/navigation/navigate.ts';
import { arrivalText } from '../../browser/navigation/navigation.ts';
import { TabScope } from '../../browser/frames/tab-scope.ts';
import { Tab } from '../../browser/tabs/tab.ts';
import { ignore, ignoring } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { Rules } from '../intercept/rules.ts';
import { Action, reportModeOf } from '../../session/action.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';

const TITLES_TIMEOUT_MS = 2000;
const OWN_TITLE_TIMEOUT_MS = 500;

interface TabInfo {
  id: string;
  url: string;
  title: string;
  selected: boolean;
  context?: string;
  /** `crashed`, `dialog open`, or the session that is using it. */
  state?: string;
}

/** The browser learns of a title a moment after the page has it, so its list serves only for a tab that does not answer. */
async function describe(
  tabs: (Tab | OtherTab)[],
  { browser, session, task, note }: Contexts['session'],
): Promise<TabInfo[]> {
  const asking = browser.root.send('Target.getTargets', {}, task);
  const ownTitle = async (tab: Tab | OtherTab): Promise<string | undefined> => {
    const { document, navigation } = tab instanceof Tab && tab.isResponsive ? tab.frames.main : {};
    if (!document || navigation?.pending) return undefined;
    return task.within(
      Math.min(OWN_TITLE_TIMEOUT_MS, task.remaining / 2),
      document.call('title', [], task).catch(ignoring(...GONE, 'crashed', 'dialog')),
    );
  };
  const [answer, ownTitles] = await Promise.all([
    task.within(Math.min(TITLES_TIMEOUT_MS, task.remaining / 2), asking),
    Promise.all(tabs.map(ownTitle)),
  ]);
  if (!answer)
    note('the browser does not answer, so this is what was last heard of it; pagehand restart starts a new one');
  const targetInfos = answer?.targetInfos ?? [];
  return tabs.map((tab, index) => {
    const { title = '', url } = targetInfos.find(({ targetId }) => targetId === tab.targetId) ?? {};
    // A page with no title gets its address for one.
    const untitled = url?.includes(title.slice(0, 20)) && /[/:.]/.test(title);
    return {
      id: tab.id,
      url: tab.url,
      title: truncate(oneLine(ownTitles[index] ?? (untitled ? '' : title)), 120),
      selected: tab === browser.selected,
      context: tab instanceof Tab ? session.use(NamedContexts).nameOf(tab.contextId) : undefined,
      state: stateOf(tab),
    };
  });
}

function stateOf(tab: Tab | OtherTab): string | undefined {
  if (!(tab instanceof Tab)) return tab.heldBy && `in use by session ${tab.heldBy}`;
  return tab.crashed ? 'crashed' : tab.dialogs.open && 'dialog open';
}

function tabText({ id, url, title, context, state }: TabInfo): string {
  return [
    id,
    truncate(url, 200),
    title && JSON.stringify(title),
    context && `(context ${context})`,
    state && `(${state})`,
  ]
    .filter(Boolean)
    .join(' ');
}

async function choose(browser: Browser, tab: Tab, task: Task, inFront: boolean): Promise<void> {
  browser.selected = tab;
  // Focus is emulated, so only a window that someone watches needs to change.
  if (inFront) await task.race(raise(tab));
}

export function tabNamed({ tabs }: Browser, name: string): Tab | undefined {
  return tabs.find(({ id }, index) => id === name.toLowerCase() || `${index}` === name);
}

function openCommand(summary: string, window: boolean) {
  return command({
    summary,
    scope: 'session',
    effect: 'act',
    step: { opensTab: true },
    autoStart: true,
    input: () => ({
      url: arg.url().optional(),
      context: arg
        .text()
        .min(1, 'is empty')
        .optional()
        .describe('A named context, with cookies and storage of its own'),
      background: arg.switch().describe('Leave the selected tab selected'),
    }),
    positional: ['url'],
    async run({ url, context, background }, { browser, session, task, settings, report }) {
      const contextId = context === undefined ? undefined : await session.use(NamedContexts).idOf(context, task);
      const tab = await browser.newTab({ contextId, window: window || undefined }, task);
      const action = new Action(new TabScope(tab, task, settings), reportModeOf(settings));
      try {
        if (url) await navigate(tab, url, task);
        await action.settle();
        requireLoaded(tab);
        if (!background) browser.selected = tab;
        return {
          id: tab.id,
          ...(await tab.frames.main.navigation.arrival({ task })),
        };
      } catch (error) {
        await browser.closeTab(tab, task).catch(ignore);
        throw error;
      } finally {
        report(await action.finish());
      }
    },
    text: (opened, { background }) =>
      `${opened.id} is ${background ? 'in the background' : 'selected'}: ${arrivalText(opened)}`,
  });
}

export const tabs = group({
  title: 'Tabs',
  commands: {
    'tab list': command({
      summary: 'The open tabs. A star marks the selected one.',
      scope: 'session',
      effect: 'read',
      run: (_, context) => describe(context.browser.listed, context),
      text: (all) => all.map((tab) => `${tab.selected ? '*' : ' '} ${tabText(tab)}`).join('\n') || 'no tabs are open',
    }),
    'tab new': openCommand('Open a tab and select it.', false),
    'tab switch': command({
      summary: 'Select a tab, by id or by 0-based place in the list.',
      scope: 'session',
      effect: 'act',
      input: () => ({ tab: arg.text(), background: arg.switch().describe('Do not raise its window') }),
      positional: ['tab'],
      examples: ['t2'],
      async run({ tab: name, background }, context) {
        const { browser, session, task } = context;
        const tab = await browser.reach(name, task);
        await choose(browser, tab, task, !background && (session.settings.headed ?? false));
        return (await describe([tab], context))[0] as TabInfo;
      },
      text: (tab) => `selected ${tabText(tab)}`,
    }),
    'tab close': command({
      summary: 'Close a tab, by default the selected one.',
      details: 'Closing the selected tab selects the one that opened it, or else the last one, and says which.',
      scope: 'session',
      effect: 'act',
      step: { omit: ['tab'], tab: ({ tab }, browser) => (tab === undefined ? undefined : tabNamed(browser, tab)) },
      input: () => ({ tab: arg.text().optional() }),
      positional: ['tab'],
      async run({ tab: name }, context) {
        const { browser, settings, task } = context;
        const tab = await browser.reach(name ?? settings.tab, task);
        await context.session.peek(Rules)?.seeOff(tab, task);
        await browser.closeTab(tab, task);
        const successor =
          tab === browser.selected ? (tab.opener?.closed === false ? tab.opener : browser.tabs.at(-1)) : undefined;
        if (successor) browser.selected = successor;
        return { closed: tab.id, selected: successor && (await describe([successor], context))[0] };
      },
      text: ({ closed, selected }) => `closed ${closed}${selected ? `; selected ${tabText(selected)}` : ''}`,
    }),
    'window new': openCommand('Open a tab in a new window and select it.', true),
  },
});
