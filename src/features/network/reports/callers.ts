/** Which of the app's lines made a request. */
import type { Task } from '../../../base/task.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { placeText } from '../../source-maps/position.ts';
import { SourceMaps } from '../../source-maps/source-maps.ts';
import type { CapturedRequest } from '../capture/request.ts';

/** Across these the caller is still waiting. Across a timer or a framework's task, it only set something going. */
const CONTINUATION = /^(await|Promise\.\w+)$/;

/** Every request of an app may come `from` one wrapper, so the nearest `caller` in another of its files is named too. */
export async function callersOf(
  host: FeatureHost,
  request: CapturedRequest,
  task: Task,
): Promise<{ from?: string; caller?: string; text: string }> {
  const { stack, page, at } = request;
  const maps = host.use(SourceMaps);
  const origin = await maps.origin(stack, request, task);
  if (!origin) return { text: '' };
  const end = stack.findIndex(({ async }) => async !== undefined && !CONTINUATION.test(async));
  const calls = origin.mapped ? stack.slice(0, end < 0 ? undefined : end) : [];
  const places = await Promise.all(calls.map((frame) => maps.resolve(frame, { page, at, skipsLibraries: true }, task)));
  const other = places.find(({ mapped, thirdParty, file }) => mapped && !thirdParty && file !== origin.file);
  const [from, caller] = [placeText(origin), other && placeText(other)];
  return { from, caller, text: `  from ${from}${caller ? `, called from ${caller}` : ''}` };
}
