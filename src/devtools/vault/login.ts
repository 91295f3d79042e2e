/** Signing in with a saved name and password. */
import { PageError, type PageDocument } from '../../browser/document.ts';
import { fill } from '../../browser/fill.ts';
import type { Frame } from '../../browser/frame.ts';
import { navigate } from '../../browser/navigate.ts';
import { shortUrl } from '../../browser/navigation.ts';
import type { Page } from '../../browser/page.ts';
import { click } from '../../browser/pointer.ts';
import { GONE } from '../../cdp/errors.ts';
import { hasCode, ignore, ignoring, PagehandError } from '../../core/errors.ts';
import { SIGN_IN_API, type SignInApi, type SignInForm, type SignInView } from '../../core/sign-in-api.ts';
import type { Target } from '../../core/target.ts';
import { fetchInPage } from '../network/page-fetch.ts';
import { PageScript } from '../page-script.ts';
import { readCookies, reaches } from '../storage/cookies.ts';
import type { SignIn } from './vault.ts';
import { gainedSession, judge, type Sight } from './verdict.ts';

const script = new PageScript<SignInApi>('sign-in.ts', SIGN_IN_API, 'internal');
const LOOK = 'pagehand snapshot';
const LARGEST_PAGE = 20e6;
const PASSWORD_FIELD = /type=["']?password/i;

interface Form extends SignInForm {
  document: PageDocument;
}

export class Login {
  readonly #origin: string;
  /** When the form was last sent, by `performance.now()`. */
  #sentAt = Infinity;
  readonly #privacy = new Map<string, Promise<boolean>>();

  /** `settle` waits for the work that the last input started. With `awaited`, the caller has a sign of its own to wait for. */
  constructor(
    private readonly page: Page,
    private readonly signIn: SignIn,
    private readonly settle: () => Promise<void>,
    private readonly awaited: boolean,
  ) {
    this.#origin = new URL(signIn.url).origin;
  }

  /** Returns the reason to think that it worked. */
  async run(): Promise<string> {
    const { tab, task } = this.page;

    await navigate(tab, this.signIn.url, task);
    let form = await this.#patiently(() => this.#firstStep());
    if (!form) return 'it was so already';
    if (form.username !== undefined) await this.#fill(form, form.username, this.signIn.username);
    if (form.password === undefined) {
      const { sight } = await this.#look();
      await this.#send(form);
      form = await this.#patiently(() => this.#secondStep(sight));
      // The second step may ask for the name again.
      if (form.username !== undefined) await this.#fillIfEmpty(form, form.username);
    }
    try {
      await this.#fill(form, form.password as number, this.signIn.password);
      const { sight: before } = await this.#look();
      const { frame } = form.document;
      const from = frame.url;
      await this.#send(form);
      return await this.#patiently(() => this.#outcome(before, frame, from));
    } finally {
      // Left in the field, the password would be there for any later command to read.
      await this.#erase().catch(ignore);
      // The answer may have come after the last settling, and the reply should show what it did.
      await this.settle().catch(ignore);
    }
  }

  async #firstStep(): Promise<Form | undefined> {
    const { form, sight } = await this.#look();
    this.#requireOrigin();
    if (form) return form;
    const { username } = this.signIn;
    if (sight.offersSignOut && sight.lines.some((line) => line.split(/[\s,:!()]+|\.(?:\s|$)/).includes(username)))
      return undefined;
    const why = sight.offersSignOut ? '; it offers to sign out, so someone is signed in already' : '';
    const status = (sight.status ?? 0) >= 400 ? `, which answered ${sight.status}` : '';
    const cause = `there is no sign-in form at ${shortUrl(sight.url)}${status}${why}`;
    throw new PageError({ code: 'no-login-form', cause, next: LOOK, passing: !why && !status });
  }

  async #secondStep(before: Sight): Promise<Form> {
    const { form, sight } = await this.#look();
    this.#requireOrigin();
    if (form?.password !== undefined) return form;
    const verdict = judge(before, sight);
    const problem = verdict.worked || verdict.code === 'login-unconfirmed' ? undefined : verdict;
    const cause = `the username was sent, and no password field came${problem ? `: ${problem.cause}` : ''}`;
    throw new PageError({ code: problem?.code ?? 'login-failed', cause, next: LOOK, passing: !problem?.final });
  }

  /** The form was in `frame`, at the address `from`. */
  async #outcome(before: Sight, frame: Frame, from: string): Promise<string> {
    const { sight } = await this.#look();
    let verdict = judge(before, sight);
    const hasMoved = URL.parse(frame.url)?.pathname !== URL.parse(from)?.pathname;
    if (!verdict.worked && verdict.code === 'login-unconfirmed' && hasMoved && gainedSession(before, sight)) {
      const isPrivate = await this.#privacy.getOrInsertComputed(frame.url, (url) => this.#isPrivate(url));
      verdict = judge(before, { ...sight, isPrivate });
    }
    if (verdict.worked) return verdict.evidence;
    const { code, cause, final } = verdict;
    if (code === 'login-unconfirmed' && this.awaited) return 'the form has gone';
    const next = code === 'login-unconfirmed' ? 'name a sign of success with --until <text>' : LOOK;
    throw new PageError({ code, cause, next, passing: !final });
  }

  /** A sign that needs no language: the page is asked for again, with the cookies and without. */
  async #isPrivate(url: string): Promise<boolean> {
    const { tab, task } = this.page;
    const document = await tab.document(task);
    const isServed = async (credentials: 'include' | 'omit'): Promise<boolean> => {
      const init = { credentials, redirect: 'manual', cache: 'no-store' } as const;
      const markup = await fetchInPage(document, 'own', { url, init, read: LARGEST_PAGE }, task);
      return markup !== undefined && !PASSWORD_FIELD.test(markup);
    };
    return (await isServed('include')) && !(await isServed('omit'));
  }

  /** Tries for the usual time, and for as long after that as the site is still answering. */
  async #patiently<T>(attempt: () => Promise<T>): Promise<T> {
    const { page } = this;
    const { activity } = page.tab.browser;
    try {
      return await page.retry(attempt);
    } catch (error) {
      if (!this.#busy || !hasCode(error, 'login-failed', 'login-unconfirmed')) throw error;
      if (!(await activity.changed.until(() => !this.#busy, page.task, page.longPatience))) throw error;
      await this.settle();
      return page.retry(attempt);
    }
  }

  get #busy(): boolean {
    const { tab } = this.page;
    return tab.browser.activity.pending(tab, this.#sentAt).length > 0;
  }

  /** Only the main frame and frames of the saved origin are looked into, and only the latter can give a form. */
  async #look(): Promise<{ form?: Form; sight: Sight }> {
    const { tab, task } = this.page;
    const { main } = tab.frames;
    task.waitingFor = `the sign-in page of ${this.#origin}`;
    const busy = this.#busy;
    const top = await main.ready(task);
    const inner = this.#documents.filter((document) => document !== top);
    const view = async (document: PageDocument) => ({ document, ...(await script.call(document, 'view', [], task)) });
    const [cookies, ...seen] = await Promise.all([
      readCookies(tab.browser, tab.contextId, task),
      view(top),
      ...inner.map((document) => view(document).catch(ignoring(...GONE))),
    ]);
    const views: (SignInView & { document: PageDocument })[] = seen.filter((each) => each !== undefined);
    const forms = views.flatMap(({ form, document }) => (form && this.#isOurs(document) ? { ...form, document } : []));
    const form = forms.find(({ password }) => password !== undefined) ?? forms[0];
    const hosts = [this.#origin, tab.url].map((url) => URL.parse(url)?.hostname ?? '');
    const ours = cookies.filter((cookie) => hosts.some((host) => reaches(cookie, host)));
    const sight: Sight = {
      hasForm: views.some(({ form }) => form),
      asksForCode: views.some((each) => each.asksForCode),
      offersSignOut: views.some((each) => each.offersSignOut),
      lines: views.flatMap(({ lines }) => lines),
      stored: [...views.flatMap(({ stored }) => stored), ...ours.map(({ name, value }) => `${name}=${value}`)],
      url: tab.url,
      documentId: (form?.document ?? top).context.uniqueId,
      status: main.navigation.current.statuses.at(-1),
      busy: busy || this.#busy,
    };
    return { form, sight };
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

  #elsewhere(what: string): PagehandError {
    const cause = `${what}, and this sign-in is for ${this.#origin}; the password was not entered`;
    return new PagehandError('wrong-origin', cause, 'if you trust that site, save the sign-in with its --url');
  }

  /** A ref is bound to its document, so nothing can be typed into a page that has replaced this one. */
  async #target({ document }: Form, id: number): Promise<Target> {
    const { ref } = (await document.call('locate', [{ by: 'id', id }], this.page.task)).element;
    return { by: 'ref', ref, typed: ref };
  }

  async #fill(form: Form, id: number, text: string): Promise<void> {
    if (form.postsTo && form.postsTo !== this.#origin) throw this.#elsewhere(`the form is sent to ${form.postsTo}`);
    // The read-back of a password is masked whatever --reveal says.
    await fill(this.page.with({ reveal: false }), await this.#target(form, id), text, { final: false });
  }

  async #fillIfEmpty(form: Form, id: number): Promise<void> {
    const { value } = await form.document.call('fieldValue', [id], this.page.task);
    if (!value) await this.#fill(form, id, this.signIn.username);
  }

  /** Some sites write the password back into the form that they show again, so this goes by value. */
  async #erase(): Promise<void> {
    const { tab, task } = this.page;
    const documents = this.#documents.filter(({ frame }) => !frame.navigation.pending);
    if (!tab.isResponsive) return;
    await Promise.all(documents.map((document) => script.call(document, 'erase', [this.signIn.password], task)));
  }

  async #send(form: Form): Promise<void> {
    const { tab, task } = this.page;
    this.#sentAt = performance.now();
    if (form.submit === undefined) await tab.keyboard.press(tab.keyboard.chord('Enter'), task);
    else await click(this.page, await this.#target(form, form.submit), {});
    await this.settle();
  }
}
