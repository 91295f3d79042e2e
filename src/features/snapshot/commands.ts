import { noteShown, takeDeferred } from '../../session/changes.ts';
import { diffSnapshots, type Line, refsOn, snapshot, snapshotText } from '../../browser/frames/snapshot.ts';
import type { Effect } from '../../base/effect.ts';
import { rectInTab, isInSight } from '../../browser/frames/element.ts';
import { evaluate } from '../evaluate/evaluate.ts';
import { TabScope } from '../../browser/frames/tab-scope.ts';
import { componentValue, editorText } from '../evaluate/script-values.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { countMatches } from '../wait/wait.ts';
import { hasCode, ignoring, PagehandError, usageError } from '../../base/errors.ts';
import type { Locator, Property } from '../../protocol/page-api.ts';
import { parseTarget, type Target } from '../../protocol/target.ts';
import { oneLine, plural } from '../../base/text.ts';
import { annotatedScreenshot } from '../screenshots/annotate.ts';
import { Action, reportModeOf } from '../../session/action.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';

/** The last snapshot of each tab, for each choice of flags. */
const lastSnapshots = new WeakMap<Tab, Map<string, Line[]>>();
const MAX_KEPT_SNAPSHOTS = 8;

function changesSince(before: Line[] | undefined, lines: Line[]): { lines: Line[]; text: string } {
  const changes = before && diffSnapshots(before, lines);
  if (changes) return { ...changes, text: changes.text || 'no changes' };
  const why = before ? 'most has changed' : 'no earlier snapshot with these flags';
  return { lines, text: `(${why}; this is all of it)\n${snapshotText(lines)}` };
}

function read(page: TabScope, target: Target, property: Property): Promise<string | boolean> {
  return page.onTarget(target, async (document, locator) => {
    const readAt = (at: Locator) => document.call('read', [at, property, page.settings.reveal], page.task);
    const readsEach = page.settings.all && (property === 'text' || property === 'value' || property === 'html');
    const ids = readsEach ? await document.call('renderedMatches', [locator], page.task) : [];
    if (ids.length > 1) return (await Promise.all(ids.map((id) => readAt({ by: 'id', id })))).join('\n');
    const value = await readAt(locator);
    return property === 'visible' && value ? isInSight(document, page.task) : value;
  });
}

function answerDialogs({ dialogs }: Tab, answer: string): Disposable {
  const text = /^(accept|dismiss)$/.test(answer) ? undefined : answer;
  dialogs.answerer = () => ({ accept: answer !== 'dismiss', text });
  return { [Symbol.dispose]: () => (dialogs.answerer = undefined) };
}

function propertyCommand(summary: string, property: Property) {
  return command({
    summary,
    scope: 'tab',
    effect: 'read',
    bare: true,
    input: () => ({ target: arg.target() }),
    positional: ['target'],
    run: ({ target }, { page, note }) =>
      read(page, target, property).catch(async (error: unknown) => {
        if (hasCode(error, 'in-component')) return componentValue(page, target, error.message);
        if (!hasCode(error, 'in-editor')) throw error;
        const { text, whole } = await editorText(page, target);
        if (!whole)
          note(`${error.message}, so this may be only a part; to get all: press mod+a mod+c in it, then clipboard get`);
        return text;
      }),
  });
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
    'get text': propertyCommand("An element's visible text.", 'text'),
    'get html': propertyCommand("An element's inner HTML.", 'html'),
    'get value': propertyCommand("A field's value.", 'value'),
    'get attr': command({
      summary: "An attribute's value.",
      scope: 'tab',
      effect: 'read',
      bare: true,
      input: () => ({ target: arg.target(), name: arg.text() }),
      positional: ['target', 'name'],
      examples: ['e5 href'],
      resultKey: ({ name }) => name,
      async run({ target, name }, { page, task, settings }) {
        const value = await page.onTarget(target, (document, locator) =>
          document.call('attribute', [locator, name, settings.reveal], task),
        );
        if (value === null) throw new PagehandError('no-attribute', `${target.typed} has no attribute "${name}"`);
        return value;
      },
    }),
    'get count': command({
      summary: 'How many elements match, in all frames.',
      scope: 'tab',
      effect: 'read',
      bare: true,
      input: () => ({ selector: arg.target() }),
      positional: ['selector'],
      run: ({ selector }, { page }) => countMatches(page, selector, false),
    }),
    'get url': command({
      summary: "The page's address.",
      scope: 'tab',
      effect: 'read',
      bare: true,
      immediate: true,
      run: (_, { page }) => page.frame.url,
    }),
    'get title': command({
      summary: "The page's title.",
      scope: 'tab',
      effect: 'read',
      bare: true,
      run: async (_, { page, task }) => oneLine(await page.inDocument((document) => document.call('title', [], task))),
    }),
    'is visible': command({
      summary: 'Whether an element can be seen. One that is missing, transparent or clipped to nothing cannot.',
      scope: 'tab',
      effect: 'read',
      bare: true,
      input: () => ({ target: arg.target() }),
      positional: ['target'],
      async run({ target }, { page, settings, note }) {
        const visible = await read(page.with({ wait: settings.wait ?? 0 }), target, 'visible').catch(
          ignoring('not-found'),
        );
        if (visible === undefined) note(`nothing matches ${target.typed}`);
        return visible ?? false;
      },
    }),
    'is enabled': propertyCommand('Whether a control is enabled.', 'enabled'),
    'is checked': propertyCommand('Whether a checkbox, radio button or switch is checked.', 'checked'),
    boundingbox: command({
      summary: "An element's place and size in the viewport.",
      scope: 'tab',
      effect: 'read',
      bare: true,
      input: () => ({ target: arg.target() }),
      positional: ['target'],
      run: ({ target }, { page, task }) =>
        page.onTarget(target, async (document, locator) =>
          rectInTab(document, (await document.call('bounds', [locator], task)).rect, task),
        ),
    }),
    eval: command({
      summary: 'Run JavaScript in the page.',
      details:
        'An expression, statements or a function, with top-level await or return. The first target is bound as el, and a function gets them all as arguments.',
      scope: 'tab',
      effect: 'read',
      step: { secretLabel: () => undefined },
      // With --file, the first word is a target too.
      wordKind: ({ key }, { file }) => (key === 'targets' || (key === 'js' && file) ? 'target' : undefined),
      bare: true,
      sideEffects: true,
      input: () => ({
        js: arg.text().optional(),
        targets: arg.text().array().optional(),
        file: arg.inputFile().optional().describe('Read the script from a file'),
        each: arg.switch().describe('A function gets every match of the target, however many'),
        settle: arg.switch().describe('Wait for what the script starts, and report it as an action does'),
        onDialog: arg.secret().optional().describe("Answer the script's dialogs: accept, dismiss, or a prompt's text"),
        format: arg.choice('function', 'script').optional(),
      }),
      unlisted: ['format'],
      positional: ['js', 'targets'],
      usage: '<js> [target]',
      examples: ['document.title', '"el.dataset.id" e7', '--file check.js'],
      check({ js, file }) {
        if (js === undefined && !file) throw usageError('eval needs <js> or --file', 'pagehand eval document.title');
      },
      async run(
        { js, targets = [], file, each, settle, onDialog, format },
        { page, tab, task, report, files, settings },
      ) {
        const typed = file && js !== undefined ? [js, ...targets] : targets;
        const source = file ? await files.readText(file) : (js as string);
        if (file && !source.trim()) throw usageError(`${file} is empty, so there is nothing to run`);
        using _ = onDialog === undefined ? undefined : answerDialogs(tab, onDialog);
        const action = settle && new Action(page, reportModeOf(settings));
        try {
          if (action) await tab.arm(task);
          const value = await evaluate(page, source, typed.map(parseTarget), {
            isFunction: format && format === 'function',
            each,
          });
          if (action) await action.settle();
          return value;
        } finally {
          if (action) report(await action.finish());
        }
      },
      text: (value) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined')),
    }),
  },
});

function describeRefs(refs: string[], { browser }: Tab): Record<string, { role: string; name: string }> {
  const entries = refs.map((ref) => [ref, browser.refs.get(ref)] as const);
  return Object.fromEntries(entries.map(([ref, { role, name }]) => [ref, { role, name }]));
}
