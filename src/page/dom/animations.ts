const MOVING =
  /^(transform|translate|scale|rotate|(max|min)?-?(width|height)|top|left|right|bottom|inset.*|margin.*|grid.*|flex.*)$/i;
const SHOWING = /^(opacity|visibility|display)$/;

/** Animations that will end, of the kind that move things or also of the kind that show and hide them. */
export function runningAnimations(
  kind: 'moving' | 'showing',
  scope: DocumentOrShadowRoot[],
): { animation: Animation; target: Element }[] {
  const counts = (property: string): boolean => MOVING.test(property) || (kind === 'showing' && SHOWING.test(property));
  return scope
    .flatMap((root) => root.getAnimations())
    .flatMap((animation) => {
      const { effect, playState, timeline } = animation;
      if (playState !== 'running' || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return [];
      if (!effect.target || effect.pseudoElement || effect.getComputedTiming().endTime === Infinity) return [];
      return effect.getKeyframes().flatMap(Object.keys).some(counts) ? { animation, target: effect.target } : [];
    });
}
