/** The CSS rules that apply to an element, each with its place in the author's source. */
import type { PageDocument } from '../../browser/frames/document.ts';
import { shortUrl } from '../../browser/navigation/navigation.ts';
import type { Protocol } from '../../cdp/session.ts';
import { ignoring } from '../../base/errors.ts';
import type { ElementInfo, Locator } from '../../protocol/page-api.ts';
import type { Task } from '../../base/task.ts';
import { oneLine } from '../../base/text.ts';
import type { SourceMaps } from '../source-maps/source-maps.ts';
import { cascade, isDefault, propertiesIn, type Applied, type Declared } from './cascade.ts';
import { longhandsFrom } from './properties.ts';
import { placeInViteSheet, viteSheet, type ViteSheet } from './vite-sheets.ts';

export interface StyleRule {
  selector: string;
  /** `src/app.scss:12`, or what stands in for a file. Absent for attributes and the browser's defaults. */
  source?: string;
  /** The at-rules and the rules that it is nested in, outermost first. */
  within: string[];
  inheritedFrom?: string;
  declarations: Declaration[];
}

export interface Declaration {
  name: string;
  value: string;
  important: boolean;
  wins: boolean;
  /** The longhands of a winning shorthand that stronger declarations take from it. */
  except?: string[];
}

/** Past this column a line is minified, and its number alone says little. */
const MINIFIED_COLUMN = 200;

type Sheets = Map<string, Protocol.CSS.CSSStyleSheetHeader & { vite?: ViteSheet }>;

/** One element's cascade. */
export class Styles {
  private constructor(
    readonly element: ElementInfo,
    /** The properties that an animation or a transition now sets, whatever the rules say. */
    readonly animated: string[],
    private readonly applied: Applied[],
    private readonly ancestors: string[],
    private readonly sourceOf: (applied: Applied, range?: Protocol.CSS.SourceRange) => Promise<string | undefined>,
  ) {}

  static async of(
    document: PageDocument,
    locator: Locator,
    maps: SourceMaps,
    task: Task,
    pseudo?: string,
  ): Promise<Styles> {
    const { id, element, ancestors, ...flow } = await document.call('styleContext', [locator], task);
    const { matched, animated, sheets } = await matchedStyles(document, id, task);
    const ofPseudo = matched.pseudoElements?.find(({ pseudoType }) => pseudoType === pseudo)?.matches;
    const rules = pseudo ? { matchedCSSRules: ofPseudo } : matched;
    const expansions = await document.call('longhands', [propertiesIn(rules)], task);
    return new Styles(
      element,
      animated,
      cascade(rules, longhandsFrom(expansions, flow)),
      ancestors,
      async (applied, range) => {
        if (!applied.rule || isDefault(applied)) return undefined;
        const sheet = sheets.get(applied.rule.styleSheetId ?? '');
        if (sheet?.vite && range) return placeInViteSheet(sheet.vite, range.startLine, maps);
        return sheet ? placeIn(sheet, range, document, maps, task) : 'a stylesheet of an extension';
      },
    );
  }

  /** Strongest first. Of what is inherited or is the browser's default, only what has an effect. */
  rules(): Promise<StyleRule[]> {
    const used = variablesUsed(this.applied);
    const rules = this.applied.flatMap((applied) => {
      const matters = ({ name, wins }: Declared): boolean =>
        wins.length > 0 && (!name.startsWith('--') || used.has(name));
      const shown =
        applied.distance > 0 || isDefault(applied) ? applied.declarations.filter(matters) : applied.declarations;
      const range = applied.rule?.selectorList.selectors[0]?.range ?? applied.rule?.style.range;
      return shown.length > 0 ? this.#describe(applied, shown, range) : [];
    });
    return Promise.all(rules);
  }

  /** The rules that decide these properties, cut down to them and placed at the line of the first. */
  deciding(properties: string[]): Promise<StyleRule[]> {
    const decides = ({ name, wins }: Declared): boolean =>
      wins.length > 0 && [name, ...wins].some((each) => properties.includes(each));
    const deciders = this.applied.filter(({ declarations }) => declarations.some(decides));
    // The browser's defaults are the cause only where no author had a say.
    const rules = (deciders.every(isDefault) ? deciders : deciders.filter((each) => !isDefault(each))).map(
      (applied) => {
        const shown = applied.declarations.filter(decides);
        return this.#describe(applied, shown, shown[0]?.range);
      },
    );
    return Promise.all(rules);
  }

  async #describe(applied: Applied, shown: Declared[], range?: Protocol.CSS.SourceRange): Promise<StyleRule> {
    return {
      selector: oneLine(applied.selector),
      source: await this.sourceOf(applied, range),
      within: applied.rule && !isDefault(applied) ? wrappersOf(applied.rule).map(oneLine) : [],
      inheritedFrom: this.ancestors[applied.distance - 1],
      declarations: shown.map(({ name, value, important, sets, wins }) => ({
        name,
        value: oneLine(value),
        important,
        wins: wins.length > 0,
        except: wins.length > 0 && wins.length < sets.length ? sets.filter((each) => !wins.includes(each)) : undefined,
      })),
    };
  }
}

/** The CSS domain is on only for this long, since it slows every change of style. */
async function matchedStyles(document: PageDocument, id: number, task: Task) {
  const { cdp, frame } = document;
  const sheets: Sheets = new Map();
  using element = await document.element(id, task);
  using _ = cdp.on('CSS.styleSheetAdded', ({ header }) => sheets.set(header.styleSheetId, header));
  // Sheets are announced only as the domain comes on, and `cdp` may have left it on.
  cdp.post('CSS.disable', {});
  cdp.post('DOM.getDocument', { depth: 0 });
  task.waitingFor = "the page's stylesheets";
  try {
    const [{ nodeId }] = await Promise.all([
      frame.tab.send(cdp, 'DOM.requestNode', { objectId: element.objectId }, task),
      frame.tab.send(cdp, 'CSS.enable', {}, task),
    ]);
    const [matched, moving] = await Promise.all([
      frame.tab.send(cdp, 'CSS.getMatchedStylesForNode', { nodeId }, task),
      // Older browsers lack it.
      frame.tab.send(cdp, 'CSS.getAnimatedStylesForNode', { nodeId }, task).catch(ignoring('unsupported')),
    ]);
    const holders = [matched, ...(matched.inherited ?? [])].map(({ matchedCSSRules }) => matchedCSSRules);
    const matches = [...holders, ...(matched.pseudoElements ?? []).map((pseudo) => pseudo.matches)].flat();
    const used = new Set(matches.flatMap((match) => sheets.get(match?.rule.styleSheetId ?? '') ?? []));
    await Promise.all([...used].map(async (sheet) => (sheet.vite = await viteSheet(cdp, sheet, task))));
    const styles = [moving?.transitionsStyle, ...(moving?.animationStyles ?? []).map(({ style }) => style)];
    const animated = new Set(styles.flatMap((style) => style?.cssProperties ?? []).map(({ name }) => name));
    return { matched, animated: [...animated], sheets };
  } finally {
    cdp.post('CSS.disable', {});
    // Lets go of the nodes, whose every change the browser would otherwise report.
    cdp.post('DOM.getDocument', { depth: 0 });
  }
}

async function placeIn(
  sheet: Protocol.CSS.CSSStyleSheetHeader,
  range: Protocol.CSS.SourceRange | undefined,
  { frame }: PageDocument,
  maps: SourceMaps,
  task: Task,
): Promise<string> {
  const { sourceURL, sourceMapURL, hasSourceURL, isInline, isConstructed, startLine, startColumn } = sheet;
  const url = sourceURL || frame.url;
  const scripted = isConstructed ? 'a constructed stylesheet' : 'a <style> made by script';
  const inFile = hasSourceURL || isInline || (sourceURL !== '' && sourceURL !== frame.url.split('#')[0]);
  if (!range) return inFile ? `${shortUrl(url)}, changed by script` : scripted;
  // A map counts from the start of its own sheet, and a page's lines from the start of the page.
  const [down, across] = sourceMapURL || hasSourceURL ? [0, 0] : [startLine, range.startLine === 0 ? startColumn : 0];
  const mapUrl = (sourceMapURL && URL.parse(sourceMapURL, URL.parse(url, frame.url)?.href)?.href) || undefined;
  const position = { url, lineNumber: range.startLine + down, columnNumber: range.startColumn + across, mapUrl };
  const { file, line, column, mapped } = await maps.resolve(position, { tab: frame.tab }, task);
  if (!mapped && !inFile) return `${scripted}, line ${range.startLine + 1}`;
  return `${file}:${line}${column > MINIFIED_COLUMN ? `:${column}` : ''}`;
}

function wrappersOf(rule: Protocol.CSS.CSSRule): string[] {
  const lists: Partial<Record<Protocol.CSS.CSSRuleType, string[]>> = {
    MediaRule: rule.media?.map(({ text }) => `@media ${text}`),
    SupportsRule: rule.supports?.map(({ text }) => `@supports ${text}`),
    ContainerRule: rule.containerQueries?.map(({ name, text }) => `@container ${name ?? ''} ${text}`),
    LayerRule: rule.layers?.map(({ text }) => `@layer ${text}`).toReversed(),
    ScopeRule: rule.scopes?.map(({ text }) => `@scope ${text}`),
    StyleRule: rule.nestingSelectors?.slice(),
  };
  const inner = (rule.ruleTypes ?? []).flatMap((type) => lists[type]?.shift() ?? []);
  // What is left comes from the link or the import that brought the sheet in.
  return [...inner, ...Object.values(lists).flatMap((rest) => rest ?? [])].toReversed();
}

/** The custom properties that winning declarations read, directly or through one another. */
function variablesUsed(applied: Applied[]): Set<string> {
  const winners = applied.flatMap(({ declarations }) => declarations).filter(({ wins }) => wins.length > 0);
  const readBy = (readers: Declared[]): string[] =>
    readers.flatMap(({ value }) => value.match(/(?<=var\(\s*)--[^\s,)]+/g) ?? []);
  const used = new Set(readBy(winners.filter(({ name }) => !name.startsWith('--'))));
  for (const variable of used)
    for (const next of readBy(winners.filter(({ name }) => name === variable))) used.add(next);
  return used;
}
