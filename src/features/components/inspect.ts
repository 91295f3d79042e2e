/** `inspect`: the code behind an element. */
import type { Task } from '../../base/task.ts';
import { MASK } from '../../base/text.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { Pinned } from '../../browser/frames/element.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Framework, RawComponent, RawInspection } from '../../protocol/features/component-api.ts';
import type { ElementInfo } from '../../protocol/page-api.ts';
import type { Target } from '../../protocol/target.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { placeText, type SourcePosition } from '../source-maps/position.ts';
import { libraryOf } from '../source-maps/stack-lines.ts';
import { AppCode } from './app-code.ts';

const MAX_HANDLERS = 12;

export interface Component {
  name: string;
  /** Where it is defined, and where it is used. */
  source?: string;
  usedAt?: string;
  server?: true;
  props: Record<string, unknown>;
  state: Record<string, unknown>;
}

export interface Handler {
  event: string;
  /** The ancestor that has it. */
  on?: string;
  /** In place of a source. */
  library?: string;
  source?: string;
  code?: string;
}

export interface Inspection {
  element: ElementInfo;
  /** A target that finds it alone, and outlasts its ref. */
  locator: string;
  framework?: Framework;
  production?: true;
  /** Where the element is written, and that line. */
  source?: string;
  code?: string;
  /** The app's own, innermost first. */
  components: Component[];
  /** How many more are from libraries. */
  libraryComponents: number;
  handlers: Handler[];
}

/** What the result holds is not masked yet, but for the values of secret fields. `inspectionText` prints it. */
export async function inspectElement(host: FeatureHost, page: TabScope, target: Target | Pinned): Promise<Inspection> {
  const { task, settings } = page;
  const { document, id, element, locator, secretValues } = await page.onTarget(target, async (document, wanted) => ({
    document,
    ...(await document.call('identify', [wanted], task)),
  }));
  using app = new AppCode(host, document, task);
  const raw = await read(app, id);
  const hidden = new Set(settings.reveal ? [] : secretValues);
  const [written, all, handlers] = await Promise.all([
    app.writtenAt(raw.written),
    Promise.all(raw.components.map((each) => componentOf(app, each, hidden))),
    handlersOf(app, raw),
  ]);
  const components = all.filter((each) => each !== undefined);
  return {
    element,
    locator,
    framework: raw.framework,
    production: raw.isProduction || undefined,
    ...written,
    components,
    libraryComponents: all.length - components.length,
    handlers,
  };
}

/** For each element, the line that it is written on, or else the place of its component. Nothing without a framework. */
export async function elementSources(
  host: FeatureHost,
  document: PageDocument,
  ids: number[],
  task: Task,
): Promise<(string | undefined)[]> {
  using app = new AppCode(host, document, task);
  const sourceOf = async ({ written, components }: RawInspection): Promise<string | undefined> => {
    const line = await app.writtenAt(written);
    for (const each of line ? [] : components) {
      const { source, isLibrary } = await app.define(each);
      if (source && !isLibrary) return source;
    }
    return line?.source;
  };
  const sources: (string | undefined)[] = [];
  // In turn, since handles are those of the last answer.
  for (const id of ids) sources.push(await sourceOf(await read(app, id)));
  return sources;
}

async function read(app: AppCode, id: number): Promise<RawInspection> {
  const [reader, element] = await Promise.all([
    injectedFunction('main-world/components/inspect.ts', 'inspect'),
    app.element(id),
  ]);
  return app.unpack<RawInspection>(await app.call(reader, element));
}

async function componentOf(app: AppCode, raw: RawComponent, hidden: Set<string>): Promise<Component | undefined> {
  const { name, source, isLibrary, stateName } = await app.define(raw);
  if (isLibrary) return undefined;
  const state = Object.fromEntries(Object.entries(raw.state).map(([key, value]) => [stateName(key), value]));
  return {
    name,
    source: source ?? (await app.writtenAt(raw.draws ?? []))?.source,
    usedAt: (await app.writtenAt(raw.written))?.source,
    server: raw.isServer || undefined,
    ...without(hidden, { props: raw.props, state }),
  };
}

/** A short password is known for one only in its field, and a component keeps a copy under any name. */
function without<T>(hidden: Set<string>, values: T): T {
  return JSON.parse(JSON.stringify(values), (_, value: unknown) =>
    typeof value === 'string' && hidden.has(value) ? MASK : value,
  ) as T;
}

async function handlersOf(app: AppCode, { handlers, path, framework }: RawInspection): Promise<Handler[]> {
  type Placed = { event: string; on?: string; place?: SourcePosition; isListener?: true };
  const declared = handlers.map(async ({ event, on, code }): Promise<Placed> => ({
    event,
    on,
    place: await app.functionSource(code),
  }));
  const listening = path.map(async ({ node, tag }, index) => {
    const place = async (listener: Awaited<ReturnType<AppCode['listeners']>>[number]): Promise<Placed> => ({
      event: listener.type,
      on: index > 0 ? tag : undefined,
      place: await app.source(listener),
      isListener: true,
    });
    return Promise.all((await app.listeners(node)).slice(0, MAX_HANDLERS).map(place));
  });
  const all = (await Promise.all([...declared, ...listening])).flat();
  // A framework's own listeners only pass the event on to the handlers that it declares.
  const matters = ({ on, place, isListener }: Placed): boolean =>
    place?.thirdParty || !place ? !on && !(isListener && framework) : !(isListener && framework && !place.mapped);
  return all
    .filter(matters)
    .slice(0, MAX_HANDLERS)
    .map(({ event, on, place }) =>
      place?.thirdParty
        ? { event, on, library: libraryOf(place.file) }
        : { event, on, source: place && placeText(place), code: place?.code },
    );
}
