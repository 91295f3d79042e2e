/** Finds the element that the alternative selectors of a Recorder's step mean. */
import type { Schema } from '@puppeteer/replay';
import { ignoring } from '../../../base/errors.ts';
import { truncate } from '../../../base/text.ts';
import { discoverShadowRoots } from '../../../browser/frames/discovery.ts';
import type { TabScope } from '../../../browser/frames/tab-scope.ts';
import { describedTarget, parseTarget } from '../../../protocol/target.ts';
import { waitFor } from '../../wait/wait.ts';

export interface Chosen {
  target: string;
  nth: number;
}

/** `key` is the same for one element, whichever target found it. */
type Match = Chosen & { key: string };

/** One of the Recorder's selectors as targets of ours. A chain is CSS all the way, or else goes by its last link. */
export function targetsOf(selector: Schema.Selector): string[] {
  const links = [selector].flat().map((link) => link.replace(/^pierce\//, ''));
  const [, kind, rest = ''] = /^(aria|text|xpath)\/(.+)$/s.exec(links.at(-1) ?? '') ?? [];
  if (kind === 'text') return [`text=${JSON.stringify(rest)}`, `text=${JSON.stringify(rest)}i`];
  if (kind === 'xpath') return [`xpath=${rest}`];
  if (!kind) return [`css=${links.filter((link) => !/^(aria|text|xpath)\//.test(link)).join(' ')}`];
  const attribute = (key: string): string | undefined => new RegExp(`\\[${key}=(["'])(.*?)\\1\\]`).exec(rest)?.[2];
  const name = attribute('name') ?? rest.replace(/\[role=(["']).*?\1\]/, '').trim();
  const role = attribute('role')?.toLowerCase().replace('image', 'img');
  const controls = role || name ? [describedTarget({ role, name: name || undefined })] : [];
  if (role || !name) return controls;
  // Any element can have a name: from a label, from an attribute or from its words.
  const quoted = JSON.stringify(name);
  return [...controls, `internal:label=${quoted}s`, `css=[title=${quoted}], [alt=${quoted}]`, `text=${quoted}`];
}

export function selectorsText(selectors: Schema.Selector[]): string {
  return truncate(selectors.map((selector) => [selector].flat().join(' ')).join(' or '), 200);
}

/** Of what the first alternative finds, the element that the later ones find too. */
export function agreedTarget(page: TabScope, selectors: Schema.Selector[]): Promise<Chosen> {
  const find = async (): Promise<Chosen | undefined> => {
    const found: Match[][] = [];
    let agreed = new Set<string>();
    for (const selector of selectors) {
      const own = await Promise.all(targetsOf(selector).map((target) => matchesOf(page, target)));
      found.push(...own);
      const keys = new Set(own.flat().map(({ key }) => key));
      if (agreed.size === 0) agreed = keys;
      else if (!agreed.isDisjointFrom(keys)) agreed = agreed.intersection(keys);
      if (agreed.size === 1) break;
    }
    const left = found.map((matches) => matches.filter(({ key }) => agreed.has(key)));
    // Where all find several, the Recorder means the first of them.
    return [...left, ...found].find(({ length }) => length === 1)?.[0] ?? left.flat()[0];
  };
  return waitFor(page, `an element that matches ${selectorsText(selectors)}`, find, page.waitMs);
}

async function matchesOf(page: TabScope, target: string): Promise<Match[]> {
  const locator = parseTarget(target);
  if (locator.by === 'ref') return [];
  // A frame that does not answer must not fail a step that is in another.
  const { results } = await page.survey(async (document) => {
    await discoverShadowRoots(document, page.task);
    const ids = await document.call('locateEach', [locator], page.task).catch(ignoring('not-found', 'usage'));
    return (ids ?? []).map((id, nth) => ({ target, nth, key: `${document.context.uniqueId} ${id}` }));
  });
  return results.flat();
}
