/** What the cascade needs to know of CSS properties, and the protocol does not say. */
import type { StyleContext } from '../../protocol/inspect-api.ts';

const INHERITED =
  /^(--|color(-scheme|-interpolation|-rendering)?$|font|line-(height|break)|letter-spacing|word-|text-(align|indent|transform|shadow|rendering|wrap|emphasis|underline|justify|orientation|size-adjust|anchor|decoration-skip|combine)|white-space|visibility|cursor|pointer-events|direction|writing-mode|list-style|quotes|tab-size|hyphen|overflow-wrap|orphans|widows|border-(collapse|spacing)|caption-side|empty-cells|caret-|accent-color|image-(rendering|orientation)|scrollbar-color|fill|stroke|marker|paint-order|ruby-|interactivity|interpolate-size|print-color-adjust|forced-color-adjust|-webkit-(font-smoothing|text-(fill|stroke|security)|tap-highlight|border-(horizontal|vertical)-spacing))/;

export function isInherited(property: string): boolean {
  return INHERITED.test(property);
}

export type Flow = Pick<StyleContext, 'writingMode' | 'direction'>;

/** What each property sets, given the browser's expansions. `all` competes with every other. */
export function longhandsFrom(expansions: Record<string, string[]>, flow: Flow): (property: string) => string[] {
  const every = [...new Set(Object.values(expansions).flat())].filter(
    (each) => !/^(direction|unicode-bidi)$/.test(each),
  );
  return (property) => {
    if (property.startsWith('--')) return [property];
    return [
      ...new Set((property === 'all' ? every : (expansions[property] ?? [])).map((each) => physical(each, flow))),
    ];
  };
}

/** The physical longhand that a logical one competes with: `margin-block-start` is `margin-top` in most pages. */
export function physical(longhand: string, { writingMode, direction }: Flow): string {
  const vertical = !writingMode.startsWith('horizontal');
  const across = writingMode.endsWith('-rl') ? ['right', 'left'] : ['left', 'right'];
  const along = vertical ? ['top', 'bottom'] : ['left', 'right'];
  const sides = {
    block: vertical ? across : ['top', 'bottom'],
    inline: direction === 'rtl' ? along.toReversed() : along,
  };
  return longhand
    .replace(/(?:inset-)?(block|inline)-(start|end)/, (_, axis: 'block' | 'inline', end: string) =>
      String(sides[axis][end === 'start' ? 0 : 1]),
    )
    .replace(/(block|inline)-size/, (_, axis: string) => ((axis === 'inline') === vertical ? 'height' : 'width'));
}
