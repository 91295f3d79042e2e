/** A transparent control may be laid over the icon, the caption or the part of a picture that a person aims at. */
import { hasArea, intersect } from '../core/rect.ts';
import { fadedBy } from './faded.ts';
import { controlAround } from './roles.ts';
import { contains, matches } from './tree.ts';
import { transparentBy, type Obstacle } from './visibility.ts';

/** How many times larger or smaller than the control its drawing may be. */
const MOST_MISFIT = 8;

/** What keeps a person from knowing where to press. */
export function unseenBy(element: Element): Obstacle | undefined {
  const obstacle = fadedBy(element);
  return obstacle?.culprit === element && isHotSpot(element) ? undefined : obstacle;
}

function isHotSpot(element: Element): boolean {
  const { position } = getComputedStyle(element);
  if (position !== 'absolute' || (element.parentElement && transparentBy(element.parentElement))) return false;
  const own = element.getBoundingClientRect();
  const stack = (element.getRootNode() as Document).elementsFromPoint(own.x + own.width / 2, own.y + own.height / 2);
  const beneath = stack.find((each) => !contains(element, each) && !transparentBy(each));
  // Over another control, it would take a click that a person means for that one.
  if (!beneath || (controlAround(beneath) && !contains(beneath, element))) return false;
  if (matches(beneath, 'img,canvas,video,svg,svg *')) return true;
  const beside = contains(beneath, element) ? [...(element.parentElement?.children ?? [])] : [];
  return [beneath, ...beside].some((drawing) => {
    const box = drawing.getBoundingClientRect();
    const ratio = (box.width * box.height) / (own.width * own.height);
    const fits = ratio <= MOST_MISFIT && ratio >= 1 / MOST_MISFIT && hasArea(intersect(box, own));
    return fits && drawing !== element && !transparentBy(drawing) && hasInk(drawing, element);
  });
}

function hasInk(drawing: Element, control: Element): boolean {
  const { backgroundColor, backgroundImage } = getComputedStyle(drawing);
  const ownText = contains(drawing, control) ? control.textContent.trim() : '';
  return (
    drawing.textContent.trim() !== ownText ||
    backgroundImage !== 'none' ||
    backgroundColor !== 'rgba(0, 0, 0, 0)' ||
    matches(drawing, 'img,svg') ||
    getComputedStyle(drawing, '::before').content !== 'none'
  );
}
