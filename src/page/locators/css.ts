/** CSS selectors that see through shadow roots, with Playwright's pseudo-classes. */
import { patternMatch, textMatch, type TextMatch } from '../../protocol/selector.ts';
import { fail } from '../rpc/problem.ts';
import { builtIn, closest, inPageOrder, matches, parentOf, rootsIn } from '../dom/tree.ts';
import { isVisible } from '../visibility/visibility.ts';
import { domText, matcher, textHolder } from './text-match.ts';

const TOKEN = /\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\s*(?:>>>|[>,+~])\s*|\s+|::?[\w-]+\(?|./gs;
/** What the browser's own matching cannot do. */
const EXTENDED = /:(?:has-text|text|text-is|text-matches|nth-match)\(|:visible(?![\w-])/;

type Test = (element: Element, scope: Element | undefined) => boolean;

interface Step {
  /** How it stands to the step before. */
  combinator: string;
  /** The part of the compound that the browser can match. */
  native: string;
  tests: Test[];
  isScope?: true;
}

export function selectAll(selector: string, roots: ParentNode[]): Element[] {
  return selectIn(selector, roots) ?? failAsCss(selector);
}

export function failAsCss(selector: string): never {
  fail('usage', `"${selector}" is not a CSS selector`, 'use a ref, or text=…, label=…, role=button:Name or testid=…');
}

/** Nothing if it is no selector. With scopes, each step must match below one of them, or be `:scope`. */
export function selectIn(selector: string, roots: ParentNode[], scopes?: Element[]): Element[] | undefined {
  try {
    if (roots.length === 1 && !scopes && !EXTENDED.test(selector))
      return [...document.querySelectorAll(selector.replaceAll(' >>> ', ' '))];
    const parsed = parse(selector, roots);
    return scopes?.flatMap((scope) => select(parsed, rootsIn(scope), scope)) ?? select(parsed, roots);
  } catch (error) {
    if (error instanceof DOMException || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function select(alternatives: Step[][], roots: ParentNode[], scope?: Element): Element[] {
  const found = alternatives.flatMap((steps) => {
    const last = steps.at(-1) as Step;
    const sideways = scope && steps[0]?.isScope && /[+~]/.test(steps[1]?.combinator ?? '');
    const area = sideways ? rootsIn(builtIn.parentNode(scope) ?? scope) : roots;
    const pool = last.isScope
      ? [scope ?? document.documentElement]
      : area.flatMap((root) => [...root.querySelectorAll(last.native || '*')]);
    return pool.filter((element) => fits(element, steps, steps.length - 1, scope));
  });
  return alternatives.length > 1 ? inPageOrder(found) : found;
}

function fits(element: Element | null, steps: Step[], index: number, scope: Element | undefined): boolean {
  const { combinator, native, tests, isScope } = steps[index] as Step;
  if (!element || (isScope ? element !== (scope ?? document.documentElement) : element === scope)) return false;
  if ((native && !matches(element, native)) || !tests.every((test) => test(element, scope))) return false;
  if (index === 0) return true;
  const fitsBefore = (other: Element | null): boolean => fits(other, steps, index - 1, scope);
  if (combinator === '>') return fitsBefore(builtIn.parentElement(element) ?? parentOf(element));
  if (combinator === '+') return fitsBefore(element.previousElementSibling);
  if (combinator !== '~') {
    const outer = closest(parentOf(element), (each) => each === scope || fitsBefore(each));
    return outer !== undefined && (outer !== scope || fitsBefore(outer));
  }
  for (let other = element.previousElementSibling; other; other = other.previousElementSibling)
    if (fitsBefore(other)) return true;
  return false;
}

function parse(selector: string, roots: ParentNode[]): Step[][] {
  const newStep = (combinator = ''): Step => ({ combinator, native: '', tests: [] });
  const alternatives = [[newStep()]];
  const tokens: string[] = selector.trim().match(TOKEN) ?? [];
  for (let token; (token = tokens.shift());) {
    const steps = alternatives.at(-1) as Step[];
    const step = steps.at(-1) as Step;
    const symbol = token.trim();
    if (symbol === ',') alternatives.push([newStep()]);
    else if (/^(|>|>>>|[+~])$/.test(symbol)) {
      if (steps.length === 1 && isEmpty(step)) step.isScope = true;
      steps.push(newStep(symbol));
    } else if (token === ':scope') step.isScope = true;
    else if (token === ':visible') step.tests.push((element) => isVisible(element));
    else if (!/^\[|^:.*\($/.test(token)) step.native += token;
    else {
      const inner = takeBracketed(tokens);
      const test = token === '[' ? undefined : pseudoTest(token.slice(1, -1), inner.trim(), roots);
      if (test) step.tests.push(test);
      else step.native += `${token}${inner}${token === '[' ? ']' : ')'}`;
    }
  }
  for (const step of alternatives.flat()) {
    if (isEmpty(step)) throw new SyntaxError(selector);
    // Throws if it is not valid, also where no element would come to be tested.
    matches(document.documentElement, step.native || '*');
  }
  return alternatives;
}

const isEmpty = ({ native, tests, isScope }: Step): boolean => !native && tests.length === 0 && !isScope;

/** Takes the tokens up to the bracket that closes the one just read. */
function takeBracketed(tokens: string[]): string {
  let text = '';
  let depth = 1;
  for (let token; (token = tokens.shift()); text += token) {
    if (/^[([]$|^:.*\($/.test(token)) depth++;
    else if (/^[)\]]$/.test(token) && --depth === 0) return text;
  }
  throw new SyntaxError(text);
}

function pseudoTest(name: string, argument: string, roots: ParentNode[]): Test | undefined {
  const textOf = (written: string): string => {
    const match = textMatch(written.trim());
    return match && 'text' in match ? match.text : written;
  };
  const text = (whole: boolean): TextMatch => ({ text: textOf(argument), whole, anyCase: !whole });
  switch (name) {
    case 'has-text': {
      const has = matcher(text(false));
      return (element) => has(domText(element));
    }
    case 'text':
    case 'text-is':
      return textHolder(text(name === 'text-is'), true);
    case 'text-matches': {
      const [, pattern = '', flags = ''] = /^(.*?)(?:,\s*["']([a-z]*)["'])?$/s.exec(argument) ?? [];
      return textHolder(patternMatch(textOf(pattern), flags));
    }
    case 'nth-match': {
      const [, selector = '', place] = /^(.*),\s*(\d+)$/s.exec(argument) ?? [];
      const match = select(parse(selector, roots), roots)[Number(place) - 1];
      return (element) => element === match;
    }
    case 'has':
    case 'not':
    case 'is':
    case 'where': {
      if (!EXTENDED.test(argument)) return undefined;
      const inner = parse(argument, roots);
      if (name === 'has') return (element) => select(inner, rootsIn(element), element).length > 0;
      return (element) => inner.some((steps) => fits(element, steps, steps.length - 1, undefined)) !== (name === 'not');
    }
    default:
      return undefined;
  }
}
