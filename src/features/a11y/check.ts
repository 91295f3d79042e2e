/** axe-core's findings and those of the walk by Tab, as one list. */
import { ignoring } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import { discover, frameElement } from '../../browser/frames/discovery.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { isInSight } from '../../browser/frames/element.ts';
import { FRAME_TIMEOUT_MS } from '../../browser/frames/tab-scope.ts';
import { noteSilence } from '../../browser/frames/unresponsive-frames.ts';
import { GONE } from '../../cdp/errors.ts';
import type { Contexts } from '../../command/define.ts';
import { OWN_SCHEME } from '../../protocol/page-api.ts';
import type { Culprit } from '../../protocol/features/a11y-api.ts';
import type { Target } from '../../protocol/target.ts';
import { elementSources } from '../components/inspect.ts';
import { nodeText } from '../shared/node-names.ts';
import { type Stop, walkByTab } from './tab-walk.ts';

const WCAG = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
const IMPACTS = ['critical', 'serious', 'moderate', 'minor'];
const MAX_ELEMENTS = 5;
/** For each rule. */
const MAX_SOURCES = 20;
const MAX_ELEMENTS_IN_ALL = 500;

export interface Finding {
  rule: string;
  impact: string;
  help: string;
  total: number;
  elements: (Culprit['element'] & { detail?: string; source?: string })[];
}

export interface A11yReport {
  findings: Finding[];
  /** By rule, the elements that a person must judge. */
  undecided: Record<string, number>;
  documents: number;
  tabStops?: number;
}

interface Located extends Omit<Finding, 'elements'> {
  elements: (Culprit & { document: PageDocument; detail?: string })[];
}

type Context = Contexts['tab'];

const KEYBOARD_RULES = {
  unreached: { rule: 'unreachable', impact: 'serious', help: 'It can be clicked, and Tab does not reach it' },
  unseenFocus: { rule: 'unseen-focus', impact: 'serious', help: 'Nothing on screen shows that it has the focus' },
  roleless: { rule: 'no-role', impact: 'serious', help: 'It acts as a control, and has no role that says so' },
} as const;

export async function check(
  { target, bestPractices, axeOnly }: { target?: Target; bestPractices?: boolean; axeOnly?: boolean },
  context: Context,
): Promise<A11yReport> {
  const { page, task, settings } = context;
  const [top, scope] = target
    ? await page.onTarget(target, async (document, locator) => {
        return [document, (await document.call('locate', [locator], task)).id] as const;
      })
    : [await page.inDocument(async (document) => document)];
  const documents = await documentsIn(top, scope, context);
  const most = settings.all || settings.json ? MAX_ELEMENTS_IN_ALL : MAX_ELEMENTS;
  const tags = bestPractices ? [...WCAG, 'best-practice'] : WCAG;
  const located: Located[] = [];
  const undecided: A11yReport['undecided'] = {};
  task.waitingFor = 'axe-core to check the page';
  task.remedy = 'name a part of the page, or allow longer with --timeout';
  for (const document of documents) {
    await Promise.all([discover(document, task), loadAxe(document, context)]);
    const own = await document.call('runAxe', [document === top ? scope : undefined, tags, most], task);
    for (const each of own.violations)
      located.push({ ...each, elements: each.elements.map((element) => ({ ...element, document })) });
    for (const [rule, count] of Object.entries(own.undecided))
      if (count > 0) undecided[rule] = (undecided[rule] ?? 0) + count;
  }
  const keyboard = axeOnly ? undefined : await checkKeyboard(documents, scope, context);
  const byRule = Map.groupBy([...(keyboard?.located ?? []), ...located], ({ rule }) => rule);
  const merged = [...byRule.values()].map((alike): Located => ({
    ...(alike[0] as Located),
    total: alike.reduce((sum, { total }) => sum + total, 0),
    elements: alike.flatMap(({ elements }) => elements).slice(0, most),
  }));
  const sources = await sourcesOf(
    merged.flatMap(({ elements }) => elements.slice(0, MAX_SOURCES)),
    context,
  );
  const findings = merged.map(({ elements, ...rule }): Finding => ({
    ...rule,
    elements: elements.map((each) => ({ ...each.element, detail: each.detail, source: sources.get(each) })),
  }));
  findings.sort((a, b) => IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact));
  return { findings, undecided, documents: documents.length, tabStops: keyboard?.stops };
}

async function sourcesOf(elements: Located['elements'], { session, task }: Context) {
  const sources = new Map<Culprit, string | undefined>();
  task.waitingFor = "the page's source maps";
  for (const [document, own] of Map.groupBy(elements, (each) => each.document)) {
    const found = await elementSources(
      session,
      document,
      own.map(({ id }) => id),
      task,
    ).catch(ignoring('stale', ...GONE));
    for (const [index, each] of own.entries()) sources.set(each, found?.[index]);
  }
  return sources;
}

/** The document and the frames that it shows, the outermost first. */
async function documentsIn(top: PageDocument, scope: number | undefined, context: Context): Promise<PageDocument[]> {
  const { task } = context;
  const inScope = scope === undefined ? undefined : await top.call('framesWithin', [scope], task);
  const below = top.frame.children.map(async (frame) => {
    if (inScope && !inScope.includes(await frameElement(top, frame, task))) return [];
    const reach = async () => {
      const document = await frame.ready(task);
      await document.call('title', [], task);
      return document;
    };
    const document = await task.within(FRAME_TIMEOUT_MS, reach().catch(ignoring('crashed')));
    if (!document) noteSilence([frame], task);
    return document && (await isInSight(document, task)) ? documentsIn(document, undefined, context) : [];
  });
  const lists = await Promise.all(below.map((each) => each.catch(ignoring(...GONE))));
  return [top, ...lists.flatMap((each) => each ?? [])];
}

const withAxe = new WeakSet<PageDocument>();

async function loadAxe(document: PageDocument, { tab, task }: Context): Promise<void> {
  if (withAxe.has(document)) return;
  const source = await Bun.file(Bun.resolveSync('axe-core/axe.min.js', import.meta.dir)).text();
  // An element with one of these ids would pass for a module loader.
  const expression = `{ let module, define, exports; ${source}\n}\n//# sourceURL=${OWN_SCHEME}//axe`;
  await tab.send(document.cdp, 'Runtime.evaluate', { expression, uniqueContextId: document.context.uniqueId }, task);
  withAxe.add(document);
}

async function checkKeyboard(documents: PageDocument[], scope: number | undefined, context: Context) {
  const { page, task, note } = context;
  await page.tab.arm(task);
  const { stops, traps, ending, findings } = await walkByTab(page, documents, scope);
  const find = async ({ document, id }: Pick<Stop, 'document' | 'id'>) => ({
    ...(await document.call('locate', [{ by: 'id', id }], task)),
    document,
  });
  const located: Located[] = [];
  for (const round of traps) {
    const [first, ...others] = await Promise.all(round.slice(0, MAX_ELEMENTS).map(find));
    const names = others.map(({ element }) => nodeText(element, element.ref)).join(', ');
    const more = round.length > MAX_ELEMENTS ? ` and ${round.length - MAX_ELEMENTS} more` : '';
    const detail = names ? `Tab goes on to ${names}${more}, and comes back` : 'Tab stays on it';
    const help = 'Tab cannot leave, and this is no dialog';
    if (first)
      located.push({ rule: 'focus-trap', impact: 'critical', help, total: 1, elements: [{ ...first, detail }] });
  }
  for (const document of documents)
    for (const [key, rule] of Object.entries(KEYBOARD_RULES)) {
      const all = findings.get(document)?.[key as keyof typeof KEYBOARD_RULES] ?? [];
      if (all.length > 0)
        located.push({ ...rule, total: all.length, elements: all.map((each) => ({ ...each, document })) });
    }
  const spared = findings.values().reduce((sum, each) => sum + each.spared, 0);
  if (spared > 0)
    note(
      `${plural(spared, 'editor')} or open list was left without the page hearing Tab, which could have changed it; a trap there is not seen`,
    );
  if (ending === 'dialog') note('an open dialog keeps the focus, so the page behind it was not walked');
  if (ending === 'cut')
    note(`the walk by Tab ended after ${plural(stops, 'stop')}; check the rest with: a11y <target>`);
  return { located, stops };
}
