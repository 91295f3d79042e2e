import { formatDuration } from '../../base/duration.ts';
import { plural } from '../../base/text.ts';
import { MAX_TIMELINE_ENTRIES, type TimelineEntry } from '../../protocol/features/live-view.ts';
import { byId, create, place } from './dom.ts';
import { isLive } from './header.ts';
import { post } from './outbox.ts';

/** The list follows new entries unless the reader has scrolled further than this from its end. */
const FOLLOW_PX = 60;
const MAX_FIRST_LINE = 200;

const items = new Map<number, { item: HTMLLIElement; entry: TimelineEntry }>();

const log = byId('log');
let follows = true;

function follow(): void {
  if (follows) log.scrollTop = log.scrollHeight;
}

log.onscroll = () => void (follows = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOW_PX);
new ResizeObserver(follow).observe(log);

function metaOf({ actor, time, status, durationMs }: TimelineEntry): string {
  return [
    actor === 'person' && 'You',
    new Date(time).toLocaleTimeString(),
    durationMs !== undefined && formatDuration(durationMs),
    status !== 'done' && status,
  ]
    .filter(Boolean)
    .join(' · ');
}

function mapOf({ id, mark, title }: TimelineEntry): HTMLElement | undefined {
  if (!mark) return undefined;
  const target = create('span', {});
  place(target, mark.rect, mark.viewport);
  const show = (): void => void (isLive() && post('target', `${id}`));
  const properties = { className: 'map', title: 'Where it acted', ariaLabel: `Show the target of ${title}` };
  return create('button', { ...properties, onclick: show, onpointerenter: show }, target);
}

/** What went wrong and what went over the network is in sight. The page's own lines are many, so they fold. */
function itemOf(entry: TimelineEntry): HTMLLIElement {
  const { actor, status, title, reply = '', effects = [] } = entry;
  const lines = reply.split('\n').filter(Boolean);
  const first = (lines[0]?.length ?? 0) <= MAX_FIRST_LINE ? lines.shift() : undefined;
  const changes = effects.filter(({ kind }) => kind === 'change').flatMap(({ text }) => text.split('\n'));
  const folded = [...lines, ...changes];
  return create(
    'li',
    { className: `${actor} ${status}` },
    mapOf(entry),
    create('h3', {}, title),
    create('p', { className: 'meta' }, metaOf(entry)),
    first && create('p', { className: 'reply' }, first),
    ...effects
      .filter(({ kind }) => kind !== 'change')
      .map(({ kind, text, failed }) =>
        create('p', { className: failed || kind === 'error' ? 'effect bad' : 'effect' }, text),
      ),
    folded.length > 0 &&
      create(
        'details',
        {},
        create('summary', {}, plural(folded.length, 'more line')),
        create('pre', {}, folded.join('\n')),
      ),
  );
}

export function showEntries(entries: TimelineEntry[]): void {
  const list = byId('entries');
  for (const entry of entries) {
    const old = items.get(entry.id);
    if (JSON.stringify(old?.entry) === JSON.stringify(entry)) continue;
    const item = itemOf(entry);
    if (old) old.item.replaceWith(item);
    else list.append(item);
    items.set(entry.id, { item, entry });
  }
  for (const [id, { item }] of items) if (items.size > MAX_TIMELINE_ENTRIES && items.delete(id)) item.remove();
  byId('empty').hidden = items.size > 0;
  if (entries.length > 0) follow();
}
