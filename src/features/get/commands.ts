/** Single values of the page and its elements. */
import { rectInTab, isInSight } from '../../browser/frames/element.ts';
import { TabScope } from '../../browser/frames/tab-scope.ts';
import { componentValue, editorText } from '../evaluate/script-values.ts';
import { countMatches } from '../wait/wait.ts';
import { hasCode, ignoring, PagehandError } from '../../base/errors.ts';
import type { Locator, Property } from '../../protocol/page-api.ts';
import { type Target } from '../../protocol/target.ts';
import { oneLine } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';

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

export const getters = group({
  title: 'Look',
  commands: {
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
  },
});
