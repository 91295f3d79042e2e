import { resolveSettings } from '../config/settings.ts';
import { Redactor } from '../security/redactor.ts';
import type { Tab } from '../browser/tabs/tab.ts';
import type { Subscription } from '../base/signal.ts';
import type { Caller, StreamedEvent } from '../ipc/wire.ts';
import { Console } from '../features/console/console.ts';
import { Network } from '../features/network/network.ts';
import { downloadData, Downloads } from '../features/transfers/downloads.ts';
import type { Session } from '../session/session.ts';

/** Passes on what happens in a session to one client. */
export class EventStream {
  #session?: Session;
  #subscriptions = new Set<Subscription>();
  #ended = false;

  constructor(private readonly send: (event: StreamedEvent) => void) {}

  /** Moves to this session, which is a new one after a restart. */
  follow(session: Session, caller: Caller): void {
    if (this.#session === session || this.#ended) return;
    this.#unsubscribe();
    this.#session = session;

    // The connection's own setting: one command's --reveal does not last.
    const { settings } = resolveSettings({}, caller);
    const send = (event: StreamedEvent): void => this.send(new Redactor(settings).data(event));
    const { browser } = session;
    const followDialogs = (tab: Tab): void => {
      const dialogs = tab.dialogs.opened.on(({ type, message }) =>
        send({ event: 'dialog', type, message, tab: tab.id }),
      );
      this.#subscriptions.add(dialogs);
      tab.cdp.ended.on(() => this.#subscriptions.delete(dialogs));
    };
    this.#subscriptions = new Set([
      session.use(Network).responded.on(({ id, url, method, status = 0, type, failure, tab }) =>
        send({
          event: 'network',
          url,
          method,
          status,
          type,
          failure,
          request: id,
          tab: tab?.id,
        }),
      ),
      session
        .use(Console)
        .logged.on(({ id, uncaught, level, text, tab }) =>
          send(
            uncaught
              ? { event: 'error', description: text, message: id, tab: tab?.id }
              : { event: 'console', type: level, text, message: id, tab: tab?.id },
          ),
        ),
      session.use(Downloads).changed.on((download) => send({ event: 'download', ...downloadData(download) })),
      browser.tabOpened.on(followDialogs),
    ]);
    browser.tabs.forEach(followDialogs);
  }

  end(): void {
    this.#ended = true;
    this.#unsubscribe();
  }

  #unsubscribe(): void {
    for (const cancel of this.#subscriptions) cancel();
  }
}
