/**
 * Tells the isolated world whether a page that the server drew is still waiting for its framework. Input that comes
 * before that reaches no handler. Only a framework's own data says that one is coming.
 */
import { HYDRATION_EVENT } from './events.ts';

const REACT_DATA = ['__next_f', '__NEXT_DATA__', '__remixContext', '__reactRouterContext', '$_TSR'];
/** Its scripts may have failed, and then the page is all there will be. */
const GIVE_UP_MS = 10_000;

interface Container {
  stateNode?: { current: { memoizedState?: { isDehydrated?: boolean } } };
}

const now = performance.now.bind(performance);
let loadedAt = Infinity;
let isOver = false;

function isMounted(node: Node): boolean {
  const key = Object.keys(node).find((each) => each.startsWith('__reactContainer$'));
  const root = key && (Reflect.get(node, key) as Container | null)?.stateNode;
  return '__vue_app__' in node || Boolean(root && !root.current.memoizedState?.isDehydrated);
}

export function answerHydration(): void {
  addEventListener('load', () => (loadedAt = now()), { once: true });
  addEventListener(HYDRATION_EVENT, (event) => {
    if (isOver || ![...REACT_DATA, '__NUXT__'].some((name) => Object.hasOwn(window, name))) return;
    const containers = [document, ...document.querySelectorAll('body, body > *, #__next, #__nuxt')];
    isOver = now() > Math.min(loadedAt + GIVE_UP_MS, 3 * GIVE_UP_MS) || containers.some(isMounted);
    if (!isOver) event.preventDefault();
  });
}
