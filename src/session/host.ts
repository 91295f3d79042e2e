import { ignore, PagehandError } from '../core/errors.ts';
import { kebabCase, type Settings } from '../core/flags.ts';
import { launchSettings } from '../core/settings.ts';
import { Signal } from '../core/signal.ts';
import type { Feature } from '../devtools/feature.ts';
import type { Endpoint, LaunchRequest } from '../launch/endpoint.ts';
import { launch } from '../launch/launch.ts';
import { Session } from './session.ts';

/** A daemon's session: started on demand, lost, or closed. */
export class SessionHost {
  /** Asks the daemon to leave once it has replied. */
  readonly leaving = new Signal();
  current?: Session;
  /** Why the last session ended without `close`, until a command has said so. */
  lost?: string;
  /** The daemon's request to start the browser, made before any code was loaded. */
  early?: { settings: Settings; endpoint: Promise<Endpoint> };

  #starting?: Promise<Session>;
  #stopping: Promise<unknown> = Promise.resolve();

  constructor(private readonly features: Feature[]) {}

  get isStarting(): boolean {
    return this.#starting !== undefined && this.current === undefined;
  }

  /** The running session, or a new one. Only a command that `revives` may go on after one was lost. */
  async ensure(request: LaunchRequest, revives: boolean, note: (text: string) => void): Promise<Session> {
    const { lost } = this;
    this.lost = undefined;
    if (lost) {
      const cause = `the session had ended: ${lost}; its tabs, cookies and refs are gone`;
      if (!revives) throw new PagehandError('session-lost', cause, 'pagehand open <url>');
      note(cause);
    }
    const session = await request.task.race((this.#starting ??= this.#start(request)));
    for (const [name, value] of Object.entries(launchSettings(request.settings))) {
      const running = session.settings[name as keyof Settings];
      if (Bun.deepEquals(value, running ?? false)) continue;
      const cause = `the browser is running ${running ? 'with another' : 'without'} --${kebabCase(name)}`;
      throw new PagehandError(
        'launch-conflict',
        cause,
        'pagehand restart with the new flags, or use another --session',
      );
    }
    return session;
  }

  async stop(): Promise<void> {
    const starting = this.#starting;
    const { early } = this;
    this.#starting = this.current = this.early = this.lost = undefined;
    const release = async (): Promise<void> => {
      await (await early?.endpoint.catch(ignore))?.release();
      await (await starting?.catch(ignore))?.close();
    };
    await (this.#stopping = Promise.all([this.#stopping, release()]));
  }

  async #start(request: LaunchRequest): Promise<Session> {
    const { early } = this;
    this.early = undefined;
    try {
      await this.#stopping;
      const settings = { ...request.settings, ...early?.settings };
      const session = await Session.start(early?.endpoint ?? launch(request), { ...request, settings }, this.features);
      session.browser.root.ended.on(() => this.#lose(session));
      return (this.current = session);
    } catch (error) {
      this.#starting = undefined;
      throw error;
    }
  }

  #lose(session: Session): void {
    if (this.current !== session) return;
    this.stop().catch(console.error);
    this.lost = 'the browser closed or crashed';
  }
}
