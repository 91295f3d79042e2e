/** Playwright's `Page`, with its keyboard, mouse and dialogs. It is the tab that a typed command would be aimed at. */
import { line } from '../../../base/command-line.ts';
import type { Arrival } from '../../../browser/navigation/navigation.ts';
import type { Dialog } from '../../../browser/tabs/dialogs.ts';
import { exposed, requireOptions, textOf, timeoutOf, type Timed } from './api.ts';
import { callOf, evaluate, type PageFunction } from './evaluate.ts';
import { misuse, state, step, watch } from './host.ts';
import { Finder, type ClickOptions, type Locator } from './locator.ts';
import { poll } from './timers.ts';

/** `page.click(selector)` is `page.locator(selector).click()`. Unlike Playwright, it acts on no guess among several. */
const ACTIONS = [
  'click',
  'dblclick',
  'tap',
  'hover',
  'focus',
  'fill',
  'type',
  'press',
  'check',
  'uncheck',
  'setChecked',
  'selectOption',
  'setInputFiles',
  'dispatchEvent',
] as const satisfies (keyof Locator)[];
/** These read the first match. */
const READERS = [
  'innerText',
  'textContent',
  'innerHTML',
  'inputValue',
  'getAttribute',
  'isVisible',
  'isHidden',
  'isEnabled',
  'isDisabled',
  'isChecked',
  'isEditable',
] as const satisfies (keyof Locator)[];

const act = async (...words: Parameters<typeof line>): Promise<void> => void (await step(line(...words)));

const keyboard = {
  down: async (key: string) => act('keydown', [textOf(key, 'the key')]),
  up: async (key: string) => act('keyup', [textOf(key, 'the key')]),
  press: async (key: string) => act('press', [textOf(key, 'the key')]),
  type: async (text: string) => act('type', [textOf(text, 'the text to type')]),
  insertText: async (text: string) => keyboard.type(text),
};

let pointer = { x: 0, y: 0 };

const mouse = {
  async move(x: number, y: number, { steps = 1 }: { steps?: number } = {}) {
    const from = pointer;
    pointer = { x, y };
    for (let done = 1; done <= steps; done++) {
      const between = (start: number, end: number): string => (start + ((end - start) * done) / steps).toFixed(2);
      await step(line('mouse move', [between(from.x, x), between(from.y, y)]), { silent: done < steps });
    }
  },
  down: ({ button }: ClickOptions = {}) => act('mouse down', [button]),
  up: ({ button }: ClickOptions = {}) => act('mouse up', [button]),
  async click(x: number, y: number, options: ClickOptions = {}) {
    requireOptions(options, 'button', 'clickCount');
    if (!Number.isFinite(x) || !Number.isFinite(y)) throw misuse(`a point is two numbers, not ${x}, ${y}`);
    pointer = { x, y };
    await act('click', [`${x.toFixed(2)},${y.toFixed(2)}`], { button: options.button, clicks: options.clickCount });
  },
  dblclick: (x: number, y: number, options?: ClickOptions) => mouse.click(x, y, { ...options, clickCount: 2 }),
  wheel: (dx: number, dy: number) => act('mouse wheel', [dy, dx]),
};

function dialogOf({ type, message, defaultValue = '' }: Dialog) {
  return exposed('dialog', {
    type: () => type,
    message: () => message,
    defaultValue: () => defaultValue,
    accept: (text?: string) => act('dialog accept', [text]),
    dismiss: () => act('dialog dismiss'),
  });
}

type DialogListener = (dialog: ReturnType<typeof dialogOf>) => unknown;

/** With whether each is for one dialog only. */
const dialogListeners = new Map<DialogListener, boolean>();

function listen(event: string, listener: DialogListener, once: boolean): void {
  if (event !== 'dialog')
    throw misuse(
      `only "dialog" can be listened to here, not "${event}"`,
      'afterwards, await pagehand("console list"), "network list" or "tab list"',
    );
  dialogListeners.set(listener, once);
  state.onDialog = async (dialog) => {
    for (const [each, isLast] of new Map(dialogListeners)) {
      if (isLast) dialogListeners.delete(each);
      await each(dialogOf(dialog));
    }
  };
}

async function travel(name: string, url: string | undefined, options?: Timed) {
  const { url: at, status = 200 } = await step<Arrival>(line(name, [url], { timeout: timeoutOf(options) }));
  return exposed('response', {
    url: () => at,
    status: () => status,
    ok: () => status >= 200 && status < 300,
    toJSON: () => undefined,
  });
}

class Page extends Finder {
  readonly keyboard = exposed('keyboard', keyboard);
  readonly mouse = exposed('mouse', mouse);

  constructor() {
    super('');
    const shortcut = (name: keyof Locator, pick: (locator: Locator) => Locator) => ({
      [name]: async (selector: string, ...args: unknown[]) =>
        (pick(this.locator(selector))[name] as (...args: unknown[]) => unknown)(...args),
    });
    Object.assign(
      this,
      ...ACTIONS.map((name) => shortcut(name, (locator) => locator)),
      ...READERS.map((name) => shortcut(name, (locator) => locator.first())),
    );
  }

  /** For `async ({ page }) => …`. */
  get page(): Page {
    return page;
  }

  toJSON(): string {
    return `page(${JSON.stringify(state.tab.url)})`;
  }

  url(): string {
    return state.tab.url;
  }

  title(): Promise<string> {
    return step(line('get title'));
  }

  async content(): Promise<string> {
    return `<html>${await this.locator(':root').innerHTML()}</html>`;
  }

  async goto(url: string, options?: Timed) {
    return travel('open', textOf(url, 'the address'), options);
  }

  reload(options?: Timed) {
    return travel('reload', undefined, options);
  }

  goBack(options?: Timed) {
    return travel('back', undefined, options);
  }

  goForward(options?: Timed) {
    return travel('forward', undefined, options);
  }

  async dragAndDrop(from: string, to: string, options?: Timed): Promise<void> {
    await this.locator(from).dragTo(this.locator(to), options);
  }

  async evaluate(code: PageFunction, arg?: unknown): Promise<unknown> {
    return evaluate(code, arg);
  }

  async screenshot({ path, fullPage, ...options }: Timed & { path?: string; fullPage?: boolean } = {}): Promise<void> {
    await act('screenshot', [path], { full: fullPage, timeout: timeoutOf(options, 'path', 'fullPage') });
  }

  setViewportSize({ width, height }: { width: number; height: number }): Promise<void> {
    return act('set viewport', [width, height]);
  }

  setDefaultTimeout(ms: number): void {
    state.timeout = ms;
  }

  waitForTimeout(ms: number): Promise<void> {
    return watch(line('wait', [`${Math.ceil(ms)}ms`]));
  }

  async waitForLoadState(until = 'load', options?: Timed): Promise<void> {
    if (!['load', 'domcontentloaded', 'networkidle'].includes(until))
      throw misuse(`the state is load, domcontentloaded or networkidle, not ${until}`);
    const timeout = timeoutOf(options);
    if (until === 'domcontentloaded') await watch(line('wait js', ['document.readyState !== "loading"'], { timeout }));
    else await watch(line(until === 'load' ? 'wait load' : 'wait networkidle', [], { timeout }));
  }

  async waitForURL(wanted: string | RegExp | ((url: URL) => boolean), options?: Timed): Promise<void> {
    const timeout = timeoutOf(options);
    if (typeof wanted === 'function') {
      const matches = async (): Promise<boolean> => wanted(new URL(await step<string>(line('get url'))));
      await poll('an address that the function accepts', matches, options);
    } else if (wanted instanceof RegExp) await watch(line('wait js', [`${wanted}.test(location.href)`], { timeout }));
    else await watch(line('wait url', [textOf(wanted, 'the address')], { timeout }));
  }

  async waitForFunction(code: PageFunction, arg?: unknown, options?: Timed): Promise<void> {
    await watch(line('wait js', [callOf(code, arg)], { timeout: timeoutOf(options) }));
  }

  on(event: string, listener: DialogListener): void {
    listen(event, listener, false);
  }

  once(event: string, listener: DialogListener): void {
    listen(event, listener, true);
  }

  off(_event: string, listener: DialogListener): void {
    dialogListeners.delete(listener);
  }
}

export const page: Page = exposed('page', new Page());
