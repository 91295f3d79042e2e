import { z } from 'zod';
import { dialogText, type Dialog } from '../../browser/tabs/dialogs.ts';
import type { Frame } from '../../browser/frames/frame.ts';
import type { Viewport } from '../../protocol/page-api.ts';
import { oneLine, plural, truncate } from '../../base/text.ts';
import { elementText } from '../../browser/frames/element.ts';
import { SourceMaps } from '../source-maps/source-maps.ts';
import type { TooWide } from '../styles/overflow.ts';
import { ruleLine } from '../styles/rules-text.ts';
import { arg } from '../../command/args.ts';
import { command } from '../../command/define.ts';

const RECENT_EVENTS = 40;
const MAX_URL_LENGTH = 300;

type PageInfo = { url: string; title: string; readyState: string; tooWide?: TooWide[] } & Viewport;

interface FrameInfo {
  url: string;
  name?: string;
  /** It is from another site, and runs in a process of its own. */
  crossSite?: true;
  frames: FrameInfo[];
}

function pageInfoText(info: PageInfo | { url: string; dialog: Dialog }): string {
  const url = `url: ${truncate(info.url, MAX_URL_LENGTH)}`;
  if ('dialog' in info) return `${url}\ndialog: ${dialogText(info.dialog)}; answer with: dialog accept|dismiss`;
  return [
    url,
    `title: ${info.title}`,
    `ready: ${info.readyState}`,
    `viewport: ${info.width}x${info.height}${info.pixelRatio === 1 ? '' : ` at ${info.pixelRatio}x`}`,
    `scroll: ${Math.round(info.scrollX)},${Math.round(info.scrollY)}`,
    `page: ${info.pageWidth}x${info.pageHeight}${info.tooWide ? `, wider than the screen` : ''}`,
    ...(info.tooWide ?? []).flatMap(({ element, reach, rules }) => [
      `  ${elementText(element)} [ref=${element.ref}] reaches ${reach} px`,
      ...rules.map((rule) => `    ${ruleLine(rule)}`),
    ]),
  ].join('\n');
}

function frameInfo(frame: Frame): FrameInfo {
  return {
    url: frame.url,
    name: oneLine(frame.name) || undefined,
    crossSite: frame.parent && frame.cdp !== frame.parent.cdp ? true : undefined,
    frames: frame.children.map(frameInfo),
  };
}

function frameLines({ url, name, crossSite, frames }: FrameInfo): string[] {
  const parts = [
    truncate(url, MAX_URL_LENGTH),
    name && JSON.stringify(truncate(name, 60)),
    crossSite && '(cross-site)',
  ];
  return [`- ${parts.filter(Boolean).join(' ')}`, ...frames.flatMap(frameLines).map((line) => `  ${line}`)];
}

export const overview = {
  'page-info': command({
    summary:
      'The URL, title, ready state, viewport, scroll position and page size, with what makes it too wide; or the open dialog.',
    scope: 'tab',
    effect: 'read',
    async run(_, { page, tab, task, session }): Promise<PageInfo | { url: string; dialog: Dialog }> {
      if (tab.dialogs.open) return { url: tab.url, dialog: tab.dialogs.open };
      const info = await page.inDocument(async (document) => {
        const [own, overflow] = await Promise.all([
          document.call('pageInfo', [], task),
          document.call('overflow', [], task),
        ]);
        if (!overflow) return own;
        const { tooWide } = await import('../styles/overflow.ts');
        const culprits = await tooWide(document, overflow, session.use(SourceMaps), task);
        return { ...own, ...(overflow.isZoomedOut && overflow.screen), tooWide: culprits };
      });
      // An error page has an address of its own.
      return { ...info, url: page.frame.url, title: oneLine(info.title) };
    },
    text: pageInfoText,
  }),
  frames: command({
    summary: 'The frame tree. Aim at a frame with --frame and a part of its URL, or its name.',
    scope: 'tab',
    effect: 'read',
    immediate: true,
    run: (_, { page }) => frameInfo(page.frame),
    text: (top) => frameLines(top).join('\n'),
  }),
  cdp: command({
    summary: 'Any DevTools protocol call, on the page or on the browser as the method needs.',
    details: 'It shows no protocol events, and does not disable a domain that Pagehand relies on.',
    scope: 'tab',
    effect: 'read',
    protocolCall: (call) => call,
    runsScript: true,
    bare: true,
    sideEffects: true,
    publicKeys: ['sessionId'],
    input: () => ({
      method: arg.text().regex(/^[A-Za-z]+\.\w+$/, 'is written like Page.getLayoutMetrics'),
      params: arg.json(z.record(z.string(), z.unknown(), 'is a JSON object')).optional(),
    }),
    positional: ['method', 'params'],
    usage: '<method> [json]',
    examples: ['Browser.getVersion', `Runtime.evaluate '{"expression":"1+1"}'`],
    async run({ method, params = {} }, context) {
      const { callProtocol } = await import('./protocol-call.ts');
      return callProtocol(method, params, context);
    },
  }),
  events: command({
    summary: 'Recent lifecycle, navigation, dialog, tab and download events, oldest first.',
    details: 'The last 40, or 200 with --all. Times are in UTC.',
    scope: 'session',
    effect: 'read',
    run(_, { browser, settings, note }) {
      const tab = settings.tab === undefined ? undefined : browser.tab(settings.tab).id;
      const all = browser.activity.events.filter((event) => tab === undefined || event.tab === tab);
      if (settings.all || settings.json || all.length <= RECENT_EVENTS) return all;
      note(`${plural(all.length - RECENT_EVENTS, 'earlier event')} left out; get them with --all`);
      return all.slice(-RECENT_EVENTS);
    },
    text: (events) =>
      events
        .map(({ time, tab, kind, text }) => {
          const clock = new Date(time).toISOString().slice(11, -1);
          return [clock, tab, !text.includes(kind) && kind, text].filter(Boolean).join(' ');
        })
        .join('\n') || 'no events',
  }),
};
