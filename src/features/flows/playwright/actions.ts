/** Each action and wait in Playwright's terms. */
import { parseSwitch } from '../../../config/flag-values.ts';
import { parseChord } from '../../../browser/input/keys.ts';
import { parseDuration } from '../../../base/duration.ts';
import { looksLikeTarget, parseTarget } from '../../../protocol/target.ts';
import { isDescription, type Value } from '../flow.ts';
import { literal } from './code.ts';
import { maybeLiteral, optionsCode, urlPattern, type Scene, type Writer } from './codegen-context.ts';

const TOGGLE = /^(checkbox|radio|switch)$/;
const MOST_SCREENS = 10;

function pointOf(value: Value | undefined): string | undefined {
  const target = typeof value === 'string' ? parseTarget(value) : undefined;
  return target?.by === 'point' ? `${target.x}, ${target.y}` : undefined;
}

const onTarget =
  (method: string): Writer =>
  (scene) =>
    `await ${scene.target()}.${method}()`;

/** `atPoint` is the page's own way, for a target that is a position. */
function pointer(scene: Scene, method: string, atPoint: string, options = ''): string {
  const point = pointOf(scene.args[0]);
  if (point) return `await ${scene.page}.${atPoint}(${[point, options].filter(Boolean).join(', ')})`;
  return `await ${scene.target()}.${method}(${options})`;
}

function click(scene: Scene): string {
  if (scene.has('force')) return `await ${scene.target()}.dispatchEvent('click')`;
  const options = optionsCode({
    button: maybeLiteral(scene.flag('button')),
    clickCount: scene.has('clicks') ? Number(scene.flag('clicks')) : undefined,
    modifiers: scene.has('new-tab') ? "['ControlOrMeta']" : undefined,
  });
  return pointer(scene, 'click', 'mouse.click', options);
}

function fill(scene: Scene): string[] {
  const { args, code, scope, page } = scene;
  const fills = args.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const role = (isDescription(field) && field.role) || '';
    const [target, text] = [scene.target(index), scene.text(index + 1)];
    if (TOGGLE.test(role))
      return `await ${target}.setChecked(${parseSwitch(scene.word(index + 1) ?? '', 'the value')})`;
    if (role !== 'combobox' && role !== 'listbox') return `await ${target}.fill(${text})`;
    code.need('choose');
    return `await ${code.call('enter', scope, target, text)}`;
  });
  return scene.has('submit') ? [...fills, `await ${page}.keyboard.press('Enter')`] : fills;
}

function type(scene: Scene): string[] {
  const keys = `await ${scene.page}.keyboard.type(${scene.text(scene.args.length - 1)})`;
  return scene.args.length === 1 ? [keys] : [`await ${scene.target()}.press('ControlOrMeta+End')`, keys];
}

/** Editing shortcuts go by the key of the platform that runs the test. */
function chord(scene: Scene, value: Value): string {
  if (typeof value !== 'string') return scene.code.text(value);
  const { modifiers, key } = parseChord(value, false);
  const held = modifiers.map((each) =>
    /Control|Meta/.test(each) && key.code.startsWith('Key') ? 'ControlOrMeta' : each,
  );
  return literal([...held, key.key].join('+'));
}

function moveTo(scene: Scene, value: Value | undefined): string {
  const point = pointOf(value);
  return point ? `await ${scene.page}.mouse.move(${point})` : `await ${scene.code.locator(scene.scope, value)}.hover()`;
}

function scroll(scene: Scene): string[] {
  const [first = '', second, unit] = scene.words.map((word) => word.toLowerCase());
  const way = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] }[first];
  const amount = parseFloat(second ?? (way ? '1' : '0'));
  const screens = way && amount <= MOST_SCREENS && !unit && !second?.endsWith('px');
  const [x, y] = way?.map((sign) => sign * amount) ?? [amount, parseFloat(first)];
  const size = (side: string, by = 0): string =>
    screens && by ? `${by} * ${scene.page}.viewportSize().${side}` : `${by}`;
  const [at] = scene.values('at');
  const middle = `await ${scene.page}.mouse.move(${scene.page}.viewportSize().width / 2, ${scene.page}.viewportSize().height / 2)`;
  return [
    at ? moveTo(scene, at) : middle,
    `await ${scene.page}.mouse.wheel(${size('width', x)}, ${size('height', y)})`,
  ];
}

function drag(scene: Scene): string[] {
  const [from, to] = scene.args;
  const { page } = scene;
  // The first move only starts the drag.
  return [
    moveTo(scene, from),
    `await ${page}.mouse.down()`,
    moveTo(scene, to),
    moveTo(scene, to),
    `await ${page}.mouse.up()`,
  ];
}

const button =
  (way: string): Writer =>
  (scene) =>
    `await ${scene.page}.mouse.${way}(${optionsCode({ button: maybeLiteral(scene.word(0)) })})`;

function patience(scene: Scene): string {
  const given = scene.flag('timeout');
  return optionsCode({ timeout: given === undefined ? undefined : parseDuration(given) });
}

const shown = (locator: string): string => `${locator}.filter({ visible: true }).first()`;

function waitElement(scene: Scene): string {
  const target = scene.target();
  if (scene.has('gone')) return `await expect(${shown(target)}).toBeHidden(${patience(scene)})`;
  if (scene.has('visible')) return `await expect(${shown(target)}).toBeVisible(${patience(scene)})`;
  return `await expect(${target}.first()).toBeAttached(${patience(scene)})`;
}

/** Our waits look in every frame. */
function showing(scene: Scene, locators: (scope: string) => string[]): string {
  const [first, ...others] = locators('frame');
  const any = others.reduce((all, each) => `${all}.or(${each})`, first as string);
  return `await ${scene.code.call('expectShown', scene.page, `(frame) => ${any}`)}`;
}

function waitText(scene: Scene, texts: Value[]): string {
  const locators = (scope: string): string[] => texts.map((text) => `${scope}.getByText(${scene.code.text(text)})`);
  if (!scene.has('hidden')) return showing(scene, locators);
  return `await expect(${locators(scene.scope).reduce((a, b) => `${a}.or(${b})`)}.first()).toBeAttached()`;
}

export function until(scene: Scene): string[] {
  return scene
    .values('until')
    .map((value) =>
      typeof value === 'string' && looksLikeTarget(value)
        ? showing(scene, (scope) => [scene.code.locator(scope, value)])
        : waitText(scene, [value]),
    );
}

function evaluate(scene: Scene): string {
  const { code, scope, args } = scene;
  const [file] = scene.values('file');
  const source = file ? `readFileSync(${code.text(file)}, 'utf8')` : scene.text(0);
  const script = scene.flag('format') === 'script' ? `${source} + '\\n;undefined'` : source;
  const targets = args.slice(file ? 0 : 1).map((target) => code.locator(scope, target));
  return `await ${code.call('evaluate', scope, script, ...targets)}`;
}

function waitNetwork(scene: Scene): string {
  const pattern = urlPattern(scene.word(0) ?? '');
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
  dblclick: (scene) => pointer(scene, 'dblclick', 'mouse.dblclick'),
  hover: (scene) => pointer(scene, 'hover', 'mouse.move'),
  tap(scene) {
    scene.test.options.push('hasTouch: true');
    return pointer(scene, 'tap', 'touchscreen.tap');
  },
  focus: onTarget('focus'),
  check: (scene) => `await ${scene.code.call('toggle', scene.target(), 'true')}`,
  uncheck: (scene) => `await ${scene.code.call('toggle', scene.target(), 'false')}`,
  clear: onTarget('clear'),
  selectall: onTarget('selectText'),
  scrollintoview: onTarget('scrollIntoViewIfNeeded'),
  fill,
  type,
  press: (scene) => scene.args.map((key) => `await ${scene.page}.keyboard.press(${chord(scene, key)})`),
  select: (scene) => `await ${scene.code.call('choose', scene.scope, scene.target(), ...scene.textsFrom(1))}`,
  dispatch: (scene) => `await ${scene.target()}.dispatchEvent(${scene.text(1)})`,
  upload: (scene) => `await ${scene.code.call('upload', scene.page, scene.target(), ...scene.textsFrom(1))}`,
  scroll,
  drag,
  'mouse move': (scene) => `await ${scene.page}.mouse.move(${numbers(scene.words)})`,
  'mouse down': button('down'),
  'mouse up': button('up'),
  'mouse wheel': (scene) => `await ${scene.page}.mouse.wheel(${numbers([scene.word(1), scene.word(0)])})`,
  'clipboard set': (scene) => [
    "await context.grantPermissions(['clipboard-read', 'clipboard-write'])",
    `await ${scene.page}.evaluate((text) => navigator.clipboard.writeText(text), ${scene.text(0)})`,
  ],
  addstyle: (scene) => `await ${scene.scope}.addStyleTag({ content: ${scene.text(0)} })`,
  eval: evaluate,
  wait: (scene) => `await ${scene.page}.waitForTimeout(${parseDuration(scene.word(0) ?? '0')})`,
  'wait load': ({ page }) => `await ${page}.waitForLoadState()`,
  'wait networkidle': ({ page }) => `await ${page}.waitForLoadState('networkidle')`,
  'wait element': waitElement,
  'wait text': (scene) => waitText(scene, [...scene.args, ...scene.values('or')]),
  'wait url': (scene) => {
    const pattern = (scene.word(0) ?? '').replace(scene.code.baseUrl ?? '', '');
    return `await expect(${scene.page}).toHaveURL(${urlPattern(pattern)})`;
  },
  'wait js': (scene) =>
    `await expect.poll(() => ${scene.code.call('evaluate', scene.scope, scene.text(0))}.catch(() => false)).toBe(true)`,
  'wait network': waitNetwork,
  'wait console': (scene) => `await expect.poll(() => logged.join('\\n')).toMatch(${urlPattern(scene.word(0) ?? '')})`,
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
