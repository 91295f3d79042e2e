import { Keyboard } from '../../browser/input/keyboard.ts';
import { builtInTest, isSecretField } from '../../security/secret-keys.ts';
import { select } from './select.ts';
import { elementText } from '../../browser/frames/element.ts';
import { fill, type Entry, type Filled } from './fill.ts';
import { onFocused } from './focus.ts';
import { parseChord, parseModifiers } from '../../browser/input/keys.ts';
import { failAfter, type Acted, type ReadBack } from './outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { click, hover, tap, type Pointed } from './pointer.ts';
import { setChecked } from './check.ts';
import { type } from './type.ts';
import { hasCode, PagehandError, usageError } from '../../base/errors.ts';
import type { ElementInfo } from '../../protocol/page-api.ts';
import { parseTarget, type Target } from '../../protocol/target.ts';
import { plural, truncate } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';

const MAX_TIMES = 1000;

export async function readBack<Result>(
  input: Promise<ReadBack<Result>>,
  { complete }: Contexts['tab'],
): Promise<Result> {
  const read = await input;
  await complete();
  return read();
}

/** An action on one element, reported as `<done> button "Save"`. */
export function elementCommand<Data extends Acted>(
  summary: string,
  done: string,
  run: (page: TabScope, target: Target, context: Contexts['tab']) => Promise<Data>,
  { expectsEffect }: { expectsEffect?: true } = {},
) {
  return command({
    summary,
    scope: 'tab',
    effect: 'act',
    expectsEffect,
    input: () => ({ target: arg.target() }),
    positional: ['target'],
    run: ({ target }, context) => run(context.page, target, context),
    unverified: ({ unverified }) => unverified,
    text: (data) => `${done} ${elementText(data.element)}`,
  });
}

function toggleCommand(summary: string, done: string, checked: boolean) {
  return command({
    summary,
    scope: 'tab',
    effect: 'act',
    input: () => ({ target: arg.target() }),
    positional: ['target'],
    run: ({ target }, context) => readBack(setChecked(context.page, target, checked), context),
    text: (data) =>
      `${data.unverified ? 'clicked' : data.changed ? done : `already ${done}:`} ${elementText(data.element)}`,
    unverified: ({ unverified }) => unverified,
  });
}

function focus(page: TabScope, target: Target, caret: 'keep' | 'all'): Promise<{ element: ElementInfo }> {
  return page.actOn(target, async (document, locator) => ({
    element: (await document.call('focus', [locator, caret], page.task)).element,
  }));
}

function clickedText({ element, done }: Pointed): string {
  if (done === 'chosen') return `selected ${elementText(element)}`;
  return `clicked ${elementText(element)}${done ? ' by script: the pointer cannot reach it' : ''}`;
}

function filledText(done: string, { element, value, boxes, uncommitted }: Filled): string {
  const holder = boxes ? `it and ${plural(boxes - 1, 'more field')} hold` : 'it holds';
  return [
    `${done} ${elementText(element)}`,
    value !== undefined && `${holder} ${JSON.stringify(truncate(value, 200))}`,
    uncommitted && 'the page takes it when the field is left (press Tab)',
  ]
    .filter(Boolean)
    .join('; ');
}

/** The field's name, if what was entered in it is a secret. */
function labelOfSecret(field: Filled | undefined, text: string | boolean): string | undefined {
  const { name = '', role = '' } = field?.element ?? {};
  const takesText = /^(textbox|searchbox|combobox|spinbutton)$/.test(role);
  return field?.secret || (takesText && isSecretField(name, String(text))) ? name : undefined;
}

/** A word of a text that lacks its quotes is taken for a target. */
function suggestQuotes(target: Target | undefined, start: string): (error: unknown) => never {
  return (error) => {
    if (target?.by !== 'bare' || !hasCode(error, 'not-found')) throw error;
    const next = `${error.next}; if that word is a part of the text, quote the text: pagehand ${start} "two words"`;
    throw new PagehandError('not-found', error.message, next);
  };
}

export const actions = group({
  title: 'Act',
  commands: {
    click: command({
      summary: 'Click an element.',
      details: 'It must be visible, enabled, still and under the pointer, and the page must see the click arrive.',
      scope: 'tab',
      effect: 'act',
      expectsEffect: true,
      input: () => ({
        target: arg.target(),
        button: arg.choice('left', 'right', 'middle').optional(),
        clicks: arg.integer(1, 100).optional().describe('2 for a double click'),
        modifiers: arg.text().optional().describe('Keys to hold, as in Shift,Control'),
        newTab: arg.switch().describe('Open a link in a new tab'),
        force: arg.switch().describe('Click by script where the pointer cannot reach'),
      }),
      positional: ['target'],
      examples: ['e12', 'Approve --in Sertraline', '"#save" --until Saved', 'role=link:Docs --new-tab'],
      check: ({ modifiers }) => void (modifiers === undefined || parseModifiers(modifiers, false)),
      run({ target, newTab, modifiers: typed, ...options }, { page, tab }) {
        const names = [typed, newTab && 'mod'].filter(Boolean).join();
        const modifiers = names ? parseModifiers(names, tab.use(Keyboard).mac) : [];
        return click(page, target, { ...options, modifiers });
      },
      text: clickedText,
      unverified: ({ unverified }) => unverified,
    }),
    dblclick: elementCommand(
      'Double-click an element.',
      'double-clicked',
      (page, target) => click(page, target, { clicks: 2 }),
      { expectsEffect: true },
    ),
    tap: elementCommand('Touch an element.', 'tapped', tap, { expectsEffect: true }),
    hover: elementCommand('Move the pointer onto an element.', 'hovering over', hover),
    focus: elementCommand('Focus an element.', 'focused', (page, target) => focus(page, target, 'keep')),
    fill: command({
      summary: 'Replace the value of one or more fields, and read each back.',
      details:
        'Works on every input type, lists, checkboxes, sliders, terminals, and code and rich editors. A mask may format the text; any other difference is a failure.',
      scope: 'tab',
      effect: 'act',
      // Texts and targets take turns.
      wordKind: ({ key, index }, { fromEnv }) =>
        key === 'more' && index % 2 === 0
          ? 'target'
          : fromEnv && (key === 'text' || key === 'more')
            ? 'variable'
            : undefined,
      expectsEffect: ({ submit }) => Boolean(submit),
      input: () => ({
        target: arg.target(),
        text: arg.secret(),
        more: arg.secret().array().optional(),
        submit: arg.switch().describe('Press Enter afterwards'),
        fromEnv: arg.switch().describe('Each text is the name of a variable that holds it'),
      }),
      positional: ['target', 'text', 'more'],
      usage: '<target> <text> [<target> <text>…]',
      examples: [
        'e1 ada@example.com',
        'label=Email ada@example.com label=Name Ada --submit',
        'e2 SHOP_PASSWORD --from-env',
      ],
      check({ more = [] }) {
        if (more.length % 2 === 1)
          throw usageError(
            'fill takes pairs of a target and a text; quote text that has spaces',
            'pagehand fill e1 "two words"',
          );
      },
      async run({ target, text, more = [], submit, fromEnv }, { page, tab, task, caller, settle, complete }) {
        const valueOf = (word: string): string => {
          const value = fromEnv ? caller.env[word] : word;
          if (value === undefined) throw usageError(`the variable ${word} is not set`);
          return value;
        };
        const pairs: [Target, string][] = [[target, valueOf(text)]];
        for (let index = 0; index < more.length; index += 2)
          pairs.push([parseTarget(more[index] as string), valueOf(more[index + 1] as string)]);
        const entries: Entry[] = [];
        for (const [field, value] of pairs) {
          const keepsFocus = !submit && entries.length === pairs.length - 1;
          const filling = fill(page, field, value, { secret: fromEnv, keepsFocus });
          const entry = entries.length > 0 ? filling.catch(suggestQuotes(field, 'fill e1')) : filling;
          const done = entries.map(({ element }) => elementText(element)).join(', ');
          entries.push(await (done ? entry.catch(failAfter(`filled ${done}`)) : entry));
        }
        if (!submit) await complete();
        else if (entries.some(({ busy }) => busy)) await settle();
        const fields = await Promise.all(entries.map((entry) => entry.readBack()));
        if (!submit) return fields;
        await entries.at(-1)?.refocus?.();
        await tab.use(Keyboard).press('Enter', task).catch(failAfter('the text was entered'));
        await complete();
        return fields;
      },
      text: (fields, { submit }) =>
        fields.map((field) => filledText('filled', field)).join('\n') + (submit ? ', then pressed Enter' : ''),
      unverified: (fields) =>
        fields
          .flatMap((field) =>
            field.unverified ? `${fields.length > 1 ? `${elementText(field.element)}: ` : ''}${field.unverified}` : [],
          )
          .join('; ') || undefined,
      step: {
        typesText: true,
        omit: ['fromEnv'],
        secretLabel: ({ key, index, value }, _, fields) =>
          labelOfSecret(fields?.[key === 'more' ? (index + 1) / 2 : 0], value),
      },
    }),
    type: command({
      summary: 'Type key by key, after what the field holds. Without a target, into the focused element.',
      details: 'It refuses a button, link or checkbox, which a space would press.',
      scope: 'tab',
      effect: 'act',
      input: () => ({ target: arg.target().optional(), text: arg.secret() }),
      positional: ['target', 'text'],
      examples: ['e4 "new york"', 'hello'],
      run: ({ target, text }, context) =>
        readBack(type(context.page, target, text).catch(suggestQuotes(target, 'type')), context),
      text: (field, { text }) =>
        filledText('typed into', field.value === text && !field.boxes ? { ...field, value: undefined } : field),
      unverified: ({ unverified }) => unverified,
      step: { typesText: true, secretLabel: ({ value }, _, field) => labelOfSecret(field, value) },
    }),
    press: command({
      summary: 'Press keys, one after another.',
      scope: 'tab',
      effect: 'act',
      wordKind: ({ value }) => (String(value).length === 1 ? 'secret' : undefined),
      expectsEffect: ({ key }) => !key.some((typed) => /tab$/i.test(typed)),
      input: () => ({
        key: arg.text().array(),
        times: arg.integer(1, MAX_TIMES).optional().describe('Repeat them all'),
      }),
      positional: ['key'],
      examples: ['Enter', 'ctrl+a Backspace', 'Shift+Tab', 'ArrowDown --times 5'],
      check: ({ key }) => key.forEach((typed) => parseChord(typed, false)),
      async run({ key, times = 1 }, { page, tab, task, settle }) {
        const focused = (): Promise<ElementInfo> =>
          onFocused(page, async (document, locator) => (await document.call('focus', [locator, 'keep'], task)).element);
        const element = await focused();
        for (let round = 0; round < times; round++) for (const typed of key) await tab.use(Keyboard).press(typed, task);
        if (!key.some((typed) => /tab$/i.test(typed))) return { element };
        await settle();
        return { element, focused: tab.isResponsive ? await focused() : undefined };
      },
      text: ({ focused }, { key, times = 1 }) =>
        `pressed ${key.join(' ')}${times > 1 ? ` ${times} times` : ''}${focused ? `; focus is on ${elementText(focused)} [ref=${focused.ref}]` : ''}`,
      step: {
        secretLabel: ({ value }, _, pressed) =>
          String(value).length === 1 && builtInTest(pressed?.element.name ?? '')
            ? `${pressed?.element.name} key`
            : undefined,
      },
    }),
    select: command({
      summary: 'Choose options of a list, native or drawn by the page, by label or value.',
      details:
        'It tries labels before values. A list that takes several options is left with only those named. A miss lists the options and changes nothing.',
      scope: 'tab',
      effect: 'act',
      step: { typesText: true },
      input: () => ({ target: arg.target(), option: arg.text().array() }),
      positional: ['target', 'option'],
      examples: ['e6 France', 'label=Toppings Olives Basil'],
      run: ({ target, option }, context) => readBack(select(context.page, target, option), context),
      unverified: ({ unverified }) => unverified,
      text: ({ element, chosen }) =>
        `selected ${chosen.map((label) => JSON.stringify(label)).join(', ')} in ${elementText(element)}`,
    }),
    check: toggleCommand('Check a checkbox, radio button or switch.', 'checked', true),
    uncheck: toggleCommand('Uncheck a checkbox or switch.', 'unchecked', false),
    clear: elementCommand('Empty a field.', 'cleared', (page, target, context) =>
      readBack(
        fill(page, target, '', { keepsFocus: true }).then((entry) => entry.readBack),
        context,
      ),
    ),
    selectall: elementCommand("Select all of an element's text.", 'selected the text of', (page, target) =>
      focus(page, target, 'all'),
    ),
    dispatch: command({
      summary: 'Send a DOM event to an element by script.',
      scope: 'tab',
      effect: 'act',
      expectsEffect: true,
      input: () => ({ target: arg.target(), event: arg.text().min(1, 'is empty') }),
      positional: ['target', 'event'],
      examples: ['e3 change'],
      async run({ target, event }, { page, task }) {
        const { element, cancelled } = await page.actOn(target, (document, locator) =>
          document.call('dispatch', [locator, event], task),
        );
        return { element, cancelled };
      },
      text: ({ element, cancelled }, { event }) =>
        `sent ${event} to ${elementText(element)}${cancelled ? ', which cancelled it' : ''}`,
    }),
  },
});
