/** Whether a sign-in worked, from what the tab showed before the password was sent and after. */
import type { SignInView } from '../../core/sign-in-api.ts';
import { truncate } from '../../core/text.ts';

/** A tab at one moment, over all of the frames that matter. */
export interface Sight extends Omit<SignInView, 'form'> {
  hasForm: boolean;
  url: string;
  /** Tells the document that has the form, or else the main one, from the next. */
  documentId: string;
  status?: number;
  /** The site serves this page with its cookies, and withholds it without them. */
  isPrivate?: boolean;
  /** Requests or a navigation that the sign-in started are still going on. */
  busy: boolean;
}

export type Verdict =
  | { worked: true; evidence: string }
  /** One that is not `final` may change if the page is given time. */
  | { worked: false; code: 'login-failed' | 'login-incomplete' | 'login-unconfirmed'; cause: string; final: boolean };

const LONGEST_QUOTE = 200;
const REFUSALS = [
  /\b(invalid|incorrect|wrong|bad|unknown)\b.{0,20}\b(user|e-?mail|password|credential|log ?in|account)/i,
  /\b(password|credentials|username|e-?mail)\b.{0,30}(invalid|incorrect|wrong|n[o'’]t (match|valid|correct|right))/i,
  /\b(log ?in|sign[ -]?in|authentication) (has )?(failed|error|unsuccessful)/i,
  /\b(access denied|unauthori[sz]ed|too many (\w+ )?attempts|account .{0,20}(locked|disabled|suspended))/i,
  /(n[o'’]t|unable to|failed to) (be )?(sign|log)(ged|ed)? (you )?in\b/i,
];
const GREETING =
  /^(welcome|hello|hi|dashboard|(you are |you['’]re |successfully )?(now )?(signed|logged) in|log ?in successful)\b/i;

/** Sites hand these out to those who have signed in. */
const GRANT = /^([^=]*((access|auth|id|refresh|remember)[\W_]?token|jwt)[^=]*|token)=.{8}|=eyJ/i;
/** Sites hand these out to anyone, and with a refusal too. */
const SESSION = /^[^=]*(sess|sid|auth|token|login|user)[^=]*=./i;
const AGAINST_FORGERY = /^[^=]*([cx]srf|forgery)/i;

/** The cookies and stored items that are new or have changed, and are of this kind. */
function gained(before: Sight, after: Sight, kind: RegExp): boolean {
  return after.stored.some((item) => kind.test(item) && !AGAINST_FORGERY.test(item) && !before.stored.includes(item));
}

export function gainedSession(before: Sight, after: Sight): boolean {
  return gained(before, after, SESSION);
}

export function judge(before: Sight, after: Sight): Verdict {
  const failed = (cause: string, final: boolean): Verdict => ({ worked: false, code: 'login-failed', cause, final });
  const known = new Set(before.lines);
  const news = after.lines.filter((line) => !known.has(line));
  const replaced = after.documentId !== before.documentId;
  const isRefusal = (line: string): boolean => REFUSALS.some((pattern) => pattern.test(line));
  const refusal = news.find(isRefusal);
  const greeting = news.find((line) => GREETING.test(line));

  if (after.asksForCode && !after.hasForm)
    return { worked: false, code: 'login-incomplete', cause: 'the site now asks for a code', final: true };
  if (after.offersSignOut && !before.offersSignOut && !(refusal && after.hasForm))
    return { worked: true, evidence: 'the page offers to sign out' };
  if (refusal) return failed(`the page says ${JSON.stringify(refusal)}`, true);
  if (replaced && (after.status ?? 0) >= 400) return failed(`the site answered ${after.status}`, true);
  if (after.hasForm && (replaced || !greeting)) {
    const says = news.length > 0 && news.length <= 3 ? `, and the page says ${JSON.stringify(news.join(' '))}` : '';
    return failed(`the sign-in form is ${replaced ? 'shown again' : 'still there'}${says}`, replaced && !after.busy);
  }

  // A page may hide its form while it waits for the answer.
  if (!after.busy || after.url !== before.url) {
    const worked = (evidence: string): Verdict => ({ worked: true, evidence });
    if (greeting) return worked(`the page says ${JSON.stringify(greeting)}`);
    if (gained(before, after, GRANT)) return worked('the form has gone and the site stored an access token');
    if (after.isPrivate) return worked('the site shows this page only with its cookies');
    // Any new words could be a refusal that we cannot read.
    if (news.length === 0 && gainedSession(before, after)) return worked('the form has gone and a session has begun');
  }
  const says = news.length > 0 ? `; the page says ${JSON.stringify(truncate(news.join(' '), LONGEST_QUOTE))}` : '';
  const cause = `cannot tell whether the sign-in was accepted: the form was sent and has gone${says}`;
  return { worked: false, code: 'login-unconfirmed', cause, final: false };
}
