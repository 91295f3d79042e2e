/** What lets a page read a made-up answer from another origin. */
import type { Protocol } from '../../cdp/session.ts';
import { headerValue } from './header-syntax.ts';
import type { Answer } from './interceptor.ts';

type Request = Protocol.Network.Request;

/** The method that a preflight asks about. Nothing for any other request. */
export function preflightMethod({ method, headers }: Request): string | undefined {
  return method === 'OPTIONS' ? headerValue(headers, 'access-control-request-method') : undefined;
}

export function preflightAnswer(request: Request): Answer {
  const headers = [
    { name: 'Access-Control-Allow-Methods', value: preflightMethod(request) ?? '' },
    {
      name: 'Access-Control-Allow-Headers',
      value: headerValue(request.headers, 'access-control-request-headers') ?? '',
    },
    // Remembered, it would go on permitting the real request once the mock is gone.
    { name: 'Access-Control-Max-Age', value: '0' },
  ];
  return readableBy(request, { status: 204, headers, body: new Uint8Array() });
}

/** An answer that has a policy of its own keeps it, so that a refusal can be mocked too. */
export function readableBy(request: Request, answer: Answer): Answer {
  const origin = headerValue(request.headers, 'origin');
  const names = answer.headers.map(({ name }) => name.toLowerCase());
  if (!origin || names.includes('access-control-allow-origin')) return answer;
  const cors = [
    { name: 'Access-Control-Allow-Origin', value: origin },
    { name: 'Access-Control-Allow-Credentials', value: 'true' },
    { name: 'Access-Control-Expose-Headers', value: [...new Set(names)].join(', ') },
  ];
  return { ...answer, headers: [...answer.headers, ...cors.filter(({ name }) => !names.includes(name.toLowerCase()))] };
}
