/** The user's JavaScript, run in the page's own world. */
import { isTopLevelReturn } from '../../cdp/errors.ts';
import type { Protocol } from '../../cdp/session.ts';
import { hasCode, ignore, PagehandError } from '../../base/errors.ts';
import { OWN_SCHEME } from '../../protocol/page-api.ts';
import type { Target } from '../../protocol/target.ts';
import { Task } from '../../base/task.ts';
import { printable } from '../../base/text.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import { onAllMatches } from '../shared/all-matches.ts';
import type { Operation, TabScope } from '../../browser/frames/tab-scope.ts';

type Remote = Protocol.Runtime.RemoteObject;

let lastGroup = 0;

/** An expression, statements or a function, with top-level `await` or `return`. The first target is bound as `el`. */
export async function evaluate(
  page: TabScope,
  source: string,
  targets: Target[] = [],
  { isFunction, each }: { isFunction?: boolean; each?: boolean } = {},
): Promise<unknown> {
  return withScript(page, await locate(page, targets, each), async (script, elements) =>
    script.valueOf(await script.run(source, elements, isFunction)),
  );
}

interface Located {
  document: PageDocument;
  id: number;
}

/** The one match of each target, or with `each` all the matches. */
async function locate(page: TabScope, targets: Target[], each?: boolean): Promise<Located[]> {
  const find: Operation<Located[]> = async (document, locator) => {
    const ids = each
      ? await document.call('locateEach', [locator], page.task)
      : [(await document.call('locate', [locator], page.task)).id];
    return ids.map((id) => ({ document, id }));
  };
  const found: Located[][] = [];
  for (const target of targets)
    found.push((await (each ? onAllMatches(page, target, find) : page.onTarget(target, find))) ?? []);
  return found.flat();
}

/** For a condition, which may well throw until the page is ready. Bad syntax is still an error. */
export async function evaluateTruth(page: TabScope, source: string): Promise<{ truthy: boolean; thrown?: string }> {
  try {
    const result = await withScript(page, [], (script) => script.run(source, []));
    return {
      truthy: Boolean(result.objectId ?? result.value ?? /^(?!NaN|-0|0n)./.test(result.unserializableValue ?? '')),
    };
  } catch (error) {
    if (!hasCode(error, 'script-error', 'navigated') || error.message.startsWith('SyntaxError')) throw error;
    return { truthy: false, thrown: error.code === 'navigated' ? undefined : error.message.split('\n')[0] };
  }
}

async function withScript<T>(
  page: TabScope,
  elements: Located[],
  use: (script: Script, elements: Remote[]) => Promise<T>,
): Promise<T> {
  const { tab, task } = page;
  const document = elements[0]?.document ?? (await page.inDocument(async (ready) => ready));
  if (elements.some((element) => element.document !== document))
    throw new PagehandError('wrong-frame', 'the elements are in different frames');
  const script = new Script(page, document);
  try {
    const handles = await script.handles(elements.map(({ id }) => id));
    task.waitingFor = 'the script to finish';
    return await use(script, handles);
  } catch (error) {
    if (hasCode(error, 'document-gone'))
      throw new PagehandError('navigated', 'the page was left before the script finished', 'pagehand get url');
    if (!hasCode(error, 'timeout', 'cancelled')) throw error;
    using rescue = new Task(3000);
    if (!(await tab.endStuckScript(rescue).catch(ignore))) throw error;
    throw new PagehandError(error.code, `${error.message}; it has been stopped`, error.next);
  } finally {
    script.release();
  }
}

class Script {
  readonly #objectGroup = `pagehand-eval-${++lastGroup}`;
  #holdsObjects = false;

  constructor(
    private readonly page: TabScope,
    private readonly document: PageDocument,
  ) {}

  /** The elements, as the page's own world knows them. */
  async handles(ids: number[]): Promise<Remote[]> {
    if (ids.length === 0) return [];
    const { tab, task } = this.page;
    const { cdp, frame } = this.document;
    const resolve = async (backendNodeId: number): Promise<Remote> => {
      const params = { backendNodeId, executionContextId: frame.context?.id, objectGroup: this.#objectGroup };
      return (await tab.send(cdp, 'DOM.resolveNode', params, task)).object;
    };
    this.#holdsObjects = true;
    return Promise.all((await this.document.backendNodeIds(ids, task)).map(resolve));
  }

  async run(source: string, elements: Remote[], isFunction?: boolean): Promise<Remote> {
    const [first] = elements;
    // Handed over through a property that the script's first statement takes away again.
    if (first)
      await this.#call(
        first,
        'function () { Object.defineProperty(globalThis, Symbol.for("pagehand.el"), { value: this, configurable: true }) }',
      );
    const bind = first
      ? 'const el = globalThis[Symbol.for("pagehand.el")]; delete globalThis[Symbol.for("pagehand.el")];'
      : '';
    let result = await this.#evaluate(source, bind);
    // A function that the script wrote out is meant to be called. One that it only names is a value.
    if (result.type === 'function' && (isFunction ?? isWholeSource(result.description ?? '', source))) {
      result = await this.#call(result, 'function (...args) { return this(...args) }', elements);
    }
    if (result.subtype !== 'promise') return result;
    if (this.page.tab.paused) this.page.tab.requireResponsive();
    return this.#call(result, 'function () { return this }');
  }

  async valueOf(result: Remote): Promise<unknown> {
    if (!result.objectId) return result.unserializableValue ?? result.value;
    return (await this.#call(result, await injectedFunction('main-world/serialize.ts', 'eval'), [result], true)).value;
  }

  async #evaluate(source: string, bind: string): Promise<Remote> {
    const { tab, task } = this.page;
    const { cdp, frame } = this.document;
    // As in a console, braces around everything are an object and a bare function is a value.
    const parenthesized = `(${source.replace(/;\s*$/, '')}\n)`;
    const body =
      (source.trimStart().startsWith('{') || !parses(source)) && parses(parenthesized) ? parenthesized : source;
    const attempt = (expression: string): Promise<Protocol.Runtime.EvaluateResponse> => {
      const params = {
        expression,
        // No promise settles in a paused page.
        replMode: !tab.paused,
        awaitPromise: !tab.paused,
        userGesture: true,
        objectGroup: this.#objectGroup,
      };
      return tab.send(cdp, 'Runtime.evaluate', { ...params, uniqueContextId: frame.context?.uniqueId }, task);
    };
    let reply = await attempt(bind ? `{${bind}${body}\n}` : body);
    if (isTopLevelReturn(reply.exceptionDetails?.exception?.description ?? ''))
      reply = await attempt(`await (async () => {${bind}${source}\n})()`);
    return this.#resultOf(reply);
  }

  async #call(
    { objectId }: Remote,
    functionDeclaration: string,
    args: Remote[] = [],
    returnByValue = false,
  ): Promise<Remote> {
    const params = {
      objectId,
      functionDeclaration,
      returnByValue,
      arguments: args.map((arg) => ({ objectId: arg.objectId })),
      awaitPromise: !this.page.tab.paused,
      userGesture: true,
    };
    return this.#resultOf(
      await this.page.tab.send(this.document.cdp, 'Runtime.callFunctionOn', params, this.page.task),
    );
  }

  #resultOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Remote {
    this.#holdsObjects ||= result.objectId !== undefined;
    if (!exceptionDetails) return result;
    const { exception, text } = exceptionDetails;
    const lines = (exception?.description ?? (exception ? `${text} ${JSON.stringify(exception.value)}` : text)).split(
      '\n',
    );
    const told = lines.filter((line) => !/^\s+at .*<anonymous>/.test(line) && !line.includes(`${OWN_SCHEME}//`));
    throw new PagehandError('script-error', printable(told.slice(0, 8).join('\n')));
  }

  release(): void {
    if (this.#holdsObjects) this.document.cdp.post('Runtime.releaseObjectGroup', { objectGroup: this.#objectGroup });
  }
}

/** By the runtime's own parser. The code is never run here. */
function parses(code: string): boolean {
  try {
    new Bun.Transpiler({ loader: 'js' }).scan(code);
    return true;
  } catch {
    return false;
  }
}

/** But for brackets, blanks, a semicolon and a comment after it. */
function isWholeSource(part: string, source: string): boolean {
  const at = source.indexOf(part);
  return (
    at >= 0 && /^[\s(]*$/.test(source.slice(0, at)) && /^[\s);]*(\/[/*][^]*)?$/.test(source.slice(at + part.length))
  );
}
