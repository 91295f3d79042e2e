/** Proofs of a sign-in that need no language: the server grants something that it refuses to a stranger. */
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { PageFetch } from '../../protocol/features/page-fetch.ts';
import type { Bodies } from '../network/capture/bodies.ts';
import { fetchInPage } from '../network/resend/page-fetch.ts';
import type { CapturedRequest } from '../network/capture/request.ts';

const MAX_BODY_BYTES = 20e6;
/** Longer than the `undefined` that an app sends when it got no token. */
const MIN_TOKEN_LENGTH = 10;
/** 0 is a redirect that was not followed. */
const REFUSALS = [0, 401, 403];

async function get({ tab, task }: TabScope, url: string, init: PageFetch['init']) {
  const request = { url, init: { redirect: 'manual', cache: 'no-store', ...init } as const, read: MAX_BODY_BYTES };
  const { status = NaN, text = '' } = (await fetchInPage(await tab.document(task), 'own', request, task)) ?? {};
  const response = { status, hasPassword: false, links: new Set<string | undefined>() };
  new HTMLRewriter()
    .on('input[type="password" i]', { element: () => void (response.hasPassword = true) })
    .on('a[href]', { element: (a) => void response.links.add(URL.parse(a.getAttribute('href') ?? '', url)?.pathname) })
    .transform(text);
  return response;
}

/** Whether the address is served with the browser's cookies, and without them refused or served with a way to sign in. */
export async function needsCookies(page: TabScope, url: string, formUrl: string, savedUrl: string): Promise<boolean> {
  const { pathname: formPath } = new URL(formUrl);
  const anonymous = await get(page, url, { credentials: 'omit' });
  const isRefused = REFUSALS.includes(anonymous.status);
  const linksToForm = anonymous.links.has(formPath) && formPath !== new URL(url).pathname;
  if (!isRefused && !anonymous.hasPassword && !linksToForm) return false;
  const ours = await get(page, url, { credentials: 'include' });
  if (ours.status !== 200 || ours.hasPassword) return false;
  if (!isRefused) return anonymous.hasPassword || !ours.links.has(formPath);
  // A bot filter or a consent wall refuses every page without its cookie.
  return (await get(page, savedUrl, { credentials: 'omit', redirect: 'follow' })).status === 200;
}

/** Whether the request carries a token that the answer to one of `grants` handed out. */
export async function hasToken(page: TabScope, request: CapturedRequest, grants: CapturedRequest[], bodies: Bodies) {
  await bodies.gather(grants, page.task);
  const answers = grants.map((grant) => {
    const body = bodies.peek(grant, 'response');
    return JSON.stringify(grant.responseHeaders) + ('text' in body ? body.text : '');
  });
  const isHandedOut = (value = ''): boolean => {
    const token = value.slice(value.lastIndexOf(' ') + 1);
    return token.length >= MIN_TOKEN_LENGTH && answers.some((answer) => answer.includes(token));
  };
  if (isHandedOut(request.requestHeaders.authorization)) return true;
  // A custom header may hold a mere trace id, so the request must be refused without it.
  const custom = Object.entries(request.requestHeaders).filter(([name]) => name.startsWith('x-'));
  const rest = custom.filter(([, value]) => !isHandedOut(value));
  if (request.method !== 'GET' || rest.length === custom.length) return false;
  return (await get(page, request.url, { headers: Object.fromEntries(rest) })).status === 401;
}
