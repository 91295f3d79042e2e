/** Runs axe-core, which the daemon has loaded into this world, in this one document. */
import type Axe from 'axe-core';
import { oneLine } from '../../base/text.ts';
import type { AxeOutcome } from '../../protocol/features/a11y-api.ts';
import type { InPage } from '../../protocol/page-api.ts';
import { culprit } from './culprit.ts';

declare const axe: typeof Axe;

/** The checks that measured something say what. The others only list the ways in which the rule could be met. */
function detailOf({ any, all, none }: Axe.NodeResult): string | undefined {
  const failed = [...all, ...none, ...(any.length === 1 ? any : [])];
  return failed.map(({ message }) => oneLine(message)).join('; ') || undefined;
}

export async function runAxe(scope: Element | undefined, tags: string[], most: number): Promise<InPage<AxeOutcome>> {
  const { violations, incomplete } = await axe.run(scope ?? document, {
    runOnly: tags,
    iframes: false,
    // It would fetch the page's style sheets again.
    preload: false,
    elementRef: true,
    selectors: false,
    rules: { 'frame-tested': { enabled: false } },
  });
  // A title, a language and a main landmark are asked of a page, not of each of its frames.
  const elementsOf = ({ nodes }: Axe.Result) =>
    nodes.filter(({ element }) => element && (window === top || element !== document.documentElement));
  return {
    violations: violations
      .map((result) => ({
        rule: result.id,
        impact: result.impact ?? 'minor',
        help: result.help,
        total: elementsOf(result).length,
        elements: elementsOf(result)
          .slice(0, most)
          .map((node) => ({ ...culprit(node.element as Element), detail: detailOf(node) })),
      }))
      .filter(({ total }) => total > 0),
    undecided: Object.fromEntries(incomplete.map((result) => [result.id, elementsOf(result).length])),
  };
}
