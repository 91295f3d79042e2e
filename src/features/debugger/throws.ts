/** The locals at each throw, caught or not. The page stops for as long as it takes to read them. */
import { ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Protocol } from '../../cdp/session.ts';
import type { SourcePosition } from '../source-maps/position.ts';
import { Reading, readerSource, type Values } from './locals.ts';
import type { DebugTarget, Probe } from './tab-debugger.ts';

/** Code that throws to steer itself would crawl. */
export const MAX_PAUSES = 500;
const MAX_THROWS = 30;
const MAX_FRAMES = 20;
/** To learn a component's place for a stack, React calls it without props, and so makes it throw. */
const STAGED_BY_REACT = /DetermineComponentFrameRoot|describeNativeComponentFrame/;

const UNREAD: Values = { values: {}, missing: [{ of: 'the variables', why: 'could not be read' }] };

export interface Throw extends Values {
  error: string;
  caught: boolean;
  count: number;
  /** A library threw it, and `position` is the app's call. */
  inLibrary: boolean;
  position: SourcePosition;
}

type Thrown = Protocol.Runtime.RemoteObject & { uncaught?: boolean };

export class Throws implements Probe {
  readonly found: Throw[] = [];
  pauses = 0;
  /** Throws that are not in `found`: with no frame of the app's, or past the most that are kept. */
  unlisted = 0;
  /** By what was thrown, with its stack. */
  readonly #byDescription = new Map<string, Throw>();

  constructor(private readonly task: Task) {}

  arm({ cdp }: DebugTarget): void {
    cdp.post('Debugger.setPauseOnExceptions', { state: 'all' });
  }

  disarm({ cdp }: DebugTarget): void {
    cdp.post('Debugger.setPauseOnExceptions', { state: 'none' });
  }

  async onPause(target: DebugTarget, { reason, data, callFrames }: Protocol.Debugger.PausedEvent): Promise<void> {
    if (reason !== 'exception' && reason !== 'promiseRejection') return;
    if (++this.pauses >= MAX_PAUSES) this.disarm(target);
    const thrown = data as Thrown;
    // A promise is thrown to suspend a render.
    if (thrown.subtype === 'promise' || callFrames.some(({ functionName }) => STAGED_BY_REACT.test(functionName)))
      return;
    const own = await this.#firstOwnFrame(target, callFrames);
    if (!own) return void this.unlisted++;
    const { file, frame, offset, position } = own;
    const inLibrary = frame !== callFrames[0];
    const description = thrown.description ?? JSON.stringify(thrown.value) ?? 'undefined';
    const error = thrown.subtype === 'error' ? description.replace(/\n {4}at .*/s, '') : description;
    const isHere = ({ position: at }: Throw): boolean => at.file === position.file && at.line === position.line;
    const same = this.found.find((each) => each.error === error && isHere(each) && each.inLibrary === inLibrary);
    // An error that is thrown on is told where it began.
    const known = same ?? (thrown.subtype === 'error' ? this.#byDescription.get(description) : undefined);
    if (known)
      return void Object.assign(known, {
        count: known.count + Number(known === same),
        caught: known.caught && !thrown.uncaught,
      });
    if (this.found.length >= MAX_THROWS || (inLibrary && thrown.subtype !== 'error')) return void this.unlisted++;

    const found: Throw = { error, caught: !thrown.uncaught, count: 1, inLibrary, position, ...UNREAD };
    this.found.push(found);
    this.#byDescription.set(description, found);
    const scope = await file.scopeAt({ offset }, this.task);
    const reading = new Reading(file, offset, scope);
    const expression = `(${await readerSource()})(${reading.getters})`;
    const params = { callFrameId: frame.callFrameId, expression, silent: true };
    const { result } = await target.cdp.send('Debugger.evaluateOnCallFrame', params, this.task);
    position.functionName = file.functionName(scope);
    Object.assign(found, reading.parse(String(result.value)));
  }

  async #firstOwnFrame({ files }: DebugTarget, frames: Protocol.Debugger.CallFrame[]) {
    for (const frame of frames.slice(0, MAX_FRAMES)) {
      const file = await files.ofApp(frame.location.scriptId, this.task).catch(ignore);
      const offset = file?.offsetOf(frame.location) ?? 0;
      const position = file?.position(offset);
      if (file && position && !position.thirdParty) return { file, frame, offset, position };
    }
    return undefined;
  }
}
