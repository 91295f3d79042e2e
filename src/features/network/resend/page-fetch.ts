import type { PageDocument } from '../../../browser/frames/document.ts';
import type { Protocol } from '../../../cdp/session.ts';
import type { PageFetch, PageResponse } from '../../../protocol/features/page-fetch.ts';
import type { Task } from '../../../base/task.ts';
import { injectedFunction } from '../../../browser/frames/page-scripts.ts';
import { OWN_SCHEME } from '../../../protocol/page-api.ts';

/** Our `own`, such as that for a source map, is left out of the capture. */
export type Purpose = 'own' | 'resend';

/** Has the page make a request, which every guard and rule therefore binds. A failure gives nothing. */
export async function fetchInPage(
  { cdp, context, frame }: PageDocument,
  purpose: Purpose,
  request: PageFetch,
  task: Task,
): Promise<PageResponse | undefined> {
  const params = {
    functionDeclaration: await injectedFunction('features/refetch.ts', purpose),
    uniqueContextId: context.uniqueId,
    arguments: [{ value: request }],
    awaitPromise: true,
    returnByValue: true,
  };
  const { result, exceptionDetails } = await frame.tab.send(cdp, 'Runtime.callFunctionOn', params, task);
  return exceptionDetails ? undefined : (result.value as PageResponse | undefined);
}

export function purposeOf(stack: Protocol.Runtime.StackTrace | undefined): Purpose | undefined {
  const url = stack?.callFrames[0]?.url;
  return (['own', 'resend'] as const).find((purpose) => url === `${OWN_SCHEME}//${purpose}`);
}
