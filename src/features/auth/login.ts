/** Signing in with a saved name and password, and a one-time code. */
import { Keyboard } from '../../browser/input/keyboard.ts';
import type { ErrorCode } from '../../base/error-codes.ts';
import { PageError, type PageDocument } from '../../browser/frames/document.ts';
import { fill } from '../actions/fill.ts';
import { navigate } from '../../browser/navigation/navigate.ts';
import { shortUrl } from '../../browser/navigation/navigation.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { click } from '../actions/pointer.ts';
import { type } from '../actions/type.ts';
import { waitUntil } from '../wait/wait.ts';
import { GONE } from '../../cdp/errors.ts';
import { hasCode, ignore, ignoring, PagehandError } from '../../base/errors.ts';
import { SIGN_IN_API, type SignInApi, type SignInForm, type SignInView } from '../../protocol/features/sign-in-api.ts';
import type { Target } from '../../protocol/target.ts';
import { truncate } from '../../base/text.ts';
import type { Network } from '../network/network.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import { PageScript } from '../shared/page-script.ts';
import { readCookies, reaches } from './cookies/cookies.ts';
import { hasToken, needsCookies } from './proof.ts';
import { freshCode } from './totp.ts';
import type { SignIn } from './vault.ts';

const script = new PageScript<SignInApi>('features/sign-in.ts', SIGN_IN_API, 'internal');
const SNAPSHOT = 'pagehand snapshot';
const USE_UNTIL = 'name what shows once signed in with --until <text>, which auth save can keep';
const MAX_QUOTE_LENGTH = 200;
/** Each may cost a few requests to the site. */
const MAX_PROBED_REQUESTS = 8;
/** Kept back from the deadline, to erase the password and report the effects. */
const CLEANUP_MS = 1000;

type Form = SignInForm & { document: PageDocument };
/** The main frame and the frames of the saved origin, at one moment. */
type PageState = Omit<SignInView, 'form' | 'codeForm'> & {
  form?: Form;
  asksForCode: boolean;
  codeForm?: Form;
  cookies: string[];
};

export class Login {
  readonly #origin: string;
  /** The form that was last sent, its address, the time by `performance.now()`, and the page just before. */
  #sent?: { form: Form; url: string; at: number; before: PageState };
  /** The one-time code that was typed in a step of its own, and when. */
  #code?: { text: string; at: number };
  /** Requests that the form started were under way at the last look. */
  #wasBusy = false;
  /** So that polling does not ask the site the same again. */
  readonly #probes = new Map<string, Promise<boolean>>();

  /** `settle` waits for the work that the last input started. */
  constructor(
    private readonly page: TabScope,
    private readonly signIn: SignIn,
    private readonly network: Network,
    private readonly settle: () => Promise<void>,
  ) {
    this.#origin = new URL(signIn.url).origin;
  }

  /** Returns the proof that it worked. */
  async run(): Promise<string> {
    const { page, signIn } = this;
    await navigate(page.tab, signIn.url, page.task);
    await this.settle();
    let form = await page
      .retry(() => this.#firstStep())
      .catch(async (error: unknown) => {
        if (!hasCode(error, 'no-login-form') || !(await this.#untilHolds())) throw error;
      });
    if (!form) return `it was so already, as the page shows ${JSON.stringify(signIn.until)}`;
    if (form.username !== undefined) await this.#fill(form, form.username, signIn.username);
    if (form.password === undefined) {
      await this.#send(form);
      form = await this.#poll(() => this.#secondStep());
      // The second step may ask for the name again.
      const { username, document } = form;
      if (username !== undefined && !(await document.call('fieldValue', [username], page.task)).value)
        await this.#fill(form, username, signIn.username);
    }
    try {
      await this.#fill(form, form.password as number, signIn.password);
      if (form.code !== undefined && signIn.totp)
        await this.#fill(form, form.code, await freshCode(signIn.totp, page.task));
      // What the form's own page shows proves nothing.
      const until = (await this.#untilHolds()) ? undefined : signIn.until;
      await this.#send(form);
      const outcome = (): Promise<string> => this.#poll(() => this.#outcome(until), until !== undefined);
      return await outcome().catch(async (error: unknown) => {
        if (!hasCode(error, 'login-incomplete') || !signIn.totp) throw error;
        await this.#codeStep(signIn.totp);
        return outcome();
      });
    } finally {
      // Left in the field, the password would be there for any later command to read.
      await this.#erase().catch(ignore);
      // The answer may have come after the last settling, and the reply should show what it did.
      await this.settle().catch(ignore);
    }
  }

  async #firstStep(): Promise<Form> {
    const { form, passwordForms, cookies } = await this.#look();
    this.#requireOrigin();
    if (form?.password !== undefined) return form;
    const { url, frames } = this.page.tab;
    const status = frames.main.navigation.current.statuses.at(-1) ?? 0;
    const fail = (cause: string, next?: string): never => {
      const problem = { code: 'no-login-form' as const, cause: `${shortUrl(url)} ${cause}`, next: next ?? SNAPSHOT };
      throw new PageError({ ...problem, retryable: !next && status < 400 });
    };
    if (passwordForms > 1) fail('has several forms with a password, and none stands out', 'save a page with only one');
    if (cookies.length > 0 && (await this.#needsCookies(url, cookies)))
      fail('shows that someone is signed in already', 'accept that with --until <name>, or: pagehand cookies clear');
    return form ?? fail(`has no sign-in form${status >= 400 ? `, and answered ${status}` : ''}`);
  }

  async #secondStep(): Promise<Form> {
    const now = await this.#look();
    this.#requireOrigin();
    if (now.form?.password !== undefined) return now.form;
    if (now.asksForCode) this.#fail('login-incomplete', 'the site asks for a code', now, false);
    return this.#fail('login-failed', 'no password field came', now, true);
  }

  /** The code is sent once: a site locks the account after a few wrong ones. */
  async #codeStep(totp: string): Promise<void> {
    const { tab, task } = this.page;
    const code = await freshCode(totp, task);
    const { codeForm: form, lines } = await this.#look();
    if (form?.code === undefined) throw this.#elsewhere('another origin asks for a code', 'code');
    this.#sent?.before.lines.push(...lines);
    this.#requireOwnAction(form, 'code');
    this.#code = { text: code, at: performance.now() };
    // Key by key, for a row of boxes. Many pages send the code with its last digit, and take the field away.
    await type(this.page, await this.#target(form, form.code), code).catch(ignoring(...GONE));
    await this.settle();
    const wasSent = this.network.list(tab, { preserved: true }).some((each) => this.#carriesCode(each));
    const left = wasSent ? undefined : (await this.#look()).codeForm;
    if (left?.document === form.document) await this.#submit(left);
  }

  async #outcome(until?: string): Promise<string> {
    const now = await this.#look();
    const { at = 0, form } = this.#sent ?? {};
    const requests = this.network.list(this.page.tab, { preserved: true }).filter(({ startedAt }) => startedAt >= at);
    const status =
      requests.findLast((each) => (this.#code ? this.#carriesCode(each) : this.#carriesPassword(each)))?.status ?? 0;
    const refusal = status >= 400 && `the site answered ${status}`;
    const formState = `the sign-in form is ${form?.document.gone ? 'shown again' : 'still there'}`;
    const retryable = this.#wasBusy || !(refusal || form?.document.gone);
    if (now.passwordForms > 0) this.#fail('login-failed', refusal || formState, now, retryable);
    if (until !== undefined && (await this.#untilHolds())) return `the page shows ${JSON.stringify(until)}`;
    if (now.asksForCode && this.#code)
      this.#fail('login-failed', refusal || 'the site still asks for one', now, this.#wasBusy || !refusal);
    if (now.asksForCode)
      this.#fail(
        'login-incomplete',
        'the site asks for a code',
        now,
        false,
        "fill it in; auth save --totp keeps an authenticator app's key",
      );
    if (refusal) this.#fail('login-failed', refusal, now, retryable);
    if (until !== undefined) this.#fail('login-unconfirmed', `${JSON.stringify(until)} did not show`, now, true);
    const proof = await this.#proof(now, requests);
    return (
      proof ?? this.#fail('login-unconfirmed', 'the form has gone, but nothing proves a sign-in', now, true, USE_UNTIL)
    );
  }

  /** What the page says is quoted for the reader, and never judged. */
  #fail(code: ErrorCode, problem: string, now: PageState, retryable: boolean, next = SNAPSHOT): never {
    const text = now.lines.filter((line) => !this.#sent?.before.lines.includes(line)).join(' ');
    const quote = text && `; the page says ${JSON.stringify(truncate(text, MAX_QUOTE_LENGTH))}`;
    const sent =
      this.#code === undefined ? (this.#sent?.form.password === undefined ? 'username' : 'password') : 'one-time code';
    throw new PageError({ code, cause: `the ${sent} was sent, and ${problem}${quote}`, next, retryable });
  }

  async #proof({ cookies, unfinished }: PageState, requests: CapturedRequest[]): Promise<string | undefined> {
    const mayBeSession = !unfinished && cookies.some((cookie) => !this.#sent?.before.cookies.includes(cookie));
    const url = this.#sent?.form.document.frame.url ?? '';
    if (mayBeSession && (await this.#needsCookies(url, cookies)))
      return 'this page is served only with the new cookies';
    const accepted = requests.filter(({ status = 0, endedAt }) => status >= 200 && status < 300 && endedAt);
    for (const request of accepted.filter(({ isApi }) => isApi).slice(0, MAX_PROBED_REQUESTS)) {
      const { id, method } = request;
      const grants = accepted.slice(0, accepted.indexOf(request)).filter((each) => each.hasRequestBody);
      const probe = () => hasToken(this.page, request, grants, this.network.bodies);
      if (await this.#probes.getOrInsertComputed(`${id} ${grants.length}`, probe))
        return `${id} was accepted with the token that the site handed out`;
      if (mayBeSession && method === 'GET' && (await this.#needsCookies(request.url, cookies)))
        return `${id} is answered only with the new cookies`;
    }
    return undefined;
  }

  #needsCookies(url: string, cookies: string[]): Promise<boolean> {
    // Not by their values, which a site may renew with each answer, ours too.
    const key = [url, this.#sent?.at, this.#wasBusy, cookies.length].join(' ');
    const saved = this.signIn.url;
    return this.#probes.getOrInsertComputed(key, () => needsCookies(this.page, url, this.#sent?.url ?? saved, saved));
  }

  #carriesPassword(request: CapturedRequest): boolean {
    const { password } = this.signIn;
    const body = this.network.bodies.peek(request, 'request');
    const spellings = [password, JSON.stringify(password), String(new URLSearchParams({ '': password }))];
    return 'text' in body && spellings.some((spelling) => body.text?.includes(spelling));
  }

  /** A row of boxes may send its digits apart. */
  #carriesCode(request: CapturedRequest): boolean {
    if (!this.#code || request.startedAt < this.#code.at || !request.hasRequestBody) return false;
    const body = this.network.bodies.peek(request, 'request');
    return (
      request.type === 'Document' ||
      ('text' in body && body.text?.replace(/\D/g, '').includes(this.#code.text) === true)
    );
  }

  async #untilHolds(): Promise<boolean> {
    const { until } = this.signIn;
    return until !== undefined && (await waitUntil(this.page, until, 0).then(() => true, ignoring('timeout'))) === true;
  }

  /** Tries for the usual time, and again while the site is still answering or there is an `--until` to wait for. */
  async #poll<T>(attempt: () => Promise<T>, hasUntil = false): Promise<T> {
    const { page } = this;
    for (;;) {
      try {
        return await page.retry(attempt, Math.min(page.waitMs, Math.max(0, page.remainingMs - CLEANUP_MS)));
      } catch (error) {
        const mayChange = hasCode(error, 'login-unconfirmed')
          ? this.#wasBusy || hasUntil
          : this.#wasBusy && hasCode(error, 'login-failed');
        if (error instanceof PageError || !mayChange) throw error;
      }
    }
  }

  /** Only frames of the saved origin can give a form. */
  async #look(): Promise<PageState> {
    const { tab, task } = this.page;
    task.waitingFor = `the sign-in page of ${this.#origin}`;
    this.#wasBusy = tab.browser.activity.pending(tab, this.#sent?.at ?? Infinity).length > 0;
    const top = await tab.document(task);
    const view = async (document: PageDocument) => ({
      document,
      ...(await script.call(document, 'view', [this.#sent?.url ?? this.signIn.url, this.#code !== undefined], task)),
    });
    const [cookies, ...seen] = await Promise.all([
      readCookies(tab.browser, tab.contextId, task),
      view(top),
      ...this.#documents
        .filter((document) => document !== top)
        .map((document) => view(document).catch(ignoring(...GONE))),
    ]);
    const views = seen.filter((each) => each !== undefined);
    const forms = views.flatMap(({ form, document }) => (form && this.#isOurs(document) ? { ...form, document } : []));
    const hosts = [this.#origin, tab.url].map((url) => URL.parse(url)?.hostname ?? '');
    return {
      form: forms.find(({ password }) => password !== undefined) ?? forms[0],
      passwordForms: Math.max(...views.map((each) => each.passwordForms)),
      asksForCode: views.some((each) => each.codeForm),
      codeForm: views.flatMap(({ codeForm, document }) =>
        codeForm && this.#isOurs(document) ? { ...codeForm, document } : [],
      )[0],
      unfinished: views.some((each) => each.unfinished),
      lines: views.flatMap(({ lines }) => lines),
      cookies: cookies
        .filter((cookie) => hosts.some((host) => reaches(cookie, host)))
        .map(({ name, value }) => `${name}=${value}`),
    };
  }

  get #documents(): PageDocument[] {
    return this.page.tab.frames.all.flatMap(({ document }) => (document && this.#isOurs(document) ? document : []));
  }

  /** By the origin that the browser reports, which a page cannot change. */
  #isOurs({ frame }: PageDocument): boolean {
    return frame.context?.origin === this.#origin;
  }

  #requireOrigin(): void {
    const { url } = this.page.tab;
    if (URL.parse(url)?.origin !== this.#origin) throw this.#elsewhere(`the tab has gone to ${shortUrl(url)}`);
  }

  #elsewhere(what: string, secret = 'password'): PagehandError {
    const cause = `${what}, and this sign-in is for ${this.#origin}; the ${secret} was not entered`;
    return new PagehandError('wrong-origin', cause, 'if you trust that site, save the sign-in with its --url');
  }

  #requireOwnAction({ postsTo }: Form, secret?: string): void {
    if (postsTo && postsTo !== this.#origin) throw this.#elsewhere(`the form is sent to ${postsTo}`, secret);
  }

  /** A ref is bound to its document, so nothing can be typed into a page that has replaced this one. */
  async #target({ document }: Form, id: number): Promise<Target> {
    const { ref } = (await document.call('locate', [{ by: 'id', id }], this.page.task)).element;
    return { by: 'ref', ref, typed: ref };
  }

  async #fill(form: Form, id: number, text: string): Promise<void> {
    this.#requireOwnAction(form);
    // The read-back of a password is masked whatever --reveal says.
    const entry = await fill(this.page.with({ reveal: false }), await this.#target(form, id), text);
    if (entry.busy) await this.settle();
    await entry.readBack();
    await entry.refocus?.();
  }

  /** Some sites write the password back into the form that they show again, so this goes by value. */
  async #erase(): Promise<void> {
    const { tab, task } = this.page;
    const documents = this.#documents.filter(({ frame }) => !frame.navigation.pending);
    if (!tab.isResponsive) return;
    await Promise.all(documents.map((document) => script.call(document, 'erase', [this.signIn.password], task)));
  }

  async #send(form: Form): Promise<void> {
    this.#sent = { form, url: form.document.frame.url, before: await this.#look(), at: performance.now() };
    await this.#submit(form);
  }

  async #submit(form: Form): Promise<void> {
    const { tab, task } = this.page;
    if (form.submit === undefined) await tab.use(Keyboard).press('Enter', task);
    else await click(this.page, await this.#target(form, form.submit), {});
    await this.settle();
  }
}
