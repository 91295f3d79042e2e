/**
 * The entry point in the page's own world, which runs before the page's scripts. No protocol event reports a timer, a
 * file's read or a new listener, so the hooks announce each to the isolated world. The page's calls pass through.
 */
import { announce, hook, hookAccessor, hookPromise } from './hooks.ts';
import { answerHydration } from './hydration.ts';
import { DEV_SERVER_URL, VITE_PROTOCOL } from '../../protocol/features/dev-server.ts';
import { hookClickListeners } from './listener-hook.ts';
import { rationReactTasks } from './react-tasks.ts';
import { hookPrompts } from './prompt-hook.ts';

/** A message may have no answer, so the wait for one is announced as a timer of this length. */
const ANSWER_TIMEOUT_MS = 400;
/** A later answer is still announced, for a command that waits for its target. */
const LATE_ANSWER_MS = 10_000;
/** A quick interval counts as a timer of this many rounds, which clearing it ends. */
const ROUNDS = 10;
const QUICK_INTERVAL = 60;

const { apply } = Reflect;
const { addEventListener: listen } = EventTarget.prototype;
const { then } = Promise.prototype;
const source = Function.prototype.toString;
let lastAnswer = 0;
let hasAttached = false;

/** Returns what to call when the answer has come. */
function expectAnswer(kind: string | undefined): () => void {
  const id = --lastAnswer;
  announce(`timer ${id} ${ANSWER_TIMEOUT_MS} ${kind}`);
  return () => announce(`clear ${id}`);
}

function awaitAnswer(from: unknown, ...events: string[]): void {
  const answered = expectAnswer(events[0]);
  const options = { once: true, signal: AbortSignal.timeout(LATE_ANSWER_MS) };
  for (const type of events) apply(listen, from, [type, answered, options]);
}

/** Unlike a message, a job always ends. Returns what to call then. */
function expectJob(kind: 'read' | 'register' = 'read'): () => void {
  const id = --lastAnswer;
  announce(`${kind} ${id}`);
  return () => announce(`done ${id}`);
}

/** A stream from a file ends, which one from a server need not. */
function hookFileStreams(): void {
  const streams = new WeakSet<object>();
  const isOfFile = (stream: unknown): boolean => streams.has(stream as object);
  hook(Blob.prototype, 'stream', (_args, stream) => streams.add(stream as object));
  hook(
    ReadableStream.prototype,
    'pipeThrough',
    (_args, next, stream) => isOfFile(stream) && streams.add(next as object),
  );
  hookPromise(ReadableStream.prototype, 'pipeTo', (_args, stream) => isOfFile(stream) && expectJob());
  hook(ReadableStream.prototype, 'getReader', (_args, reader, stream) => {
    const ended = isOfFile(stream) && expectJob();
    if (ended) void apply(then, (reader as ReadableStreamDefaultReader).closed, [ended, ended]);
  });
  for (const name of ['values', Symbol.asyncIterator] as const)
    hook(ReadableStream.prototype, name, (_args, chunks, stream) => {
      const ended = isOfFile(stream) && expectJob();
      if (!ended) return;
      const onStep = (step: unknown): unknown =>
        (step as IteratorResult<unknown> | undefined)?.done !== false && ended();
      for (const method of ['next', 'return'] as const)
        hookPromise(chunks as AsyncIterator<unknown>, method, () => onStep);
    });
  for (const name of ['text', 'json', 'blob', 'arrayBuffer', 'bytes'] as const)
    hookPromise(Response.prototype, name, (_args, self) => {
      const response = self as Response | undefined;
      return response?.url === '' && isOfFile(response.body) && expectJob();
    });
}

/** Until the worker is active, or waits for its predecessor to go. */
function expectRegistration(): (value?: unknown) => void {
  const ended = expectJob('register');
  return (value) => {
    const registration = value as ServiceWorkerRegistration | undefined;
    const worker = registration?.installing;
    if (!worker) return ended();
    const isOver = (): boolean =>
      /^(activated|redundant)$/.test(worker.state) ||
      (worker.state === 'installed' && registration.active !== null && registration.active !== worker);
    apply(listen, worker, ['statechange', () => isOver() && ended()]);
  };
}

/** Tells one callback from another well enough to know a loop. */
const sizeOf = (callback: unknown): number => (typeof callback === 'function' ? apply(source, callback, []).length : 0);
const numeric = (value: unknown): number => (typeof value === 'number' || typeof value === 'string' ? +value || 0 : 0);

hook(window, 'setTimeout', (args, id) => announce(`timer ${numeric(id)} ${numeric(args[1])} ${sizeOf(args[0])}`));
hook(window, 'setInterval', (args, id) => {
  const delay = numeric(args[1]);
  announce(`interval ${numeric(id)} ${delay}`);
  if (delay <= QUICK_INTERVAL) announce(`timer ${numeric(id)} ${delay * ROUNDS} ${sizeOf(args[0])}`);
});
for (const name of ['clearTimeout', 'clearInterval'] as const)
  hook(window, name, (args) => announce(`clear ${numeric(args[0])}`));
hook(window, 'requestAnimationFrame', (args) => announce(`frame 0 0 ${sizeOf(args[0])}`));
for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView'] as const)
  hook(Element.prototype, name, () => announce('scroll'));
for (const name of ['scroll', 'scrollTo', 'scrollBy'] as const) hook(window, name, () => announce('scroll'));
for (const name of ['scrollTop', 'scrollLeft'] as const)
  hookAccessor(Element.prototype, name, 'set', () => announce('scroll'));
hook(Element.prototype, 'attachShadow', () => {
  if (!hasAttached) announce('shadow');
  hasAttached = true;
});
// Only this tells a drop zone from a page that merely keeps a dropped file from opening.
for (const name of ['files', 'items'] as const)
  hookAccessor(DataTransfer.prototype, name, 'get', () => announce('files'));
for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer', 'readAsBinaryString'] as const)
  hook(FileReader.prototype, name, (_args, _result, reader) =>
    apply(listen, reader, ['loadend', expectJob(), { once: true }]),
  );
for (const name of ['text', 'arrayBuffer', 'bytes'] as const) hookPromise(Blob.prototype, name, () => expectJob());
hookPromise(window, 'createImageBitmap', (args) => args[0] instanceof Blob && expectJob());
hookFileStreams();
if ('ServiceWorkerContainer' in window) hookPromise(ServiceWorkerContainer.prototype, 'register', expectRegistration);
hook(WebSocket.prototype, 'send', (_args, _result, socket) => {
  const { url, protocol } = socket as WebSocket;
  if (protocol !== VITE_PROTOCOL && !DEV_SERVER_URL.test(url)) awaitAnswer(socket, 'message', 'close');
});
hook(Worker.prototype, 'postMessage', (_args, _result, worker) => awaitAnswer(worker, 'message', 'error'));
hookPrompts(expectAnswer);
hook(IDBFactory.prototype, 'open', (_args, request) => awaitAnswer(request, 'success', 'error'));
hook(IDBDatabase.prototype, 'transaction', (_args, transaction) => awaitAnswer(transaction, 'complete', 'abort'));
hook(Document.prototype, 'startViewTransition', (_args, transition) => {
  const answered = expectAnswer('transition');
  // A handler on `updateCallbackDone` would hide a failed update from the page.
  (transition as ViewTransition).ready.then(answered, answered);
});
hookClickListeners();
answerHydration();
rationReactTasks();
