/** Playwright's `Locator`. It holds a selector, and each of its steps is a command with that as the target. */
import { line, type Flags } from '../../../base/command-line.ts';
import type { Rect } from '../../../protocol/page-api.ts';
import { exposed, requireOptions, textOf, timeoutOf, type Timed } from './api.ts';
import { evaluate, SELECTOR, type PageFunction } from './evaluate.ts';
import { misuse, step, watch } from './host.ts';
import {
  byAttribute,
  byRole,
  bySelector,
  byTestId,
  targetOf,
  textValue,
  type Pattern,
  type RoleOptions,
} from './selectors.ts';
import { poll } from './timers.ts';

interface Filter {
  hasText?: Pattern;
  hasNotText?: Pattern;
  has?: Locator;
  hasNot?: Locator;
  visible?: boolean;
}

export interface ClickOptions extends Timed {
  button?: string;
  clickCount?: number;
  modifiers?: string[];
  force?: boolean;
  position?: { x: number; y: number };
}

export interface WaitOptions extends Timed {
  state?: 'attached' | 'detached' | 'visible' | 'hidden';
}

type Exact = { exact?: boolean };
type Option = string | { value?: string; label?: string; index?: number };

const ENTER_FRAME = 'internal:control=enter-frame';

export const locatorOf = (selector: string): Locator => exposed('locator', new Locator(selector));

function selectorOf(locator: Locator): string {
  if (locator instanceof Locator) return locator[SELECTOR];
  throw misuse('a locator is needed here', 'page.locator("…")');
}

function filterParts(filter: Filter): string[] {
  requireOptions(filter, 'hasText', 'hasNotText', 'has', 'hasNot', 'visible');
  const { hasText, hasNotText, has, hasNot, visible } = filter;
  return [
    hasText ? `internal:has-text=${textValue(hasText)}` : [],
    hasNotText ? `internal:has-not-text=${textValue(hasNotText)}` : [],
    has ? `internal:has=${JSON.stringify(selectorOf(has))}` : [],
    hasNot ? `internal:has-not=${JSON.stringify(selectorOf(hasNot))}` : [],
    visible === undefined ? [] : `visible=${visible}`,
  ].flat();
}

function isExact(options: Exact = {}): boolean | undefined {
  requireOptions(options, 'exact');
  return options.exact;
}

const chain = (...parts: string[]): string => parts.filter(Boolean).join(' >> ');

/** The ways to find elements, which a page, a frame and a locator share. */
export class Finder {
  readonly #within: string;

  constructor(within: string) {
    this.#within = within;
  }

  #find(...parts: string[]): Locator {
    return locatorOf(chain(this.#within, ...parts));
  }

  locator(inner: string | Locator, filter: Filter = {}): Locator {
    const part = inner instanceof Locator ? `internal:chain=${JSON.stringify(inner[SELECTOR])}` : bySelector(inner);
    return this.#find(inner instanceof Locator && !this.#within ? inner[SELECTOR] : part, ...filterParts(filter));
  }

  getByRole(role: string, options: RoleOptions = {}): Locator {
    return this.#find(byRole(role, options));
  }

  getByText(text: Pattern, options?: Exact): Locator {
    return this.#find(`internal:text=${textValue(text, isExact(options))}`);
  }

  getByLabel(text: Pattern, options?: Exact): Locator {
    return this.#find(`internal:label=${textValue(text, isExact(options))}`);
  }

  getByPlaceholder(text: Pattern, options?: Exact): Locator {
    return this.#find(byAttribute('placeholder', text, isExact(options)));
  }

  getByAltText(text: Pattern, options?: Exact): Locator {
    return this.#find(byAttribute('alt', text, isExact(options)));
  }

  getByTitle(text: Pattern, options?: Exact): Locator {
    return this.#find(byAttribute('title', text, isExact(options)));
  }

  getByTestId(id: Pattern): Locator {
    return this.#find(byTestId(id));
  }

  frameLocator(selector: string): FrameLocator {
    return this.locator(selector).contentFrame();
  }

  async $(selector: string): Promise<Locator | null> {
    const [first = null] = await this.locator(selector).first().elementHandles();
    return first;
  }

  $$(selector: string): Promise<Locator[]> {
    return this.locator(selector).elementHandles();
  }

  $eval(selector: string, code: PageFunction, arg?: unknown): Promise<unknown> {
    return this.locator(selector).first().evaluate(code, arg);
  }

  $$eval(selector: string, code: PageFunction, arg?: unknown): Promise<unknown> {
    return this.locator(selector).evaluateAll(code, arg);
  }

  async waitForSelector(selector: string, options: WaitOptions = {}): Promise<Locator | null> {
    const first = this.locator(selector).first();
    await first.waitFor(options);
    return options.state === 'hidden' || options.state === 'detached' ? null : first;
  }
}

class FrameLocator extends Finder {
  readonly #owner: Locator;

  constructor(owner: Locator) {
    super(chain(owner[SELECTOR], ENTER_FRAME));
    this.#owner = owner;
  }

  owner(): Locator {
    return locatorOf(this.#owner[SELECTOR]);
  }

  nth(index: number): FrameLocator {
    return this.#owner.nth(index).contentFrame();
  }

  first(): FrameLocator {
    return this.nth(0);
  }

  last(): FrameLocator {
    return this.nth(-1);
  }
}

export class Locator extends Finder {
  readonly [SELECTOR]: string;

  constructor(selector: string) {
    super(selector);
    this[SELECTOR] = selector;
  }

  get #target(): string {
    return targetOf(this[SELECTOR]);
  }

  #narrow(...parts: string[]): Locator {
    return locatorOf(chain(this[SELECTOR], ...parts));
  }

  #run<T>(name: string, words: string[], options?: Timed, flags: Flags = {}): Promise<T> {
    return step(line(name, [this.#target, ...words], { wait: timeoutOf(options, ...Object.keys(flags)), ...flags }));
  }

  /** `force` skips Playwright's checks. Ours cannot be skipped, and they pass where a person could act. */
  async #act(name: string, words: string[], { force: _, ...options }: Timed & { force?: boolean } = {}): Promise<void> {
    await this.#run(name, words, options);
  }

  override toString(): string {
    return `locator(${JSON.stringify(this[SELECTOR])})`;
  }

  toJSON(): string {
    return this.toString();
  }

  filter(filter: Filter = {}): Locator {
    return this.#narrow(...filterParts(filter));
  }

  and(other: Locator): Locator {
    return this.#narrow(`internal:and=${JSON.stringify(selectorOf(other))}`);
  }

  or(other: Locator): Locator {
    return this.#narrow(`internal:or=${JSON.stringify(selectorOf(other))}`);
  }

  nth(index: number): Locator {
    if (!Number.isInteger(index)) throw misuse(`nth takes a whole number, not ${String(index)}`);
    return this.#narrow(`nth=${index}`);
  }

  first(): Locator {
    return this.nth(0);
  }

  last(): Locator {
    return this.nth(-1);
  }

  contentFrame(): FrameLocator {
    return exposed('frameLocator', new FrameLocator(this));
  }

  count(): Promise<number> {
    return step(line('get count', [this.#target]));
  }

  async all(): Promise<Locator[]> {
    return Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  }

  /** A handle is a ref, so it stays with its element when others come and go. */
  async elementHandles(): Promise<Locator[]> {
    return (await this.#each<string>('ref')).map(locatorOf);
  }

  async elementHandle(options?: Timed): Promise<Locator> {
    return locatorOf(await this.#run('get dom', ['ref'], options));
  }

  async click({ button, clickCount, force, position, modifiers, ...options }: ClickOptions = {}): Promise<void> {
    const flags = {
      button,
      clicks: clickCount,
      force,
      modifiers: String(modifiers ?? '') || undefined,
      wait: timeoutOf(options, 'button', 'clickCount', 'position', 'modifiers'),
    };
    await step(line('click', [position ? await this.#pointAt(position, options) : this.#target], flags));
  }

  async #pointAt({ x, y }: { x: number; y: number }, options: Timed): Promise<string> {
    await step(line('scrollintoview', [this.#target], { wait: timeoutOf(options) }), { silent: true });
    const box = await this.#run<Rect>('boundingbox', []);
    return `${box.x + x},${box.y + y}`;
  }

  dblclick(options?: ClickOptions): Promise<void> {
    return this.click({ ...options, clickCount: 2 });
  }

  tap(options?: Timed): Promise<void> {
    return this.#act('tap', [], options);
  }

  hover(options?: Timed): Promise<void> {
    return this.#act('hover', [], options);
  }

  focus(options?: Timed): Promise<void> {
    return this.#act('focus', [], options);
  }

  async blur(options?: Timed): Promise<void> {
    await step(line('eval', ['el.blur()', this.#target], { settle: true, wait: timeoutOf(options) }));
  }

  async fill(text: string, options?: Timed): Promise<void> {
    await this.#act('fill', [textOf(text, 'the text to fill')], options);
  }

  clear(options?: Timed): Promise<void> {
    return this.#act('clear', [], options);
  }

  async pressSequentially(text: string, options?: Timed): Promise<void> {
    await this.#act('type', [textOf(text, 'the text to type')], options);
  }

  type(text: string, options?: Timed): Promise<void> {
    return this.pressSequentially(text, options);
  }

  async press(key: string, options?: Timed): Promise<void> {
    const press = line('press', [textOf(key, 'the key')]);
    await step(line('focus', [this.#target], { wait: timeoutOf(options) }), { silent: true });
    await step(press);
  }

  check(options?: Timed): Promise<void> {
    return this.#act('check', [], options);
  }

  uncheck(options?: Timed): Promise<void> {
    return this.#act('uncheck', [], options);
  }

  setChecked(checked: boolean, options?: Timed): Promise<void> {
    return checked ? this.check(options) : this.uncheck(options);
  }

  async selectOption(wanted: Option | Option[], options?: Timed): Promise<string[]> {
    const words: string[] = [];
    for (const option of [wanted].flat()) words.push(await this.#optionWord(option, options));
    await this.#act('select', words, options);
    const value = await step<string | null>(line('get value', [this.#target], { wait: 0 }), {
      expected: ['no-value', 'not-found', 'stale'],
      silent: true,
    });
    return value?.split('\n') ?? words;
  }

  async #optionWord(option: Option, options?: Timed): Promise<string> {
    if (typeof option !== 'object' || option === null) return textOf(option, 'the option');
    if (option.index === undefined) return textOf(option.value ?? option.label, 'the option');
    return (await this.locator('option').nth(option.index).textContent(options)).trim();
  }

  selectText(options?: Timed): Promise<void> {
    return this.#act('selectall', [], options);
  }

  async setInputFiles(paths: string | string[], options?: Timed): Promise<void> {
    const words = [paths].flat().map((path) => textOf(path, "a file's path"));
    await this.#act('upload', words, options);
  }

  async dragTo(
    target: Locator,
    { targetPosition: at, ...options }: Timed & { targetPosition?: ClickOptions['position'] } = {},
  ): Promise<void> {
    const flags = { to: at && `${at.x},${at.y}`, wait: timeoutOf(options, 'targetPosition') };
    await step(line('drag', [this.#target, targetOf(selectorOf(target))], flags));
  }

  async dispatchEvent(type: string, init: object = {}, options?: Timed): Promise<void> {
    requireOptions(init);
    await this.#act('dispatch', [textOf(type, 'the event')], options);
  }

  scrollIntoViewIfNeeded(options?: Timed): Promise<void> {
    return this.#act('scrollintoview', [], options);
  }

  async screenshot({ path, ...options }: Timed & { path?: string } = {}): Promise<void> {
    await step(line('screenshot', [path], { selector: this.#target, wait: timeoutOf(options, 'path') }));
  }

  #each<T>(property: string): Promise<T[]> {
    return step(line('get dom', [this.#target, property], { each: true }));
  }

  innerText(options?: Timed): Promise<string> {
    return this.#run('get dom', ['inner-text'], options);
  }

  textContent(options?: Timed): Promise<string> {
    return this.#run('get dom', ['text-content'], options);
  }

  allInnerTexts(): Promise<string[]> {
    return this.#each('inner-text');
  }

  allTextContents(): Promise<string[]> {
    return this.#each('text-content');
  }

  innerHTML(options?: Timed): Promise<string> {
    return this.#run('get html', [], options);
  }

  inputValue(options?: Timed): Promise<string> {
    return this.#run('get value', [], options);
  }

  async getAttribute(name: string, options?: Timed): Promise<string | null> {
    const command = line('get attr', [this.#target, textOf(name, 'the name')], { wait: timeoutOf(options) });
    return step(command, { expected: ['no-attribute'] });
  }

  async boundingBox(options?: Timed): Promise<Rect | null> {
    await this.waitFor({ ...options, state: 'attached' });
    return (await this.isVisible()) ? this.#run('boundingbox', [], options) : null;
  }

  ariaSnapshot(options?: Timed): Promise<string> {
    return step(line('snapshot', [], { selector: this.#target, wait: timeoutOf(options) }));
  }

  async isVisible(): Promise<boolean> {
    const command = line('is visible', [this.#target], { wait: 0 });
    return (await step(command, { silent: true, expected: ['stale', 'no-such-match'] })) === true;
  }

  async isHidden(): Promise<boolean> {
    return !(await this.isVisible());
  }

  isEnabled(options?: Timed): Promise<boolean> {
    return this.#run('is enabled', [], options);
  }

  async isDisabled(options?: Timed): Promise<boolean> {
    return !(await this.isEnabled(options));
  }

  isChecked(options?: Timed): Promise<boolean> {
    return this.#run('is checked', [], options);
  }

  async isEditable(options?: Timed): Promise<boolean> {
    return (await this.isEnabled(options)) && !(await this.#run('get dom', ['read-only'], options));
  }

  async evaluate(code: PageFunction, arg?: unknown, options?: Timed): Promise<unknown> {
    return evaluate(code, arg, { element: this.#target, wait: timeoutOf(options) });
  }

  async evaluateAll(code: PageFunction, arg?: unknown): Promise<unknown> {
    return evaluate(code, arg, { element: this.#target, each: true });
  }

  async waitFor(options: WaitOptions = {}): Promise<void> {
    const { state = 'visible' } = options;
    const timeout = timeoutOf(options, 'state');
    // `--gone` is content with an element that is hidden.
    if (state === 'detached')
      return poll(`${this[SELECTOR]} to be removed`, async () => (await this.count()) === 0, options);
    if (!['attached', 'visible', 'hidden'].includes(state))
      throw misuse(`the state is attached, detached, visible or hidden, not ${state}`);
    const flags = { visible: state === 'visible', gone: state === 'hidden', timeout };
    await watch(line('wait element', [this.#target], flags));
  }
}
