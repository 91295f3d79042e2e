/** Each action and wait in Playwright's terms. */
import { parseSwitch } from '../../../config/flag-values.ts';
import { parseChord, parseModifiers } from '../../../browser/input/keys.ts';
import { parseDuration } from '../../../base/duration.ts';
import { looksLikeTarget, parseTarget, parseWithin } from '../../../protocol/target.ts';
import { isBelow, isDescription, type Value } from '../flow.ts';
import { parsePlace } from '../../actions/drag.ts';
import { SCREEN_SHARE } from '../../actions/scroll.ts';
import { literal } from './code.ts';
import { maybeLiteral, optionsCode, urlPattern, type CodegenContext, type Writer } from './codegen-context.ts';

const TOGGLE = /^(checkbox|radio|switch)$/;
const MAX_SCREENS = 10;
const SEARCH_TURN_PX = 100;

function pointOf(value: Value | undefined): string | undefined {
  const target = typeof value === 'string' ? parseTarget(value) : undefined;
  return target?.by === 'point' ? `${target.x}, ${target.y}` : undefined;
}

const onTarget =
  (method: string): Writer =>
  (context) =>
    `await ${context.target()}.${method}()`;

/** `atPoint` is the page's own way, for a target that is a position. */
function pointer(context: CodegenContext, method: string, atPoint: string, options = ''): string {
  const point = pointOf(context.args[0]);
  if (point) return `await ${context.page}.${atPoint}(${[point, options].filter(Boolean).join(', ')})`;
  return `await ${context.target()}.${method}(${options})`;
}

function click(context: CodegenContext): string | string[] {
  if (context.has('force')) return `await ${context.target()}.dispatchEvent('click')`;
  const options = optionsCode({
    button: maybeLiteral(context.flag('button')),
    clickCount: context.has('clicks') ? Number(context.flag('clicks')) : undefined,
    modifiers: context.has('new-tab') ? "['ControlOrMeta']" : undefined,
  });
  const modifiers = context.has('modifiers') ? parseModifiers(context.flag('modifiers') ?? '', false) : [];
  const keys = (way: string): string[] =>
    modifiers.map((key) => `await ${context.page}.keyboard.${way}(${literal(key)})`);
  return [...keys('down'), pointer(context, 'click', 'mouse.click', options), ...keys('up')];
}

function fill(context: CodegenContext): string[] {
  const { args, code, scope, page } = context;
  const fills = args.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const role = (isDescription(field) && field.role) || '';
    const [target, text] = [context.target(index), context.text(index + 1)];
    if (TOGGLE.test(role))
      return `await ${target}.setChecked(${parseSwitch(context.word(index + 1) ?? '', 'the value')})`;
    const editor = isDescription(field) && field.editor;
    if (editor) {
      code.need('focusEditor');
      return editor === 'code'
        ? `await ${code.call('replaceCode', target, text)}`
        : [`await ${code.call('focusEditor', target)}`, `await ${page}.keyboard.type(${text})`];
    }
    if (role === 'slider' || role === 'spinbutton') return `await ${code.call('stepTo', target, text)}`;
    if (role !== 'combobox' && role !== 'listbox') return `await ${target}.fill(${text})`;
    code.need('choose');
    return `await ${code.call('enter', scope, target, text)}`;
  });
  return context.has('submit') ? [...fills, `await ${page}.keyboard.press('Enter')`] : fills;
}

function type(context: CodegenContext): string[] {
  const keys = `await ${context.page}.keyboard.type(${context.text(context.args.length - 1)})`;
  return context.args.length === 1 ? [keys] : [`await ${context.target()}.press('ControlOrMeta+End')`, keys];
}

/** Editing shortcuts go by the key of the platform that runs the test. */
function chord(context: CodegenContext, value: Value): string {
  if (typeof value !== 'string') return context.code.text(value);
  const { modifiers, key } = parseChord(value, false);
  const held = modifiers.map((each) =>
    /Control|Meta/.test(each) && key.code.startsWith('Key') ? 'ControlOrMeta' : each,
  );
  return literal([...held, key.key].join('+'));
}

function press(context: CodegenContext): string | string[] {
  const presses = context.args.map((key) => `await ${context.page}.keyboard.press(${chord(context, key)})`);
  if (!context.has('times')) return presses;
  return `for (let round = 0; round < ${Number(context.flag('times'))}; round++) { ${presses.join('; ')}; }`;
}

const hold =
  (way: 'down' | 'up'): Writer =>
  ({ page, code, args: [value] }) => {
    if (typeof value !== 'string') return `await ${page}.keyboard.${way}(${code.text(value)})`;
    const { modifiers, key } = parseChord(value, false);
    return [...modifiers, key.key].map((each) => `await ${page}.keyboard.${way}(${literal(each)})`);
  };

/** `--to` as Playwright's `position`. Before and after are the corners at the two ends of a row or a column. */
function moveToPlace(context: CodegenContext, value: Value | undefined): string {
  const place = parsePlace(context.flag('to'));
  if (!place) return moveTo(context, value);
  const target = context.code.locator(context.scope, value);
  if (typeof place === 'object')
    return `await ${target}.hover({ position: { x: ${place.x}, y: ${place.y} }, force: true })`;
  const share = place === 'before' ? 0.15 : 0.85;
  const position = `{ x: width * ${share}, y: height * ${share} }`;
  return `await ${target}.boundingBox().then(({ width, height }) => ${target}.hover({ position: ${position}, force: true }))`;
}

function moveTo(context: CodegenContext, value: Value | undefined): string {
  const point = pointOf(value);
  return point
    ? `await ${context.page}.mouse.move(${point})`
    : `await ${context.code.locator(context.scope, value)}.hover()`;
}

function scroll(context: CodegenContext): string[] {
  const [first = '', second, unit] = context.words.map((word) => word.toLowerCase());
  const way = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] }[first];
  const amount = parseFloat(second ?? (way ? String(SCREEN_SHARE) : '0'));
  const screens = way && amount <= MAX_SCREENS && !unit && !second?.endsWith('px');
  const [x, y] = way?.map((sign) => sign * amount) ?? [amount, parseFloat(first)];
  const size = (side: string, by = 0): string =>
    screens && by ? `${by} * ${context.page}.viewportSize().${side}` : `${by}`;
  const [at] = context.values('at');
  const middle = `await ${context.page}.mouse.move(${context.page}.viewportSize().width / 2, ${context.page}.viewportSize().height / 2)`;
  const [wanted] = context.values('until');
  const start = at ? moveTo(context, at) : middle;
  if (wanted === undefined)
    return [start, `await ${context.page}.mouse.wheel(${size('width', x)}, ${size('height', y)})`];
  const sought =
    typeof wanted === 'string' && looksLikeTarget(wanted)
      ? context.code.locator(context.scope, wanted)
      : `${context.scope}.getByText(${context.code.text(wanted)})`;
  // The pane's size is not known here, and a larger turn could pass over rows that it never draws.
  const turn = `await ${context.page}.mouse.wheel(${Math.sign(x ?? 0) * SEARCH_TURN_PX}, ${Math.sign(y ?? 0) * SEARCH_TURN_PX})`;
  return [
    start,
    `await expect.poll(async () => (await ${shown(sought)}.count()) || (${turn}, 0), { intervals: [50], timeout: 30_000 }).toBe(1)`,
    `await ${shown(sought)}.scrollIntoViewIfNeeded()`,
  ];
}

function drag(context: CodegenContext): string[] {
  const [from, to] = context.args;
  const { page } = context;
  // The first move only starts the drag.
  return [
    moveTo(context, from),
    `await ${page}.mouse.down()`,
    moveToPlace(context, to),
    moveToPlace(context, to),
    `await ${page}.mouse.up()`,
  ];
}

const button =
  (way: string): Writer =>
  (context) =>
    `await ${context.page}.mouse.${way}(${optionsCode({ button: maybeLiteral(context.word(0)) })})`;

function waitMs(context: CodegenContext): string {
  const given = context.flag('timeout');
  return optionsCode({ timeout: given === undefined ? undefined : parseDuration(given) });
}

const shown = (locator: string): string => `${locator}.filter({ visible: true }).first()`;

function waitElement(context: CodegenContext): string {
  const { code, scope, args } = context;
  const [within] = context.values('in');
  const isText = typeof within === 'string' && parseWithin(within).by === 'bare';
  const target = code.locator(
    within && !isText ? code.locator(scope, within) : scope,
    args[0],
    isText ? undefined : context.flag('nth'),
  );
  if (isText) {
    const matches = context.has('gone') || context.has('visible') ? `${target}.filter({ visible: true })` : target;
    const count = [`() => ${code.call('countNear', scope, matches, literal(within))}`, waitMs(context)].filter(Boolean);
    return `await expect.poll(${count.join(', ')}).${context.has('gone') ? 'toBeLessThanOrEqual' : 'toBeGreaterThan'}(${Number(context.flag('nth') ?? 0)})`;
  }
  if (context.has('gone')) return `await expect(${shown(target)}).toBeHidden(${waitMs(context)})`;
  if (context.has('visible')) return `await expect(${shown(target)}).toBeVisible(${waitMs(context)})`;
  return `await expect(${target}.first()).toBeAttached(${waitMs(context)})`;
}

/** Our waits look in every frame. */
function showing(context: CodegenContext, locators: (scope: string) => string[]): string {
  const [first, ...others] = locators('frame');
  const any = others.reduce((all, each) => `${all}.or(${each})`, first as string);
  return `await ${context.code.call('expectShown', context.page, `(frame) => ${any}`)}`;
}

function waitText(context: CodegenContext, texts: Value[]): string {
  const locators = (scope: string): string[] => texts.map((text) => `${scope}.getByText(${context.code.text(text)})`);
  if (!context.has('hidden')) return showing(context, locators);
  return `await expect(${locators(context.scope).reduce((a, b) => `${a}.or(${b})`)}.first()).toBeAttached()`;
}

export function until(context: CodegenContext): string[] {
  return context
    .values('until')
    .map((value) =>
      isBelow(value) || (typeof value === 'string' && looksLikeTarget(value))
        ? showing(context, (scope) => [context.code.locator(scope, value)])
        : waitText(context, [value]),
    );
}

function evaluate(context: CodegenContext): string {
  const { code, scope, args } = context;
  const [file] = context.values('file');
  const source = file ? `readFileSync(${code.text(file)}, 'utf8')` : context.text(0);
  const script = context.flag('format') === 'script' ? `${source} + '\\n;undefined'` : source;
  const targets = args.slice(file ? 0 : 1).map((target) => code.locator(scope, target));
  if (context.has('each') && targets.length > 0) {
    const matches = targets.reduce((all, target) => `${all}.or(${target})`);
    return `await ${matches}.evaluateAll((all, source) => (0, eval)(\`(\${source})\`)(...all), ${source})`;
  }
  return `await ${code.call('evaluate', scope, script, ...targets)}`;
}

function waitNetwork(context: CodegenContext): string {
  const pattern = urlPattern(context.word(0) ?? '');
  return `await expect.poll(() => answered.some((url) => ${pattern}.test(url))).toBe(true)`;
}

const history =
  (method: string): Writer =>
  ({ page }) =>
    `await ${page}.${method}()`;
const numbers = (words: (string | undefined)[]): string => words.map((word) => Number(word ?? 0)).join(', ');

export const ACTIONS: Record<string, Writer> = {
  open: ({ page, code, args }) => `await ${page}.goto(${code.url(args[0])})`,
  back: history('goBack'),
  forward: history('goForward'),
  reload: history('reload'),
  'tab close': history('close'),
  click,
  dblclick: (context) => pointer(context, 'dblclick', 'mouse.dblclick'),
  hover: (context) => pointer(context, 'hover', 'mouse.move'),
  tap(context) {
    context.test.options.push('hasTouch: true');
    return pointer(context, 'tap', 'touchscreen.tap');
  },
  focus: onTarget('focus'),
  check: (context) => `await ${context.code.call('toggle', context.target(), 'true')}`,
  uncheck: (context) => `await ${context.code.call('toggle', context.target(), 'false')}`,
  clear: onTarget('clear'),
  selectall: onTarget('selectText'),
  scrollintoview: onTarget('scrollIntoViewIfNeeded'),
  fill,
  type,
  press,
  keydown: hold('down'),
  keyup: hold('up'),
  select: (context) => `await ${context.code.call('choose', context.scope, context.target(), ...context.textsFrom(1))}`,
  dispatch: (context) => `await ${context.target()}.dispatchEvent(${context.text(1)})`,
  upload: (context) => `await ${context.code.call('upload', context.page, context.target(), ...context.textsFrom(1))}`,
  scroll,
  drag,
  'mouse move': (context) => `await ${context.page}.mouse.move(${numbers(context.words)})`,
  'mouse down': button('down'),
  'mouse up': button('up'),
  'mouse wheel': (context) => `await ${context.page}.mouse.wheel(${numbers([context.word(1), context.word(0)])})`,
  'clipboard set': (context) => [
    "await context.grantPermissions(['clipboard-read', 'clipboard-write'])",
    `await ${context.page}.evaluate((text) => navigator.clipboard.writeText(text), ${context.text(0)})`,
  ],
  addstyle: (context) => `await ${context.scope}.addStyleTag({ content: ${context.text(0)} })`,
  eval: evaluate,
  wait: (context) => `await ${context.page}.waitForTimeout(${parseDuration(context.word(0) ?? '0')})`,
  'wait load': ({ page }) => `await ${page}.waitForLoadState()`,
  'wait networkidle': ({ page }) => `await ${page}.waitForLoadState('networkidle')`,
  'wait element': waitElement,
  'wait text': (context) => waitText(context, [...context.args, ...context.values('or')]),
  'wait url': (context) => {
    const pattern = (context.word(0) ?? '').replace(context.code.baseUrl ?? '', '');
    return `await expect(${context.page}).toHaveURL(${urlPattern(pattern)})`;
  },
  'wait js': (context) =>
    `await expect.poll(() => ${context.code.call('evaluate', context.scope, context.text(0))}.catch(() => false)).toBe(true)`,
  'wait network': waitNetwork,
  'wait console': (context) =>
    `await expect.poll(() => logged.join('\\n')).toMatch(${urlPattern(context.word(0) ?? '')})`,
  'wait error': () => 'await expect.poll(() => errors.length).toBeGreaterThan(0)',
  'wait download': () => 'await expect.poll(() => downloads.length).toBeGreaterThan(0)',
};

/** Lists that waits look into, with the listener that fills each. */
export const LOGS: Record<string, [list: string, listener: string]> = {
  'wait network': ['answered', "context.on('response', (answer) => answered.push(answer.url()))"],
  'wait console': ['logged', "context.on('console', (message) => logged.push(message.text()))"],
  'wait error': ['errors', "context.on('weberror', (error) => errors.push(error))"],
  'wait download': ['downloads', "page.on('download', (download) => downloads.push(download))"],
};
