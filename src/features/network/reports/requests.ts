import type { ReportOptions } from '../../../browser/tabs/activity.ts';
import { BEGAN, type Effect } from '../../../base/effect.ts';
import type { Resumption } from '../../../protocol/page-api.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { isLoading } from '../../shared/pages.ts';
import { mayDetail, RateLimit } from '../../shared/rate-limit.ts';
import { callersOf } from './callers.ts';
import { publicAddress } from '../../performance/trace/field-data.ts';
import { jsonOf } from '../capture/bodies.ts';
import { bodyStart, outcomeOf, requestLine } from '../lines.ts';
import { Network } from '../network.ts';
import { addressOf } from '../capture/polling.ts';
import type { CapturedRequest } from '../capture/request.ts';

/** What an action's result may depend on. Of a socket, that is its handshake. */
const AWAITED = /^(XHR|Fetch|Script|Stylesheet|WebSocket)$/;
/** While a page loads, these are parts of the app, and no calls of its API. */
const STATIC_FILE = /^GET .*\.(html|m?js|css|svg|hbs|mustache|ejs|tpl|wasm)$/;
const BODY_START = 200;
const BODY_TIMEOUT_MS = 1000;
const MAX_REMEMBERED = 500;

/** A page goes on when the headers have come, and again with the body. */
function answersOf({ id, time, timings }: CapturedRequest): Resumption[] {
  if (!timings) return [];
  const { blocked, dns, connect, send, wait, receive } = timings;
  const responded = [blocked, dns, connect, send, wait].reduce((sum, phase) => sum + Math.max(phase, 0), time);
  return [responded, responded + Math.max(receive, 0)].map((at) => ({ name: id, began: time, at }));
}

/** Has actions wait for the requests that they start, and report those that matter. */
export class RequestReports {
  readonly #network: Network;
  readonly #ends = new Map<CapturedRequest, () => void>();
  /** The requests of a tab that one line yet to be reported will stand for. */
  readonly #unreported = new Map<string, CapturedRequest[]>();
  /** How each poll last went, so that only a change is reported. */
  readonly #outcomes = new Map<string, string>();
  readonly #successes: RateLimit;
  readonly #failures: RateLimit;

  constructor(private readonly host: FeatureHost) {
    this.#successes = new RateLimit(host.browser.activity, 'request', 'network list');
    this.#failures = new RateLimit(host.browser.activity, 'failed request', 'network list --failed');
    this.#network = host.use(Network);
    this.#network.started.on((request) => this.#await(request));
    this.#network.responded.on((request) => request.isStream && this.#conclude(request));
    this.#network.finished.on((request) => request.isStream || this.#conclude(request));
    if (process.getuid?.() === 0 && host.browser.endpoint.pid) this.#noteMissingSandbox();
  }

  /** Chrome will not start as root with its sandbox. That matters from the first page of a stranger's. */
  #noteMissingSandbox(): void {
    const stop = this.#network.responded.on(({ tab, type, url, status }) => {
      if (type !== 'Document' || !status || !publicAddress(url)) return;
      stop();
      const text = 'as root, Chrome runs without its sandbox; open sites that you do not trust as another user';
      this.host.browser.activity.report(tab, { kind: 'note', text });
    });
  }

  #await(request: CapturedRequest): void {
    const { tab, page, type, repeat, redirectedFrom } = request;
    if (!tab || request.isDevServer || (repeat && (repeat === 'paced' || !isLoading(page))) || !AWAITED.test(type))
      return;
    const first = redirectedFrom && this.#network.history.get(redirectedFrom);
    if (first && first.startedAt < (tab.action.runningSince ?? 0)) return;
    const end = this.host.browser.activity.begin(
      tab,
      () => requestLine(request),
      request.id,
      () => answersOf(request),
    );
    this.#ends.set(request, end);
  }

  #conclude(request: CapturedRequest): void {
    const end = this.#ends.get(request);
    this.#ends.delete(request);
    if (this.#isReportable(request)) this.#report(request);
    // The next hop begins within this turn, and the action must not find a gap between them.
    if (end) queueMicrotask(end);
  }

  #isReportable(request: CapturedRequest): boolean {
    const { tab, page, type, method, failed, ambient, resent, abandoned, status, isApi, isStream } = request;
    if (!tab || resent || request.isDevServer) return false;
    if (type === 'Document') return method !== 'GET';
    if (!isApi && !isStream) return failed && AWAITED.test(type);
    if (!failed && !isStream && isLoading(page) && STATIC_FILE.test(addressOf(request))) return false;
    if (abandoned && status === undefined) return method !== 'GET' && !ambient;
    const key = `${tab.id} ${page?.number} ${addressOf(request)} ${request.operation}`;
    const changed = this.#outcomes.get(key) !== outcomeOf(request);
    if (this.#outcomes.size > MAX_REMEMBERED) this.#outcomes.clear();
    this.#outcomes.set(key, outcomeOf(request));
    // A stream that reconnects is a poll by another name.
    if (isStream && tab.action.runningSince === undefined) return changed;
    return !ambient || (changed && (failed || method !== 'GET'));
  }

  #report(request: CapturedRequest): void {
    const { tab, method, url, operation, requestBody } = request;
    const key = `${tab?.id} ${tab?.action.runningSince} ${method} ${url} ${operation} ${outcomeOf(request)}`;
    const alike = requestBody ? undefined : this.#unreported.get(key);
    if (alike && alike.length < MAX_REMEMBERED) return void alike.push(request);
    const group = [request];
    if (this.#unreported.size > MAX_REMEMBERED) this.#unreported.clear();
    const isQueued = (request.failed ? this.#failures : this.#successes).report(tab, (reportOptions) => {
      this.#unreported.delete(key);
      const isStale = reportOptions.late && (request.shown || !this.#network.history.get(request.id));
      return isStale ? undefined : this.#effect(request, group.length, reportOptions);
    });
    if (isQueued) this.#unreported.set(key, group);
  }

  async #effect(request: CapturedRequest, count: number, { task }: ReportOptions): Promise<Effect> {
    const { id, method, status, failure, operation } = request;
    const line = `${requestLine(request)}${count > 1 ? ` ×${count}` : ''}`;
    const read = () => task.within(BODY_TIMEOUT_MS, this.#network.bodies.read(request, 'response', task));
    // GraphQL fails with a 200.
    const answer = operation && !request.failed ? await read() : undefined;
    const errors = [answer && jsonOf(answer)].flat().flatMap((each) => Object(each).errors ?? []);
    const failed = request.failed || errors.length > 0;
    const effect: Effect = { kind: 'request', text: line, id, method, url: request.url, status, failed };
    Object.assign(effect, { failure, operation, count: count > 1 ? count : undefined });
    if (count === 1) effect[BEGAN] = request.time;
    if (!failed || !mayDetail(task, 'request')) return effect;

    const [{ text: callers, ...places }, response, payload] = await Promise.all([
      callersOf(this.host, request, task),
      status === undefined || !(request.isApi || request.type === 'Document') ? undefined : (answer ?? read()),
      request.hasRequestBody && request.isApi && !operation
        ? task.within(BODY_TIMEOUT_MS, this.#network.bodies.read(request, 'request', task))
        : undefined,
    ]);
    const shown = response && errors.length > 0 ? { ...response, text: JSON.stringify({ errors }) } : response;
    // A form in parts would show little but its boundary.
    const isLegible = payload && 'bytes' in payload && !payload.mimeType.startsWith('multipart/');
    const sent = (isLegible && bodyStart(payload, BODY_START)) || undefined;
    const body = (shown && bodyStart(shown, BODY_START)) || undefined;
    const lines = [line + callers, sent && `sent ${sent}`, body && `got ${body}`];
    return { ...effect, text: lines.filter(Boolean).join('\n  '), ...places, sent, body };
  }
}
