/** Writes values as JavaScript. All text from a flow passes through here, so none of it can become code. */
import { relative, resolve, sep } from 'node:path';
import { PagehandError } from '../../../base/errors.ts';
import { MAX_NAME_LENGTH, type Description } from '../../../protocol/flow-api.ts';
import { TEST_IDS } from '../../../protocol/selector.ts';
import { parseTarget } from '../../../protocol/target.ts';
import { steady } from '../../../protocol/volatile-text.ts';
import { isBelow, isDescription, isFilePath, isVariable, type Value } from '../flow.ts';
import { HELPERS, type Helper } from './helpers.ts';

const CONTROL =
  /^(button|link|checkbox|radio|switch|\w+box|option|slider|spinbutton|tab|menuitem\w*|treeitem|heading)$/;

export function literal(text: string): string {
  const inner = JSON.stringify(text).slice(1, -1);
  const requoted = inner.replace(/\\.|['\u2028\u2029]/g, (match) =>
    match === '\\"'
      ? '"'
      : match === "'"
        ? "\\'"
        : match.length === 1
          ? `\\u${match.charCodeAt(0).toString(16)}`
          : match,
  );
  return `'${requoted}'`;
}

/** A regular expression's source for text in which `*` stands for anything and `{name}` for a path's segment. */
export function patternSource(template: string): string {
  return template.replace(/\{\w+\}|[\\^$.*+?()[\]{}|]/g, (match) =>
    match === '*' ? '.*' : match.length > 1 ? '[^/]+' : `\\${match}`,
  );
}

/** `source` never starts with a star, and a RegExp writes its slashes and line ends safely itself. */
export const regExp = (source: string): string => String(new RegExp(source));

export function unsupported(what: string): PagehandError {
  return new PagehandError(
    'not-exportable',
    `${what} has no equivalent in Playwright`,
    'remove it from a copy of the flow',
  );
}

/** Knows where the test will stand, and which helpers it has come to need. */
export class Code {
  readonly #used = new Set<Helper>();

  constructor(
    readonly baseUrl: string | undefined,
    private readonly flowFolder: string,
    private readonly testFolder: string,
  ) {}

  get helpers(): string[] {
    return Object.entries(HELPERS).flatMap(([name, source]) => (this.#used.has(name as Helper) ? source : []));
  }

  has(helper: Helper): boolean {
    return this.#used.has(helper);
  }

  need(helper: Helper): void {
    this.#used.add(helper);
  }

  call(helper: Helper, ...args: string[]): string {
    this.need(helper);
    return `${helper}(${args.join(', ')})`;
  }

  text(value: Value | undefined): string {
    if (typeof value === 'string') return literal(value);
    if (Array.isArray(value)) return value.map((part) => this.text(part)).join(' + ') || "''";
    if (isVariable(value)) return this.call('variable', literal(value.env));
    if (!isFilePath(value)) throw unsupported(value ? 'an element in place of text' : 'a step that lacks an argument');
    const path = relative(this.testFolder, resolve(this.flowFolder, value.file));
    return this.call('beside', literal(path.replaceAll(sep, '/')));
  }

  /** An address under the flow's origin follows `BASE_URL`. */
  url(value: Value | undefined): string {
    const [first, ...rest] = [value].flat();
    const { baseUrl } = this;
    if (typeof first !== 'string' || !baseUrl || !`${first}/`.startsWith(`${baseUrl}/`)) return this.text(value);
    return `baseUrl + ${this.text([first.slice(baseUrl.length), ...(rest as string[])])}`;
  }

  /** `scope` is a page or a frame. */
  locator(scope: string, value: Value | undefined, nth?: string): string {
    if (isDescription(value)) return this.#described(scope, value);
    if (isBelow(value)) return this.locator(this.#described(scope, value.from), value.chain, nth);
    if (typeof value !== 'string') throw unsupported('this target');
    return `${scope}.${typedLocator(value)}${nth === undefined ? '' : `.nth(${Number(nth)})`}`;
  }

  #described(scope: string, { role, tag, name, row, within, selector, nth, css }: Description): string {
    const outer = within && !(css && !row) ? `${scope}.${byRole(within.role, within.name)}` : scope;
    const worded = name && !CONTROL.test(role ?? '');
    const own = css
      ? `locator(${literal(css)})`
      : role
        ? byRole(role, worded ? undefined : name)
        : `locator(${literal(tag ?? '*')})`;
    let holder = row ? this.call('row', outer, literal(row.tag), ...row.texts.map(literal)) : outer;
    // Wrappers show the row's texts too, so it is the innermost one that has the element.
    if (row && !/^(tr|li)$/.test(row.tag) && nth === undefined) holder += `.filter({ has: ${scope}.${own} }).last()`;
    if (css) return `${holder}.${own}${row && nth !== undefined ? `.nth(${nth})` : ''}`;
    const parts = [
      own,
      worded && `and(${scope}.getByText(${nameCode(name)}, { exact: true }))`,
      !role && 'filter({ visible: true })',
      selector && `and(${scope}.locator(${literal(selector.replaceAll(' >>> ', ' '))}))`,
      nth !== undefined && `nth(${nth})`,
    ];
    return [holder, ...parts].filter(Boolean).join('.');
  }
}

function byRole(role: string, name: string | undefined): string {
  return `getByRole(${literal(role)}${name ? `, { name: ${nameCode(name)}, exact: true }` : ''})`;
}

/** A name that was cut short, or that has a timestamp in it, becomes a pattern. */
function nameCode(name: string): string {
  const loose = steady(name.replace(/…$/, (cut) => (name.length >= MAX_NAME_LENGTH ? '*' : cut)));
  return loose === name ? literal(name) : regExp(`^${patternSource(loose)}$`);
}

function typedLocator(typed: string): string {
  const target = parseTarget(typed);
  switch (target.by) {
    case 'bare':
    case 'css':
      // Only a page can tell for sure, and a name seldom begins as a selector does.
      if (target.by === 'bare' && !/^[a-z#.[*:]/.test(target.value)) return `getByText(${literal(target.value)})`;
      if (target.by === 'bare' && /^(main|dialog)$/.test(target.value)) return `getByRole(${literal(target.value)})`;
      return `locator(${literal(`css=${target.value.replaceAll(' >>> ', ' ')}`)})`;
    case 'xpath':
      return `locator(${literal(`xpath=${target.value}`)})`;
    case 'text':
    case 'label':
    case 'placeholder':
      return `getBy${target.by[0]?.toUpperCase()}${target.by.slice(1)}(${literal(target.value)})`;
    case 'testid':
      return `locator(${literal(TEST_IDS.map((name) => `[${name}=${JSON.stringify(target.value)}]`).join())})`;
    case 'chain':
    case 'text-match':
    case 'attribute':
      if (target.by === 'chain' && target.ref) throw unsupported(`the target ${typed} in this step`);
      return `locator(${literal(typed)})`;
    case 'role':
      if (typeof target.name === 'object' || target.states) return `locator(${literal(typed)})`;
      // These take no name from their words in Playwright.
      if (target.name && !CONTROL.test(target.value) && !target.value.endsWith('dialog'))
        return `getByRole(${literal(target.value)}).filter({ hasText: ${literal(target.name)} })`;
      return `getByRole(${literal(target.value)}${target.name ? `, { name: ${literal(target.name)} }` : ''})`;
    default:
      throw unsupported(`the target ${typed} in this step`);
  }
}
