import type { Params, Protocol } from '../../cdp/session.ts';
import type { Point } from '../../protocol/page-api.ts';
import type { Task } from '../../base/task.ts';
import { sendInput } from './input.ts';
import { Keyboard } from './keyboard.ts';
import type { Modifier } from './keys.ts';
import { raiseForPointer } from '../tabs/foreground.ts';
import type { Tab } from '../tabs/tab.ts';

export type Button = 'left' | 'right' | 'middle';
type MouseEvent = Params<'Input.dispatchMouseEvent'>;

const COPY = 1;
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export interface ClickOptions {
  button?: Button;
  clicks?: number;
  modifiers?: Modifier[];
}

/** The pointer's place and its held buttons, in the main frame's viewport. */
export class Mouse {
  at: Point = { x: 0, y: 0 };
  readonly held = new Set<Button>();

  /** The browser's own drag would take the mouse from us, so it is handed to us to play out. */
  #drag?: { data: Protocol.Input.DragData; entered: boolean };
  #stopIntercepting?: () => void;

  constructor(private readonly tab: Tab) {}

  get isDragging(): boolean {
    return this.#drag !== undefined;
  }

  move(point: Point, task: Task): Promise<void> {
    const event = this.#moveTo(point);
    return this.#drag ? this.#sendDrag(['dragOver'], task) : this.#send([event], task);
  }

  down(button: Button, task: Task, clicks = 1): Promise<void> {
    if (button === 'left' && !this.held.has(button)) {
      this.tab.cdp.post('Input.setInterceptDrags', { enabled: true });
      this.#stopIntercepting = this.tab.cdp.on(
        'Input.dragIntercepted',
        ({ data }) => (this.#drag = { data, entered: false }),
      );
    }
    return this.#send([this.#button('mousePressed', button, clicks)], task);
  }

  async up(button: Button, task: Task, clicks = 1): Promise<void> {
    const event = this.#button('mouseReleased', button, clicks);
    try {
      await (this.#drag && button === 'left' ? this.#sendDrag(['dragOver', 'drop'], task) : this.#send([event], task));
    } finally {
      if (button === 'left') this.#endDrag();
    }
  }

  /** Takes hold of files, as if they had been dragged in from the desktop. */
  carry(files: string[]): void {
    this.held.add('left');
    this.#drag = { data: { items: [], files, dragOperationsMask: COPY }, entered: false };
  }

  /** Gives up a drag that is under way, whatever has become of the command. Letting go anywhere but `home` would drop. */
  abandon(home?: Point): void {
    if (!this.held.has('left')) return;
    if (home && !this.#drag) this.tab.cdp.post('Input.dispatchMouseEvent', this.#moveTo(home));
    const release = this.#button('mouseReleased', 'left');
    const data = this.#drag?.data;
    // A drag from outside has no source to cancel. One that allows nothing leaves when it is let go.
    if (data?.files && !this.#stopIntercepting)
      for (const type of ['dragOver', 'drop'] as const)
        this.tab.cdp.post('Input.dispatchDragEvent', { type, ...this.at, data: { items: [], dragOperationsMask: 0 } });
    else if (data) this.tab.cdp.post('Input.cancelDragging', {});
    else this.tab.cdp.post('Input.dispatchMouseEvent', release);
    this.#endDrag();
  }

  #endDrag(): void {
    this.#drag = undefined;
    this.#stopIntercepting?.();
    this.#stopIntercepting = undefined;
    this.tab.cdp.post('Input.setInterceptDrags', { enabled: false });
  }

  /** One at a time, since the page's answer to each says whether the next may drop. */
  async #sendDrag(types: ('dragOver' | 'drop')[], task: Task): Promise<void> {
    const drag = this.#drag;
    if (!drag) return;
    const { modifiers } = this.tab.use(Keyboard);
    for (const type of drag.entered ? types : (['dragEnter', ...types] as const))
      await sendInput(this.tab, 'Input.dispatchDragEvent', [{ type, ...this.at, data: drag.data, modifiers }], task);
    drag.entered = true;
  }

  click(point: Point, { button = 'left', clicks = 1, modifiers = [] }: ClickOptions, task: Task): Promise<void> {
    const events = [this.#moveTo(point)];
    for (let count = 1; count <= clicks; count++)
      events.push(this.#button('mousePressed', button, count), this.#button('mouseReleased', button, count));
    return this.tab.use(Keyboard).holding(modifiers, () => this.#send(events, task), task);
  }

  async wheel(by: Point, task: Task): Promise<void> {
    await this.#send([{ type: 'mouseWheel', ...this.at, deltaX: by.x, deltaY: by.y }], task);
    // The compositor scrolls first, and the page hears of it with its next frames.
    if (this.tab.isResponsive) await (await this.tab.document(task)).call('afterWheel', [], task);
  }

  tap(point: Point, task: Task): Promise<void> {
    const events: Params<'Input.dispatchTouchEvent'>[] = [
      { type: 'touchStart', touchPoints: [point] },
      { type: 'touchEnd', touchPoints: [] },
    ];
    raiseForPointer(this.tab);
    return sendInput(this.tab, 'Input.dispatchTouchEvent', events, task);
  }

  #moveTo(point: Point): MouseEvent {
    this.at = point;
    return { type: 'mouseMoved', ...point, button: [...this.held][0] ?? 'none', ...this.#state };
  }

  #button(type: 'mousePressed' | 'mouseReleased', button: Button, clickCount = 1): MouseEvent {
    if (type === 'mousePressed') this.held.add(button);
    else this.held.delete(button);
    return { type, ...this.at, button, clickCount, ...this.#state };
  }

  get #state(): { buttons: number; force: number } {
    return {
      buttons: [...this.held].reduce((mask, button) => mask | BUTTON_BITS[button], 0),
      force: this.held.size > 0 ? 0.5 : 0,
    };
  }

  #send(events: MouseEvent[], task: Task): Promise<void> {
    raiseForPointer(this.tab);
    const { modifiers } = this.tab.use(Keyboard);
    return sendInput(
      this.tab,
      'Input.dispatchMouseEvent',
      events.map((event) => ({ ...event, modifiers })),
      task,
    );
  }
}
