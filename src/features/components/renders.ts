/** `renders`: counts the components that render while some commands run. */
import { GONE } from '../../cdp/errors.ts';
import { ignoring, PagehandError } from '../../base/errors.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import type { Contexts } from '../../command/define.ts';
import type { RawCause, RawRenders } from '../../protocol/features/component-api.ts';
import { WrappedCommands, type WrappedResult } from '../shared/wrapped-commands.ts';
import { placeText } from '../source-maps/position.ts';
import { AppCode } from './app-code.ts';

const STOP = 'function (stop) { return stop() }';

export interface Cause extends Pick<RawCause, 'kind' | 'name' | 'sameAs' | 'count'> {
  /** Where the function is written that is new each time. */
  source?: string;
}

export interface Rendered {
  name: string;
  source?: string;
  memo?: true;
  count: number;
  ms?: number;
  causes: Cause[];
}

export interface RendersResult extends WrappedResult {
  /** The app's own, the most renders first. Absent if the page was left. */
  components?: Rendered[];
  libraryRenders: number;
}

export async function countRenders(lines: string[], context: Contexts['session']): Promise<RendersResult> {
  const { session, task } = context;
  using wrapped = await WrappedCommands.prepare(lines, context);
  const document = await wrapped.page.inDocument(async (ready) => ready);
  await document.call('hydrated', [], task);
  using app = new AppCode(session, document, task);
  const stop = await app.call(await injectedFunction('main-world/components/renders.ts', 'renders'));
  if (!stop.objectId)
    throw new PagehandError(
      'no-framework',
      'no React or Vue app is mounted in this page',
      'open it first, or name its frame with --frame',
    );
  using disarming = new DisposableStack();
  disarming.defer(() =>
    document.cdp.post('Runtime.callFunctionOn', {
      functionDeclaration: 'function () { this() }',
      objectId: stop.objectId,
    }),
  );

  await wrapped.run();
  const packed = document.gone ? undefined : await app.call(STOP, stop).catch(ignoring('dialog', ...GONE));
  const { renders, failure } = packed ? await app.unpack<{ renders: RawRenders[]; failure?: string }>(packed) : {};
  const all = await Promise.all((renders ?? []).map((each) => describe(app, each)));
  const { own = [], library = [] } = Object.groupBy(all, ({ isLibrary }) => (isLibrary ? 'library' : 'own'));
  const result = await wrapped.finish();
  const why = failure ?? (document.gone ? 'the page was left, and its counts with it' : 'a dialog blocks the page');
  const lost = { code: 'incomplete' as const, message: `the renders could not be counted: ${why}` };
  return {
    ...result,
    failure: result.failure ?? (renders && !failure ? undefined : lost),
    components: renders && own.map(({ rendered }) => rendered).toSorted((a, b) => b.count - a.count),
    libraryRenders: library.reduce((sum, { rendered }) => sum + rendered.count, 0),
  };
}

async function describe(app: AppCode, raw: RawRenders): Promise<{ rendered: Rendered; isLibrary: boolean }> {
  const { name, source, isLibrary, stateName } = await app.define(raw);
  const causes = raw.causes.map(async ({ code, ...cause }): Promise<Cause> => {
    const place = code === undefined || isLibrary ? undefined : await app.functionSource(code);
    const named = cause.kind === 'state' && cause.name ? stateName(cause.name) : cause.name;
    return { ...cause, name: named, source: place && !place.thirdParty ? placeText(place) : undefined };
  });
  const rendered = {
    name,
    source,
    memo: raw.isMemo || undefined,
    count: raw.count,
    ms: raw.ms && Math.round(raw.ms * 10) / 10,
    causes: (await Promise.all(causes)).toSorted((a, b) => b.count - a.count),
  };
  return { rendered, isLibrary };
}
