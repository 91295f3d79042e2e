import type { Params } from '../cdp/session.ts';
import type { Point } from '../core/page-api.ts';
import type { Task } from '../core/task.ts';
import { sendInput } from './input.ts';
import type { Tab } from './tab.ts';

export type Button = 'left' | 'right' | 'middle';
type MouseEvent = Params<'Input.dispatchMouseEvent'>;

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export interface ClickOptions {
  button?: Button;
  clicks?: number;
  /** A mask of `MODIFIER_BITS`. */
  modifiers?: number;
}

/** The pointer's place and its held buttons, in the main frame's viewport. */
export class Mouse {
  at: Point = { x: 0, y: 0 };
  readonly held = new Set<Button>();

  constructor(private readonly tab: Tab) {}

  move(point: Point, task: Task): Promise<void> {
    return this.#send([this.#moveTo(point)], task);
  }

  down(button: Button, task: Task): Promise<void> {
    return this.#send([this.#button('mousePressed', button)], task);
  }

  up(button: Button, task: Task): Promise<void> {
    return this.#send([this.#button('mouseReleased', button)], task);
  }

  /** Releases the button whatever has become of the command. */
  release(button: Button): void {
    if (this.held.has(button)) this.tab.cdp.post('Input.dispatchMouseEvent', this.#button('mouseReleased', button));
  }

  click(point: Point, { button = 'left', clicks = 1, modifiers = 0 }: ClickOptions, task: Task): Promise<void> {
    const events = [this.#moveTo(point)];
    for (let count = 1; count <= clicks; count++)
      events.push(this.#button('mousePressed', button, count), this.#button('mouseReleased', button, count));
    return this.#send(
      events.map((event) => ({ ...event, modifiers })),
      task,
    );
  }

  wheel(by: Point, task: Task): Promise<void> {
    return this.#send([{ type: 'mouseWheel', ...this.at, deltaX: by.x, deltaY: by.y }], task);
  }

  tap(point: Point, task: Task): Promise<void> {
    const events: Params<'Input.dispatchTouchEvent'>[] = [
      { type: 'touchStart', touchPoints: [point] },
      { type: 'touchEnd', touchPoints: [] },
    ];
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
    return sendInput(this.tab, 'Input.dispatchMouseEvent', events, task);
  }
}
