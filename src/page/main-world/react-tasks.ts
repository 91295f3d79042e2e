/**
 * React's dev build makes a console task for every element, and since we record async stacks, each captures a stack:
 * that doubles a render. They also give a hydration mismatch or a missing key its line, so they are rationed, not ended.
 */
const MAX_PER_SECOND = { loading: 5000, inUse: 200 };
const TYPING = /^(key|input|beforeinput|change)/;

interface ConsoleTask {
  run(callback: () => unknown): unknown;
}

const UNRECORDED: ConsoleTask = { run: (callback) => callback() };
const { apply } = Reflect;
const now = performance.now.bind(performance);
const defer = queueMicrotask.bind(window);
let [since, count] = [-Infinity, 0];
/** Worked out once for each run of script, since the browser's getters are slow too. */
let limit: number | undefined;

function currentLimit(): number {
  defer(() => (limit = undefined));
  if (now() - since > 1000) [since, count] = [now(), 0];
  if (TYPING.test(window.event?.type ?? '')) return 0;
  return MAX_PER_SECOND[navigator.userActivation.hasBeenActive ? 'inUse' : 'loading'];
}

function isAffordable(): boolean {
  limit ??= currentLimit();
  if (count >= limit) return false;
  count++;
  return true;
}

export function rationReactTasks(): void {
  const createTask = Reflect.get(console, 'createTask') as (name: string) => ConsoleTask;
  const rationed = new Proxy(createTask, {
    apply(target, self, args: [string]): ConsoleTask {
      const isElement = typeof args[0] === 'string' && args[0].startsWith('<');
      return isElement && !isAffordable() ? UNRECORDED : apply(target, self, args);
    },
  });
  Reflect.set(console, 'createTask', rationed);
}
