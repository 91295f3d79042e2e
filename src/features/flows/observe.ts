/** Turns a trail into what each step caused. */
import { ignore } from '../../base/errors.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { jsonOf, type Body } from '../network/capture/bodies.ts';
import { requestTest } from '../network/filter.ts';
import { Network } from '../network/network.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import { queryOf, type Addresses } from './addresses.ts';
import { mergeExchanges, type Observation } from './replay/compare.ts';
import { fieldsNamed, fieldsOf } from './fields.ts';
import type { Exchange, Expectation, Fields } from './flow.ts';
import { timingsOf } from './timing.ts';
import { routeOf } from './variants.ts';
import type { RequestLog } from './request-log.ts';

/** When a command ran, by `performance.now()`. What comes before the next one is its doing too. */
export interface Span {
  startedAt: number;
  endedAt: number;
  /** Its tab's address as it ended. */
  url: string;
  /** The index of the step that it counts for, if any. */
  step?: number;
}

interface Observer {
  requestLog: RequestLog;
  session: FeatureHost;
  addresses: Addresses;
  /** The flow's patterns of requests to leave out. */
  ignored: string[];
  task: Task;
}

/** `late` has the requests that came once, after the end of their step. */
export async function observe(
  spans: Span[],
  stepCount: number,
  observer: Observer,
): Promise<Observation & { late: { step: number; request: string }[] }> {
  const { requestLog, addresses, ignored } = observer;
  const ignoreTests = ignored.map((pattern) => requestTest({ pattern }));
  /** What earlier work does during a command counts as if it had come just before that. */
  const spanOf = ({ at, tab, time }: Pick<CapturedRequest, 'at' | 'time'> & { tab?: Tab }): Span | undefined =>
    spans[spans.findLastIndex(({ startedAt }) => startedAt <= at) - Number(tab?.wasLateWork(time) ?? 0)];
  const seen: { request: CapturedRequest; span: Span; bodies: Pick<Exchange, 'sent' | 'got'> }[] = [];
  for (const request of requestLog.requests.slice()) {
    if (ignoreTests.some((matches) => matches(request))) continue;
    const span = spanOf(request);
    if (span?.step !== undefined) seen.push({ request, span, bodies: await shapesOf(request, observer) });
  }
  // Only now, when every body has told its ids.
  const named = seen.map((each) => ({ ...each, exchange: exchangeOf(each.request, addresses) }));
  const timings = timingsOf(
    named.map(({ request, span, exchange }) => ({
      request,
      route: routeOf(exchange.request),
      late: request.at > span.endedAt,
    })),
  );
  const placed = named.map(({ request, span, bodies, exchange }) => {
    const timing = timings.get(request);
    const step = timing === 'polled' || timing === 'late' ? undefined : span.step;
    return { step, span, exchange: { ...exchange, timing, ...bodies } };
  });
  const requestsOf = (step: number | undefined): Exchange[] => {
    const exchanges = placed.filter((each) => each.step === step).map(({ exchange }) => exchange);
    return [...Map.groupBy(exchanges, ({ request }) => request).values()]
      .map(mergeExchanges)
      .toSorted((a, b) => (a.request < b.request ? -1 : 1));
  };
  const errors = Map.groupBy(
    requestLog.errors.filter(({ text }) => !ignored.some((pattern) => text.includes(pattern))),
    (error) => spanOf(error)?.step,
  );

  let lastUrl: string | undefined;
  const steps = Array.from({ length: stepCount }, (_, step): Expectation => {
    const address = spans.findLast((span) => span.step === step && span.url)?.url;
    const url = address ? addresses.page(address) : lastUrl;
    const moved = url !== lastUrl;
    lastUrl = url;
    const messages = new Set(errors.get(step)?.map(({ text }) => addresses.message(text)));
    return {
      url: moved ? url : undefined,
      requests: orNone(requestsOf(step)),
      errors: orNone([...messages].toSorted()),
    };
  });
  const late = placed.flatMap(({ span, exchange: { timing, request, type } }) =>
    timing === 'late' && !type && span.endedAt > 0 ? { step: span.step as number, request } : [],
  );
  return { steps, background: requestsOf(undefined), late };
}

const orNone = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

function exchangeOf(request: CapturedRequest, addresses: Addresses): Exchange {
  const { method, url, type, operation, status, failure, isApi } = request;
  const names = queryOf(url).map(([name]) => name);
  // A 304 says only what the cache held.
  const answer = status === 304 ? 200 : (status ?? (failure ? 'failed' : undefined));
  return {
    request: [method, addresses.endpoint(url) + addresses.variant(url), operation].filter(Boolean).join(' '),
    type: isApi ? undefined : type.toLowerCase(),
    status: answer === undefined ? undefined : [answer],
    query: names.length > 0 ? fieldsNamed('query', names) : undefined,
  };
}

async function shapesOf(request: CapturedRequest, observer: Observer): Promise<Pick<Exchange, 'sent' | 'got'>> {
  const { session, task } = observer;
  const { bodies } = session.use(Network);
  const sends = !/^(GET|HEAD)$/.test(request.method);
  const answered =
    request.isApi && request.endedAt !== undefined && !request.failure && !request.abandoned && request.status !== 304;
  return {
    sent: sends ? await shapeOf(await bodies.read(request, 'request', task), observer) : undefined,
    got: answered ? await shapeOf(await bodies.read(request, 'response', task), observer) : undefined,
  };
}

async function shapeOf(body: Body, { addresses }: Observer): Promise<Fields | undefined> {
  if ('missing' in body) return undefined;
  if (body.bytes.length === 0) return { $: 'empty' };
  const json = jsonOf(body);
  if (typeof json === 'object' || (json !== undefined && /json/i.test(body.mimeType))) {
    addresses.learnIds(json);
    return fieldsOf(json);
  }
  if (!/urlencoded|form-data/i.test(body.mimeType)) return { $: body.text === undefined ? 'binary' : 'text' };
  const form = await new Response(body.bytes, { headers: { 'content-type': body.mimeType } }).formData().catch(ignore);
  return form && fieldsNamed('form', form.keys());
}
