/** `errors`: all that says that the page is broken. */
import { ignore } from '../../base/errors.ts';
import { truncate } from '../../base/text.ts';
import type { Contexts } from '../../command/define.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { DevServer } from '../dev-server/dev-server.ts';
import { Network } from '../network/network.ts';
import { kept } from '../network/paging.ts';
import { Console } from './console.ts';
import type { ConsoleMessage } from './message.ts';
import { rowsOf, rowsText, type MessageRow } from './views.ts';

const HYDRATION_WAIT_MS = 5000;
/** The list must come even from a page that is stuck. */
const ANSWER_WAIT_MS = 1000;
const MAX_OVERLAY_LENGTH = 300;
const MAX_OUTDATED = 3;

export interface ErrorRow extends MessageRow {
  /** It was last seen before the latest hot update. */
  beforeUpdate?: true;
}

/** The browser logs every failed request. Of those, only a script's is an error of the page. */
export function errorTest(host: FeatureHost): (message: ConsoleMessage) => boolean {
  const scripts = host.use(Network).all.filter(({ type, failed }) => failed && type === 'Script');
  const ids = new Set(scripts.map(({ requestId }) => requestId));
  return ({ level, type, requestId = '' }) => level === 'error' && (type !== 'network' || ids.has(requestId));
}

export async function errorRows(
  input: { preserved?: boolean; stacks?: boolean },
  context: Contexts['tab'],
): Promise<ErrorRow[]> {
  const { session, tab, task } = context;
  const overlay = await overlayOf(context);
  const messages = kept(session.use(Console).history, 'message', input, context).filter(errorTest(session));
  const updatedAt = session.use(DevServer).latest(tab)?.at ?? 0;
  const outdated = messages.map(({ at }) => at < updatedAt || undefined);
  const rows = (await rowsOf(session, messages, input, task)).map((row, index) => ({
    ...row,
    beforeUpdate: outdated[index],
  }));
  if (!overlay) return rows;
  const shown = { id: 'overlay', level: 'error', type: 'overlay', uncaught: false, count: 1 } as const;
  const line = `an error overlay covers the page: ${truncate(context.redactor.text(overlay), MAX_OVERLAY_LENGTH)}`;
  return [...rows, { ...shown, text: overlay, line }];
}

async function overlayOf({ tab, task }: Contexts['tab']): Promise<string | undefined> {
  const { document } = tab.frames.main;
  if (!document || !tab.isResponsive) return undefined;
  const look = () => task.within(ANSWER_WAIT_MS, document.call('errorOverlay', [], task).catch(ignore));
  const seen = await look();
  if (!seen?.isHydrating) return seen?.text;
  await task.within(HYDRATION_WAIT_MS, document.call('hydrated', [], task).catch(ignore));
  return (await look())?.text;
}

export function errorsText(rows: ErrorRow[]): string {
  const { old = [], recent = [] } = Object.groupBy(rows, ({ beforeUpdate }) => (beforeUpdate ? 'old' : 'recent'));
  if (old.length === 0) return rowsText(recent, true) || 'no errors';
  const lines = old.slice(-MAX_OUTDATED).map(({ line }) => line);
  if (old.length > MAX_OUTDATED) lines.push(`${old.length - MAX_OUTDATED} more; see: console list --level error`);
  const marked = lines.map((line) => `before the last hot update: ${line}`);
  return [rowsText(recent, true) || 'no errors since the last hot update', ...marked].join('\n');
}
