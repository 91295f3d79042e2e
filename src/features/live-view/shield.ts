import type { Browser } from '../../browser/tabs/browser.ts';
import { Refusals, seesAll } from '../guards/refusals.ts';
import type { InterceptDecision, InterceptStage, Needs, PausedRequest, Source } from '../intercept/interceptor.ts';

/**
 * Keeps the driven browser out of the view, where it could answer for the person. It goes by the token, so that no other
 * name or forwarded port gets round it. A socket cannot be paused, but needs the view's own origin, and carries no input.
 */
export class Shield implements InterceptStage {
  readonly #refusals: Refusals;

  constructor(
    private readonly browser: Browser,
    private readonly token: string,
  ) {
    this.#refusals = new Refusals(browser);
  }

  needs(source: Source): Needs | undefined {
    return seesAll(source, this.browser) ? { urls: [`*/${this.token}*`] } : undefined;
  }

  decide(paused: PausedRequest): InterceptDecision | undefined {
    if (!URL.parse(paused.request.url)?.pathname.startsWith(`/${this.token}`)) return undefined;
    return this.#refusals.refuse(paused, 'the live view is for a person, in a browser of their own');
  }
}
