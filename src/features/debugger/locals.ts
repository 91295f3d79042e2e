/** How to read the variables at a place in a script, under the names that the source gives them. */
import { maybeJson } from '../../base/maybe-json.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import type { ScopeAt } from './scope-analysis.ts';
import type { ScriptFile, Source } from './script-files.ts';

const MAX_VARIABLES = 30;
const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const DECLARED = /\b(?:const|let|var)\s+([\p{ID_Start}$_][\p{ID_Continue}$]*)/gu;
const REMOVED = 'removed by the minifier';

export interface Values {
  values: Record<string, unknown>;
  /** Why each of the rest has no value. */
  missing: { of: string; why: string }[];
}

/** A function for the page, which takes what `Reading.getters` evaluates to. */
export const readerSource = (): Promise<string> => injectedFunction('main-world/read-locals.ts', 'debug');

export class Reading {
  /** An expression, to be evaluated at the place. */
  readonly getters: string;
  readonly #wanted: { name: string; code: string; isLocal: boolean }[];
  readonly #removed: string[] = [];
  readonly #isAsked: boolean;

  /** With `expressions`, `scope` must have all the variables. */
  constructor(file: ScriptFile, offset: number, scope: ScopeAt, expressions: string[] = []) {
    const variables = scope.variables.map((each) => ({ ...each, source: file.sourceName(each.declaredAt) }));
    const bySource = new Map(variables.toReversed().map((each) => [each.source, each]));
    const place = file.original(offset);
    const removedIn = (first: number, last: number, isWanted: (name: string) => boolean): string[] =>
      place ? removedNames(file, place.source, first, last, (name) => isWanted(name) && !bySource.has(name)) : [];
    this.#isAsked = expressions.length > 0;
    if (this.#isAsked) {
      const words = new Set(expressions.flatMap((each) => each.match(WORD) ?? []));
      const removed = new Set(removedIn(1, place?.line ?? 0, (name) => words.has(name)));
      const accessors = [...words].flatMap((word) => {
        const generated = bySource.get(word)?.name;
        if (generated) return generated === word ? [] : `get ${word}(){return ${generated}}`;
        // The minifier may have given that name to something else.
        const isTaken = variables.some(({ name, source }) => name === word && source !== undefined);
        const why = removed.has(word) ? `${word} was ${REMOVED}` : isTaken && `ReferenceError: ${word} is not defined`;
        return why ? `get ${word}(){throw ${JSON.stringify(why)}}` : [];
      });
      const within = accessors.length > 0 ? `with({__proto__:null,${accessors.join()}})` : '';
      this.#wanted = expressions.map((name) => ({ name, code: `{${within}return(${name}\n)}`, isLocal: true }));
    } else {
      const shown = variables.filter((each) => each.isShown && each.source && bySource.get(each.source) === each);
      const usesThis = /\bthis\b/.test(file.text.slice(scope.start, scope.end)) && scope.start > 0;
      this.#wanted = [
        ...shown
          .slice(0, MAX_VARIABLES)
          .map(({ name, source = '', isLocal }) => ({ name: source, code: name, isLocal })),
        ...(usesThis ? [{ name: 'this', code: 'this', isLocal: false }] : []),
      ];
      const start = file.original(file.firstMapped(scope.start));
      if (place && scope.start > 0 && start?.source === place.source)
        this.#removed = removedIn(start.line, place.line - 1, () => true);
    }
    this.getters = `[${this.#wanted.map(({ code }) => `()=>${code}`).join()}]`;
  }

  /** `json` is the page's answer, and so may be anything. */
  parse(json: string): Values {
    const answers = answersIn(json);
    const values: [string, unknown][] = [];
    const missing = this.#removed.map((of) => ({ of, why: REMOVED }));
    for (const [index, { name, isLocal }] of this.#wanted.entries()) {
      const { value, error = value === undefined ? 'too large to read' : undefined } = answers[index] ?? {};
      // The functions that it calls are no part of its state.
      const isCode = typeof value === 'string' && /^\[function[ \]]/.test(value);
      const isEmpty = error !== undefined || (name === 'this' && typeof value !== 'object');
      if (!this.#isAsked && (isCode || (!isLocal && isEmpty))) continue;
      if (error === undefined) values.push([name, value]);
      else missing.push({ of: name, why: typeof error === 'string' ? error : '' });
    }
    return { values: Object.fromEntries(values), missing };
  }
}

function answersIn(json: string): ({ value?: unknown; error?: unknown } | null)[] {
  const parsed = maybeJson(json);
  return Array.isArray(parsed) ? parsed : [];
}

/** The variables that these lines declare, and that the script has no trace of. */
function removedNames(
  file: ScriptFile,
  source: Source,
  first: number,
  last: number,
  isWanted: (name: string) => boolean,
): string[] {
  const removed = new Set<string>();
  for (let line = first; line <= last && source.spelled !== undefined; line++) {
    const code = file.lineOf(source, line)?.replace(/(\/\/|\/\*|^\s*\*).*/, '') ?? '';
    const names = [...code.matchAll(DECLARED)].map(([, name = '']) => name).filter(isWanted);
    if (names.length === 0) continue;
    const kept = file
      .rangesOf(source, line, line)
      .flatMap(([start, end]) =>
        [...file.text.slice(start, end).matchAll(WORD)].map(({ index }) => file.sourceName(start + index)),
      );
    for (const name of names) if (!kept.includes(name)) removed.add(name);
  }
  return [...removed];
}
