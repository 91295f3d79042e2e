import { nextFrame } from '../effects/work.ts';
import { allRoots } from '../dom/roots.ts';

/** One that a script loads has no source yet, or has its real one in an attribute. */
function isWaiting(image: HTMLImageElement): boolean {
  const wanted = image.dataset.src;
  return !image.complete || !image.currentSrc || (wanted !== undefined && wanted !== image.getAttribute('src'));
}

/** A page with no such image is not scrolled. */
export async function loadLazyImages(bottom: number, waitMs: number): Promise<number> {
  const deadline = performance.now() + waitMs;
  const origin = { left: scrollX, top: scrollY, behavior: 'instant' } as const;
  const topOf = (image: Element): number => image.getBoundingClientRect().top + scrollY;
  const isInScreenshot = (image: Element): boolean => {
    const { left, right } = image.getBoundingClientRect();
    return (
      image.checkVisibility() && right >= 0 && left < document.documentElement.scrollWidth && topOf(image) < bottom
    );
  };
  const images = allRoots()
    .flatMap((root) => [...root.querySelectorAll('img')])
    .filter((image) => isWaiting(image) && isInScreenshot(image));
  for (const image of images) {
    const top = topOf(image);
    if ((top >= scrollY && top < scrollY + innerHeight) || performance.now() > deadline) continue;
    scrollTo({ top, behavior: 'instant' });
    // An observer hears of it after the first frame.
    await nextFrame();
    await nextFrame();
  }
  if (scrollY !== origin.top) scrollTo(origin);
  const loading = (): HTMLImageElement[] => images.filter(({ complete }) => !complete);
  while (loading().length > 0 && performance.now() < deadline) await nextFrame();
  return loading().length;
}
