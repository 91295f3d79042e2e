/** Whether a sign-in worked, from what the tab showed before the password was sent and after. */
import type { SignInView } from '../../core/sign-in-api.ts';

/** A tab at one moment, over all of the frames that matter. */
export interface Sight extends Omit<SignInView, 'form'> {
  hasForm: boolean;
  url: string;
  /** Tells the document that has the form, or else the main one, from the next. */
  documentId: string;
  status?: number;
  cookies: string;
  /** Requests or a navigation that the sign-in started are still going on. */
  busy: boolean;
}

export type Verdict =
  | { worked: true; evidence: string }
  /** One that is not `final` may change if the page is given time. */
  | { worked: false; code: 'login-failed' | 'login-incomplete' | 'login-unconfirmed'; cause: string; final: boolean };

const REFUSALS = [
  /\b(invalid|incorrect|wrong|bad|unknown)\b.{0,20}\b(user|e-?mail|password|credential|log ?in|account)/i,
  /\b(password|credentials|username|e-?mail)\b.{0,30}(invalid|incorrect|wrong|n[o'’]t (match|valid|correct|right))/i,
  /\b(log ?in|sign[ -]?in|authentication) (has )?(failed|error|unsuccessful)/i,
  /\b(access denied|unauthori[sz]ed|too many (\w+ )?attempts|account .{0,20}(locked|disabled|suspended))/i,
  /(n[o'’]t|unable to|failed to) (be )?(sign|log)(ged|ed)? (you )?in\b/i,
];
const GREETING =
  /^(welcome|hello|hi|dashboard|(you are |you['’]re |successfully )?(now )?(signed|logged) in|log ?in successful)\b/i;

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
  const waiting = after.busy && after.url === before.url;
  if (greeting && !waiting) return { worked: true, evidence: `the page says ${JSON.stringify(greeting)}` };
  const stored = after.cookies === before.cookies ? after.storage !== before.storage && 'storage' : 'cookies';
  if (stored && !waiting) return { worked: true, evidence: `the form has gone and the site's ${stored} changed` };
  const cause = 'the form was sent and has gone, but nothing shows that the sign-in was accepted';
  return { worked: false, code: 'login-unconfirmed', cause, final: false };
}
