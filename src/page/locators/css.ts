/** CSS selectors that see through shadow roots. */
import { fail } from '../rpc/problem.ts';
import { closest, matches, parentOf } from '../dom/tree.ts';

const TOKEN = /\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\s*(?:>>>|[>,])\s*|\s+|./gs;

interface Step {
  compound: string;
  /** It must be the child of the step before, and not just below it. */
  child: boolean;
}

export function selectAll(selector: string, roots: ParentNode[]): Element[] {
  try {
    if (roots.length === 1) return [...document.querySelectorAll(selector.replaceAll(' >>> ', ' '))];
    const matches = parse(selector).flatMap((steps) => {
      const last = roots.flatMap((root) => [...root.querySelectorAll(steps.at(-1)?.compound ?? '')]);
      return last.filter((element) => hasAncestry(element, steps, steps.length - 1));
    });
    return [...new Set(matches)];
  } catch {
    return fail(
      'usage',
      `"${selector}" is not a CSS selector`,
      'use a ref, or text=…, label=…, role=button:Name or testid=…',
    );
  }
}

/** Splits at the combinators that may cross a shadow boundary. Siblings never do. */
function parse(selector: string): Step[][] {
  const alternatives: Step[][] = [[{ compound: '', child: false }]];
  let depth = 0;
  for (const token of selector.trim().match(TOKEN) ?? []) {
    const steps = alternatives.at(-1) as Step[];
    const step = steps.at(-1) as Step;
    const symbol = token.trim();
    if (symbol === '(' || symbol === '[') depth++;
    if (symbol === ')' || symbol === ']') depth--;
    if (depth > 0 || !/^(|>|>>>|,)$/.test(symbol)) {
      if (/^[+~]$/.test(symbol) && !step.compound && steps.length > 1) steps.pop();
      (steps.at(-1) as Step).compound += token;
    } else if (symbol === ',') alternatives.push([{ compound: '', child: false }]);
    else if (!/[+~]$/.test(step.compound)) steps.push({ compound: '', child: symbol === '>' });
  }
  return alternatives;
}

function hasAncestry(element: Element, steps: Step[], index: number): boolean {
  if (index === 0) return true;
  const fits = (outer: Element | null): boolean =>
    outer !== null && matches(outer, (steps[index - 1] as Step).compound) && hasAncestry(outer, steps, index - 1);
  if (steps[index]?.child) return fits(element.parentElement ?? parentOf(element));
  return closest(parentOf(element), fits) !== undefined;
}
