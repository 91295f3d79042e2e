import { plural } from '../../base/text.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { ReportOptions } from '../../browser/tabs/activity.ts';
import { BEGAN, type Effect } from '../../base/effect.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { mayDetail, RateLimit } from '../shared/rate-limit.ts';
import { positionText } from '../source-maps/position.ts';
import { SourceMaps } from '../source-maps/source-maps.ts';
import { frameLine } from '../source-maps/stack-lines.ts';
import { Console } from './console.ts';
import { messageLine } from './lines.ts';
import type { ConsoleMessage } from './message.ts';

const READING_TIMEOUT_MS = 300;
const MAX_WARNING_LENGTH = 160;

/** Has replies report errors. */
export class ErrorReports {
  /** For each error that is waiting to be reported, its count before that. */
  readonly #unreported = new WeakMap<ConsoleMessage, number>();

  readonly #warnings = new WeakMap<Tab, number>();

  constructor(private readonly host: FeatureHost) {
    const rateLimit = new RateLimit(host.browser.activity, 'error', 'console list --level error');
    host.use(Console).logged.on((message) => {
      if (message.level === 'warning' && message.type !== 'network' && message.type !== 'issue')
        this.#countWarning(message);
      if (!isReportable(message) || this.#unreported.has(message)) return;
      if (rateLimit.report(message.tab, (reportOptions) => this.#effect(message, reportOptions)))
        this.#unreported.set(message, message.count - 1);
    });
  }

  /** Only those of an action, and only the first in words. */
  #countWarning(first: ConsoleMessage): void {
    const { tab } = first;
    if (tab?.action.runningSince === undefined) return;
    const count = this.#warnings.get(tab) ?? 0;
    this.#warnings.set(tab, count + 1);
    if (count > 0) return;
    this.host.browser.activity.report(tab, (): Effect => {
      const warnings = this.#warnings.get(tab) ?? 0;
      this.#warnings.delete(tab);
      const words = messageLine(first, 1, MAX_WARNING_LENGTH);
      const text = warnings > 1 ? `${plural(warnings, 'new warning')}, the first: ${words}; see: console list` : words;
      return { kind: 'note', text, warnings };
    });
  }

  async #effect(message: ConsoleMessage, { task, late }: ReportOptions): Promise<Effect | undefined> {
    const { id, uncaught, stack, reading } = message;
    const count = message.count - (this.#unreported.get(message) ?? 0);
    this.#unreported.delete(message);
    if (late && (message.shown === message.count || !this.host.use(Console).history.get(id))) return undefined;
    const [origin] = await Promise.all([
      mayDetail(task, 'error') ? this.host.use(SourceMaps).origin(stack, message, task) : undefined,
      reading && task.within(READING_TIMEOUT_MS, reading),
    ]);
    const place = origin ? frameLine(origin) : message.source;
    const text = messageLine(message, count) + (place ? `\n  ${place}` : '');
    const source = origin ? positionText(origin) : place?.split(' │ ')[0];
    const began = message.count === 1 ? message.time : undefined;
    return { kind: 'error', text, id, message: message.text, uncaught, failed: uncaught, source, [BEGAN]: began };
  }
}

function isReportable({ level, type, tab, count, stack }: ConsoleMessage): boolean {
  // A failed request has a line of its own.
  if (level !== 'error' || type === 'network' || (type === 'javascript' && stack.length === 0)) return false;
  if (count === 1) return true;
  return tab?.action.runningSince !== undefined && !stack.some(({ async }) => async === 'setInterval');
}
