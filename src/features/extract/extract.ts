/** `extract`: a list's records, page after page, and whether they are all. */
import type { PageDocument } from '../../browser/frames/document.ts';
import type { Frame } from '../../browser/frames/frame.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Contexts } from '../../command/define.ts';
import { PagehandError } from '../../base/errors.ts';
import type { Cell, Digest, ListChoice, ListContent, ListShape } from '../../protocol/extract-api.ts';
import type { Locator } from '../../protocol/page-api.ts';
import type { Target } from '../../protocol/target.ts';
import { Network } from '../network/network.ts';
import { withShadowRoots } from '../reading/content.ts';
import { NextControl } from './next-page.ts';
import { Loading, PATIENCE_MS } from './loading.ts';
import { Sweep, type Stop } from './sweep.ts';
import { tableOf, type Table } from './table.ts';

const TURN_POLL_MS = 50;
const ARRIVAL_MS = 300;
/** How long a list may stay as it was after the click, with nothing pending. */
const TURN_QUIET_MS = 1500;

/** How the reading ended. Only `all` claims that there is no more; `failed` ones exit 1. */
export interface Ending {
  kind: 'all' | 'open' | 'failed';
  /** Follows the count. */
  text: string;
  next?: string;
}

export interface Extraction extends Table {
  pages: number;
  ending: Ending;
}

const count = (number: number): string => number.toLocaleString('en');
const failed = (why: string, next?: string): Ending => ({ kind: 'failed', text: `not all: ${why}`, next });

async function choose(
  page: TabScope,
  loading: Loading,
  target?: Target,
): Promise<ListChoice & { document: PageDocument }> {
  const { task } = page;
  const began = performance.now();
  const chooseIn = async (document: PageDocument, locator?: Locator) => {
    const choice = await withShadowRoots(document, () => document.call('chooseList', [locator], task), task);
    return choice && { ...choice, document };
  };
  // A list that is on its way is waited for.
  for (let until = performance.now() + (page.settings.wait ?? ARRIVAL_MS); ; await task.sleep(TURN_POLL_MS)) {
    if (loading.isPending) until = Math.max(until, performance.now() + ARRIVAL_MS);
    const choices = target
      ? [await page.onTarget(target, chooseIn)]
      : await page.inEachDocument((each) => chooseIn(each));
    const [largest] = choices.filter((each) => each !== undefined).toSorted((a, b) => b.size - a.size);
    if (largest) return largest;
    if (performance.now() > Math.min(until, began + Math.max(PATIENCE_MS, page.waitMs))) break;
  }
  throw new PagehandError('not-found', `${target?.typed ?? 'the page'} has no table, grid or list`, 'pagehand read');
}

export async function extract(
  context: Contexts['tab'],
  limit: number,
  target?: Target,
  next?: Target,
): Promise<Extraction> {
  using loading = new Loading(context.session.use(Network), context.tab);
  const { shape, document, others } = await choose(context.page, loading, target);
  if (others.length > 0) context.note(`this is the largest list; others: ${others.join(', ')}`);
  const control = next && new NextControl(next, context);

  const run = new Run(context, document.frame, shape, limit, loading);
  const ending = await run.pages(control).catch((error: unknown) => {
    if (!(error instanceof PagehandError) || run.rows.length === 0 || error.code === 'cancelled') throw error;
    return failed(error.message, error.next);
  });
  return { ...tableOf(run.rows.slice(0, limit), run.names), pages: run.pageCount, ending };
}

class Run {
  readonly rows: Cell[][] = [];
  readonly names = new Map<Cell['key'], string>();
  pageCount = 0;
  #last?: Digest;
  #gap?: string;
  #doubt?: string;
  readonly #seenPages = new Set<number>();

  constructor(
    private readonly context: Contexts['tab'],
    private readonly frame: Frame,
    private readonly shape: ListShape,
    private readonly limit: number,
    private readonly loading: Loading,
  ) {}

  async pages(control?: NextControl): Promise<Ending> {
    for (;;) {
      const { content, stop } = await this.#readPage();
      if (this.pageCount > 0 && (this.#seenPages.has(content.digest.hash) || content.rows.length === 0))
        return this.#stalled(content, stop);
      this.#keep(content);
      if (stop === 'time' || stop === 'limit' || this.rows.length > this.limit)
        return this.#stopped(stop === 'time', content);
      if (stop) this.#doubt ??= `the page was still loading after ${PATIENCE_MS / 1000}s`;
      if (stop) this.loading.ignorePending();
      const ref = await control?.find();
      if (!control || !ref) return this.#ended(content, control);
      if (this.rows.length === this.limit) return { kind: 'open', text: 'as many as --limit allows' };
      const before = await this.#peek();
      this.loading.succeeded(performance.now());
      await control.click(ref);
      await this.#turned(before);
    }
  }

  #keep({ rows, names, digest, gap }: ListContent): void {
    for (const row of rows) this.rows.push(row);
    for (const [key, name] of names) if (!this.names.get(key)) this.names.set(key, name);
    this.#seenPages.add(digest.hash);
    this.#last = digest;
    this.#gap ??= gap;
    this.pageCount++;
  }

  async #readPage(): Promise<{ content: ListContent; stop?: Stop }> {
    const { page, task, settings } = this.context;
    const document = await this.frame.ready(task);
    if (!(await withShadowRoots(document, () => document.call('openList', [this.shape, settings.reveal], task), task)))
      throw new PagehandError('not-found', `the list is not on page ${this.pageCount + 1}`, 'pagehand snapshot');
    task.waitingFor = 'the list to be read';
    // A page that loads more in place begins with the records that are known.
    const most = this.limit - this.rows.length + (this.#last?.count ?? 0);
    const stop = await new Sweep(page, document, this.loading, this.pageCount === 0).run(most);
    const content = await document.call('closeList', [this.#last], task);
    return { content, stop };
  }

  #peek(): Promise<Digest | undefined> {
    const { page, task } = this.context;
    return page.retry(async () => (await this.frame.ready(task)).call('peekList', [this.shape], task));
  }

  /** Waits for other records than those `before`, and for the requests that bring them. */
  async #turned(before: Digest | undefined): Promise<void> {
    const { task } = this.context;
    const began = performance.now();
    for (let busyAt = began; performance.now() - busyAt < TURN_QUIET_MS; await task.sleep(TURN_POLL_MS)) {
      if (this.loading.isPending && performance.now() - began < PATIENCE_MS) busyAt = performance.now();
      else {
        const now = await this.#peek();
        if (now && now.count > 0 && now.hash !== before?.hash) return;
      }
    }
  }

  #stopped(isLate: boolean, { total }: ListContent): Ending {
    if (isLate) return failed('the time ran out', 'allow longer with --timeout, or ask for less with --limit');
    return { kind: 'open', text: `the first${total ? ` of ${count(total)}` : ''}; raise --limit for more` };
  }

  /** The click brought no new records. */
  #stalled(content: ListContent, stop?: Stop): Ending {
    if (stop === 'time') return this.#stopped(true, content);
    const why = this.loading.failure ?? (stop === 'busy' ? 'it is still loading' : undefined);
    if (why) return failed(`the next page did not come: ${why}`, 'pagehand network list');
    return (
      this.#shortfall(content) ?? { kind: 'open', text: 'perhaps all: the last click on --next brought no new records' }
    );
  }

  #shortfall({ total = 0 }: ListContent, hint = ''): Ending | undefined {
    const why = total > this.rows.length ? `the list says that it has ${count(total)}${hint}` : this.#gap;
    return why === undefined ? undefined : { kind: 'open', text: `not all: ${why}` };
  }

  #ended(content: ListContent, control?: NextControl): Ending {
    const { pagers, hasControls, linksOn } = content;
    const offered = pagers.length > 0 ? `, perhaps ${pagers.join(' or ')}` : '';
    const hint = control ? '' : `; if it has more pages, add --next <target>${offered}`;
    const shortfall = this.#shortfall(content, hint);
    if (shortfall) return shortfall;
    const { failure } = this.loading;
    const leadsOn =
      control && (linksOn || control.isInDoubt) ? `--next has gone, but there may be more pages${offered}` : undefined;
    const doubt = this.#doubt ?? (failure && `a request failed: ${failure}`) ?? leadsOn;
    if (doubt) return { kind: 'open', text: `perhaps not all: ${doubt}${hasControls ? hint : ''}` };
    if (control) return { kind: 'all', text: 'that is all, from the page that was open to the last' };
    return hasControls
      ? { kind: 'open', text: `the whole list on this page${hint}` }
      : { kind: 'all', text: 'that is all' };
  }
}
