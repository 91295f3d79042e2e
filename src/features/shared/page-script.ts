import type { ErrorCode } from '../../base/error-codes.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { bundleInjected } from '../../browser/frames/page-scripts.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';

/** A tab's document, or the session of a page that is no tab. */
export type ExecutionContext = PageDocument | CdpSession;

type Methods<Api> = { [Name in keyof Api]: (...args: never[]) => unknown };

/** In-page code that few commands need. It is bundled on first use and travels with each call. */
export class PageScript<Api extends Methods<Api>> {
  #bundle?: string;

  /** `code` is that of the errors which the page's side raises. */
  constructor(
    private readonly entry: string,
    private readonly global: string,
    private readonly code: ErrorCode,
  ) {}

  async prepare(): Promise<void> {
    this.#bundle ??= await bundleInjected(this.entry);
  }

  /** A script that makes the call. It needs `prepare` first. */
  source<M extends keyof Api>(method: M, args: Parameters<Api[M]>): string {
    return `${this.#bundle};${this.global}(${JSON.stringify(method)},${JSON.stringify(JSON.stringify(args))})`;
  }

  async call<M extends keyof Api>(
    executionContext: ExecutionContext,
    method: M,
    args: Parameters<Api[M]>,
    task: Task,
  ): Promise<ReturnType<Api[M]>> {
    await this.prepare();
    const { result, exceptionDetails } = await evaluate(executionContext, this.source(method, args), task);
    if (exceptionDetails) {
      const description = exceptionDetails.exception?.description ?? exceptionDetails.text;
      throw new PagehandError('internal', `our code failed in the page: ${description}`);
    }
    const { value, problem } = JSON.parse(result.value as string) as { value: ReturnType<Api[M]>; problem?: string };
    if (problem !== undefined) throw new PagehandError(this.code, problem);
    return value;
  }
}

function evaluate(
  executionContext: ExecutionContext,
  expression: string,
  task: Task,
): Promise<Protocol.Runtime.EvaluateResponse> {
  const params = { expression, awaitPromise: true, returnByValue: true };
  if (!('frame' in executionContext)) return executionContext.send('Runtime.evaluate', params, task);
  const { frame, cdp, context } = executionContext;
  return frame.tab.send(cdp, 'Runtime.evaluate', { ...params, uniqueContextId: context.uniqueId }, task);
}
