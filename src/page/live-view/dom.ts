/** Text goes into the view only through these, as text. */
import type { Size } from '../../protocol/features/live-view.ts';
import type { Rect } from '../../protocol/page-api.ts';

export const byId = <E extends HTMLElement = HTMLElement>(id: string): E => document.getElementById(id) as E;

type Child = Node | string | false | undefined;

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/** Only a change is written, or a screen reader would say it again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Lays an element over a part of its parent, which stands for the viewport. */
export function place({ style }: HTMLElement, { x, y, width, height }: Rect, viewport: Size): void {
  style.left = `${(100 * x) / viewport.width}%`;
  style.top = `${(100 * y) / viewport.height}%`;
  style.width = `${(100 * width) / viewport.width}%`;
  style.height = `${(100 * height) / viewport.height}%`;
}
