/** What an action changes that no line of a snapshot shows: the title, a class, an image's source, the focus, a selection, a scroll. */
import { labelsOf } from '../aria/names.ts';
import { labelWithRef } from '../refs/refs.ts';
import { isTextField } from '../aria/state.ts';
import { currentAction } from './action.ts';
import { type Message, message } from '../rpc/problem.ts';
import type { Point } from '../../protocol/page-api.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { label, quote } from '../aria/identify.ts';
import { controlAround, isEditorRoot } from '../aria/roles.ts';
import { contains, focusedElement, parentOf } from '../dom/tree.ts';
import { nextFrame } from './work.ts';

/** The class is often on the item around the control. */
const CLASS_LEVELS = 3;
const MAX_LISTED = 3;
/** A smooth scroll takes a few frames to begin. */
const QUIET_FRAMES = 3;
const SCROLL_KEY = /^(Page(Up|Down)|Home|End|Arrow\w+| )$/;

const pagePane = (): Element => document.scrollingElement ?? document.documentElement;
const positionOf = (pane: Element): Point => ({ x: Math.round(pane.scrollLeft), y: Math.round(pane.scrollTop) });

const activeOption = (): Element | null | undefined => focusedElement()?.ariaActiveDescendantElement;

/** A field's selection is left out: `fill` makes one, and it may be a secret. */
function selectedText(): string {
  const focused = focusedElement();
  return focused && (isTextField(focused) || isEditorRoot(focused)) ? '' : oneLine(String(getSelection() ?? ''));
}

export class MinorEffects {
  /** The latest image that got another source. */
  image?: HTMLImageElement;

  readonly #title = document.title;
  readonly #focused = focusedElement();
  readonly #active = activeOption();
  readonly #selection = selectedText();
  #classes: string[];
  /** Where the panes around the target were once it had been aimed at. */
  #panes?: Map<Element, Point | undefined>;
  #scrollEvents = 0;
  #sawKey = false;
  #scrollKey?: KeyboardEvent;

  constructor(
    private readonly control: Element | undefined,
    signal: AbortSignal,
  ) {
    this.#classes = this.#currentClasses();
    const options = { capture: true, passive: true, signal };
    // Hover, press and focus styles come before the click, and say nothing of what it did.
    addEventListener('click', () => (this.#classes = this.#currentClasses()), { ...options, once: true });
    addEventListener('keydown', (event) => this.#onKey(event), options);
    addEventListener(
      'scroll',
      ({ target }) => this.#onScroll(target instanceof Element ? target : pagePane()),
      options,
    );
  }

  watchScrolling(target: Element): void {
    this.#panes = new Map([[pagePane(), positionOf(pagePane())]]);
    for (let pane: Element | null = target; pane; pane = parentOf(pane)) this.#panes.set(pane, positionOf(pane));
  }

  /** Resolves to whether it waited, which it does only when the page was seen to scroll or to ask for it. */
  async scrollingEnded(asked: boolean, deadline: number): Promise<boolean> {
    if (!this.#panes || (!asked && this.#scrollKey?.defaultPrevented !== false && this.#scrolls().length === 0))
      return false;
    for (let quiet = 0; quiet < QUIET_FRAMES && performance.now() < deadline;) {
      const before = this.#scrollEvents;
      await nextFrame();
      quiet = before === this.#scrollEvents ? quiet + 1 : 0;
    }
    return true;
  }

  /** The active option is always given, and the rest only if the action has `nothingElse` to show. */
  lines(nothingElse: boolean): Message[] {
    const active = activeOption();
    const lines: Message[] = active && active !== this.#active ? [message`${labelWithRef(active)} is active`] : [];
    if (!nothingElse) return lines;
    const [focused, selection] = [focusedElement(), selectedText()];
    const isAimedAt = (element: Element): boolean =>
      [...(currentAction()?.targets.keys() ?? [])].some(
        (target) => contains(element, target) || contains(target, element),
      );
    if (
      focused &&
      // `press` says where the focus went.
      !this.#sawKey &&
      focused !== this.#focused &&
      focused !== document.body &&
      !isAimedAt(focused) &&
      !this.#isLabelOf(focused)
    )
      lines.push(message`${labelWithRef(focused)} has the focus`);
    if (selection && selection !== this.#selection) lines.push(`selected ${quote(truncate(selection, 120))}`);
    return [...lines, ...this.#otherLines()];
  }

  #isLabelOf(field: Element): boolean {
    return labelsOf(field).some((each) => contains(each, this.control ?? null));
  }

  #otherLines(): string[] {
    const { control, image } = this;
    const lines = document.title === this.#title ? [] : [`title ${quote(truncate(document.title, 120))}`];
    const [before, now] = [new Set(this.#classes), new Set(this.#currentClasses())];
    const changes = [
      ...[...now.difference(before)].map((name) => `gained class ${quote(truncate(name, 40))}`),
      ...[...before.difference(now)].map((name) => `lost class ${quote(truncate(name, 40))}`),
    ];
    if (control?.isConnected && changes.length > 0)
      lines.push(`${label(control)} ${changes.slice(0, MAX_LISTED).join(', ')}`);
    if (image?.checkVisibility()) {
      const file = image.src.startsWith('http') && URL.parse(image.src)?.pathname.split('/').at(-1);
      lines.push(`${label(image)} shows ${file ? quote(truncate(file, 60)) : 'another picture'}`);
    }
    return [...lines, ...this.#scrolls().slice(0, MAX_LISTED)];
  }

  #currentClasses(): string[] {
    const classes: string[] = [];
    for (let each = this.control ?? null, level = 0; each && level < CLASS_LEVELS; level++, each = parentOf(each))
      classes.push(...each.classList);
    return classes;
  }

  #onKey(event: KeyboardEvent): void {
    this.#sawKey = true;
    const focused = focusedElement();
    if (this.#panes || !focused || !SCROLL_KEY.test(event.key)) return;
    // A control has its own use for most of these.
    if (controlAround(focused) && !event.key.startsWith('Page')) return;
    this.watchScrolling(focused);
    this.#scrollKey = event;
  }

  #onScroll(pane: Element): void {
    this.#scrollEvents++;
    this.#panes?.getOrInsert(pane, undefined);
  }

  #scrolls(): string[] {
    return [...(this.#panes ?? [])].flatMap(([pane, was]) => {
      const { x, y } = positionOf(pane);
      if (!pane.isConnected || !pane.checkVisibility() || (was?.x === x && was.y === y)) return [];
      const sideways = was ? was.y === y : x !== 0 || pane.scrollHeight <= pane.clientHeight;
      const place = sideways
        ? `sideways to ${x} of ${pane.scrollWidth - pane.clientWidth}`
        : `to ${y} of ${pane.scrollHeight - pane.clientHeight}`;
      return `${pane === pagePane() ? 'page' : label(pane)} scrolled ${place}`;
    });
  }
}
