/**
 * Tells the isolated world whether a page that the server drew is still waiting for its framework. Input that comes
 * before that reaches no handler. Only a framework's own data says that one is coming.
 */
import { HYDRATION_EVENT } from './events.ts';

const SERVER_DATA = ['__next_f', '__NEXT_DATA__', '__remixContext', '__reactRouterContext', '$_TSR', '__NUXT__'];
/** What Vue 3, Vue 2, React before 18 and Preact leave on the element that they have taken over. */
const MOUNTED = ['__vue_app__', '__vue__', '_reactRootContainer', '__k'];
/** Its scripts may have failed, and then the page is all there will be. This is less than an action waits. */
const QUIET_MS = 4000;
const MAX_AFTER_LOAD_MS = 10_000;
const MAX_MS = 30_000;

interface Container {
  stateNode?: { current: { memoizedState?: { isDehydrated?: boolean } } };
}

const now = performance.now.bind(performance);
let loadedAt = Infinity;
let isOver = false;

function stateOf(node: Node): 'hydrating' | 'mounted' | undefined {
  const key = Object.keys(node).find((each) => each.startsWith('__reactContainer$'));
  const root = key && (Reflect.get(node, key) as Container | null)?.stateNode;
  if (root) return root.current.memoizedState?.isDehydrated ? 'hydrating' : 'mounted';
  return MOUNTED.some((name) => Object.hasOwn(node, name)) ? 'mounted' : undefined;
}

function isWaiting(): boolean {
  if (now() > Math.min(loadedAt + MAX_AFTER_LOAD_MS, MAX_MS)) return false;
  const states = [document, ...document.querySelectorAll('body, body > *, #__next, #__nuxt')].map(stateOf);
  if (states.includes('hydrating')) return true;
  const loads = performance.getEntriesByType('resource').map(({ startTime, duration }) => startTime + duration);
  return !states.includes('mounted') && now() < Math.max(loadedAt, ...loads) + QUIET_MS;
}

export function answerHydration(): void {
  addEventListener('load', () => (loadedAt = now()), { once: true });
  addEventListener(HYDRATION_EVENT, (event) => {
    if (isOver || !SERVER_DATA.some((name) => Object.hasOwn(window, name))) return;
    isOver = !isWaiting();
    if (!isOver) event.preventDefault();
  });
}
