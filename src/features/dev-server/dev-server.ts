import type { Effect } from '../../base/effect.ts';
import { ignore } from '../../base/errors.ts';
import { Task } from '../../base/task.ts';
import { oneLine, truncate } from '../../base/text.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { Console } from '../console/console.ts';
import type { ConsoleMessage } from '../console/message.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import { Network } from '../network/network.ts';
import { isLoading, Pages, type PageLoad } from '../shared/pages.ts';
import { MAX_PART_FRAMES } from '../source-maps/position.ts';
import { SourceMaps } from '../source-maps/source-maps.ts';
import type { CompileError, News } from './messages.ts';

const MAX_NAMED = 3;
const ERROR_FRAMES = 10;
const MAX_CODE_LENGTH = 140;
const HYDRATION_TIMEOUT_MS = 10_000;

/** What one save, or several in a row, did to a tab. */
export interface Update {
  files: Set<string>;
  /** By `performance.now()`. */
  at: number;
  /** Those that stand. */
  compileErrors: ConsoleMessage[];
  /** A reply has named it. */
  isTold: boolean;
}

export function updateText({ files }: Pick<Update, 'files'>): string {
  const rest = files.size > MAX_NAMED ? ` and ${files.size - MAX_NAMED} more` : '';
  return `hot update${files.size > 0 ? ` of ${[...files].slice(0, MAX_NAMED).join(', ')}${rest}` : ''}`;
}

/** Hears of a dev server's hot updates and compile errors. */
export class DevServer {
  readonly #latest = new WeakMap<Tab, Update>();
  /** By their text. */
  readonly #standing = new WeakMap<PageLoad, Map<string, ConsoleMessage>>();

  constructor(private readonly host: FeatureHost) {
    const network = host.use(Network);
    // Loaded with the first socket of a dev server, and in turn, so that news keep their order.
    const reader = () => import('./messages.ts');
    let reading: ReturnType<typeof reader> | undefined;
    network.started.on((request) => {
      if (!request.isDevServer || !request.page) return;
      if (request.type === 'WebSocket') {
        this.#awaitHydration(request.page);
        this.#shortenStacks(request);
      }
      // Webpack's updates come as scripts, whichever server announces them.
      else if (/\.hot-update\.js\b/.test(request.url)) this.#update(request.page, []);
    });
    network.messaged.on(({ socket, sent, data }) => {
      if (sent || !socket.isDevServer) return;
      void (reading ??= reader()).then(({ newsIn }) => this.#hear(socket, newsIn(data)));
    });
  }

  latest(tab: Tab): Update | undefined {
    return this.#latest.get(tab);
  }

  /** A dev build of React makes an error for each element, and frames past an error's own ten cost a second walk. */
  #shortenStacks({ cdp, tab }: CapturedRequest): void {
    cdp.post('Runtime.setMaxCallStackSizeToCapture', { size: ERROR_FRAMES });
    const stop = this.host.use(Pages).committed.on((page) => {
      if (page.tab !== tab) return;
      stop();
      cdp.post('Runtime.setMaxCallStackSizeToCapture', { size: MAX_PART_FRAMES });
    });
  }

  /** A dev build hydrates well after it has loaded, and only then shows its mismatches. */
  #awaitHydration(page: PageLoad): void {
    if (!isLoading(page)) return;
    const end = this.host.browser.activity.begin(page.tab, () => 'the page to hydrate');
    const wait = async (): Promise<void> => {
      using task = new Task(HYDRATION_TIMEOUT_MS);
      await (await page.tab.frames.main.ready(task)).call('hydrated', [], task);
    };
    void wait().catch(ignore).finally(end);
  }

  #hear({ page }: CapturedRequest, news: News | undefined): void {
    if (!page || !news) return;
    if (news.kind === 'update') return void this.#update(page, news.files);
    const standing = this.#standing.get(page) ?? new Map<string, ConsoleMessage>();
    const isSame = standing.size === news.errors.length && news.errors.every(({ text }) => standing.has(text));
    if (isSame) return;
    const update = this.#latest.get(page.tab);
    // Vite sends an update and then its error, and Next the error alone. One that comes with the page is no update.
    const isUpdate = update?.isTold !== false && !isLoading(page);
    if (isUpdate || news.errors.length === 0) this.#update(page, []);
    const messages = new Map(news.errors.map((error) => [error.text, this.#log(page, error)]));
    this.#standing.set(page, messages);
    const latest = this.#latest.get(page.tab);
    if (latest) latest.compileErrors = [...messages.values()];
  }

  #log(page: PageLoad, { headline, text, file, line, column, code }: CompileError): ConsoleMessage {
    const position = file && [this.#pathOf(file), line, column].filter((part) => part !== undefined).join(':');
    const source = position && (code ? `${position} │ ${truncate(oneLine(code), MAX_CODE_LENGTH)}` : position);
    return this.host.use(Console).addCompileError(page, headline, text, source);
  }

  #update(page: PageLoad, files: string[]): void {
    const { tab } = page;
    const at = performance.now();
    (page.updates ??= []).push(at);
    this.#standing.delete(page);
    const untold = this.#latest.get(tab)?.isTold === false ? this.#latest.get(tab) : undefined;
    const update: Update = untold ?? { files: new Set(), at, compileErrors: [], isTold: false };
    this.#latest.set(tab, Object.assign(update, { at, compileErrors: [] }));
    for (const file of files) update.files.add(this.#pathOf(file));
    if (untold) return this.host.browser.activity.changed.emit();
    this.host.browser.activity.report(tab, (): Effect | undefined => {
      if (update.isTold) return undefined;
      update.isTold = true;
      return { kind: 'note', text: updateText(update), updated: [...update.files] };
    });
  }

  #pathOf(file: string): string {
    return this.host.use(SourceMaps).project.of(file, 'http://localhost/');
  }
}
