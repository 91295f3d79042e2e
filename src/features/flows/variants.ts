/**
 * One path may serve several endpoints, told apart by their queries. A request's name holds its query's names, and the
 * values that are words or paths: `GET /?context=edit&page&rest_route=/posts/{postId}`.
 */
import type { Exchange } from './flow.ts';

const QUERY = /(?<=^\S+ [^\s?]*)\?(\S*)/;

export const pairsOf = (request: string): string[] => QUERY.exec(request)?.[1]?.split('&') ?? [];
const namesOf = (request: string): Set<string> => new Set(pairsOf(request).map((pair) => pair.replace(/=.*/, '')));

export const withoutQuery = (request: string): string => request.replace(QUERY, '');

/** With just the values that are paths, which say where a request goes as its own path does. */
export function routeOf(request: string): string {
  const routes = pairsOf(request).filter((pair) => pair.includes('=/'));
  return request.replace(QUERY, () => (routes.length > 0 ? `?${routes.join('&')}` : ''));
}

/**
 * Gives the name under which each request is compared. One that the other side lacks takes that of its nearest kin, so
 * that another value is no difference by itself, and another name in a query is told as a field.
 */
export function pairVariants(
  recorded: { steps: Exchange[]; background: Exchange[] },
  seen: Exchange[],
): (request: string) => string {
  const requests = (all: Exchange[]): Set<string> => new Set(all.map(({ request }) => request));
  const [expected, came] = [requests([...recorded.steps, ...recorded.background]), requests(seen)];
  const inSteps = requests(recorded.steps);
  const prompted = requests(seen.filter(({ timing }) => timing !== 'polled'));
  const byPath = Map.groupBy(expected, withoutQuery);
  const lacking = expected.difference(came);
  const names = new Map<string, string>();

  for (const request of came.difference(expected)) {
    const path = withoutQuery(request);
    const onPath = byPath.get(path) ?? [];
    // The recording names no query here, as none of version 1 does, so the path is one endpoint.
    if (onPath.length === 1 && onPath[0] === path) {
      names.set(request, path);
      lacking.delete(path);
      continue;
    }
    const kin = onPath.filter(
      (each) => routeOf(each) === routeOf(request) && (prompted.has(request) || !inSteps.has(each)),
    );
    const nearest = kin
      .filter((each) => lacking.has(each))
      .toSorted((a, b) => distance(a, request) - distance(b, request));
    const partner = [...nearest, ...kin].find((each) => distance(each, request) === 0) ?? nearest[0];
    if (partner === undefined) continue;
    names.set(request, partner);
    lacking.delete(partner);
  }
  // How many searches a word makes as it is typed depends on the pace.
  for (const request of lacking.intersection(inSteps)) {
    const partner = byPath
      .get(withoutQuery(request))
      ?.find((each) => !lacking.has(each) && routeOf(each) === routeOf(request) && distance(each, request) === 0);
    if (partner !== undefined) names.set(request, partner);
  }
  return (request) => names.get(request) ?? request;
}

const distance = (a: string, b: string): number => namesOf(a).symmetricDifference(namesOf(b)).size;
