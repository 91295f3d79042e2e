import { existsSync } from 'node:fs';
import { otherSessionsNote } from '../ipc/session-record.ts';
import { ignore, PagehandError, toPagehandError } from '../base/errors.ts';
import { tooOld } from '../cdp/versions.ts';
import { kebabCase, type Settings } from '../config/flags.ts';
import type { SessionPaths } from '../ipc/paths.ts';
import type { Layers } from '../config/settings.ts';
import { Signal } from '../base/signal.ts';
import type { Task } from '../base/task.ts';
import type { Caller } from '../ipc/wire.ts';
import type { Feature } from './feature.ts';
import type { Endpoint, LaunchRequest } from '../launch/endpoint.ts';
import { launch, sourceOf } from '../launch/launch.ts';
import {
  bindingFlags,
  flagsToKeep,
  inherit,
  type KeptFlags,
  loadFlags,
  refuseConflict,
  saveFlags,
  withoutOverridden,
} from './launch-flags.ts';
import { Session } from './session.ts';

type Note = (text: string) => void;

/** What the host needs of a command's invocation. */
interface Asking {
  command: { scope: string; effect: string; autoStart?: boolean };
  layers: Layers;
}

/** What it needs of that command's context. */
interface Asker extends Omit<LaunchRequest, 'env'> {
  caller: Caller;
  note: Note;
}

/** A daemon's session: started on demand, lost, or closed. */
export class SessionHost {
  /** Asks the daemon to leave once it has replied. */
  readonly leaving = new Signal();
  current?: Session;
  /** Why the last session ended without `close`, until a command has said so. */
  lost?: string;
  /** The rules and settings of the session. Once that is lost, they are kept until a command has named them. */
  activeOverrides?: string;
  /** The daemon's request to start the browser, made before any code was loaded. */
  early?: { settings: Settings; endpoint: Promise<Endpoint> };

  #starting?: { session: Promise<Session>; task: Task };
  #stopping: Promise<unknown> = Promise.resolve();
  #kept?: KeptFlags;
  /** Why the last browser could not be let go of, until a command has said so. */
  #unreleased?: PagehandError;

  constructor(
    private readonly features: Feature[],
    /** Loads what an idle session saved as it ended, and returns a note on that. */
    private readonly restore: (session: Session, task: Task) => Promise<string>,
  ) {}

  get isStarting(): boolean {
    return this.#starting !== undefined && this.current === undefined;
  }

  /** The running session, or a new one. Only a command that `autoStart` may go on after one was lost. */
  async ensure({ command, layers }: Asking, { settings, caller, paths, task, note }: Asker): Promise<Session> {
    const kept = (this.#kept ??= loadFlags(paths));
    const request = { settings: withoutOverridden(settings, layers, kept), env: caller.env, paths, task };
    if (this.lost) this.#reportLoss(kept, existsSync(paths.idleState), command.autoStart ?? false, note);
    // The command that was running reported the loss, but not of these.
    else if (!this.current && this.activeOverrides) note(`the session had ended${this.#takeOverrides()}`);
    this.#starting ??= { session: this.#start(request, kept, { command, layers }, note), task };
    const { session: starting } = this.#starting;
    const session = await task.race(starting);
    session.cwd = caller.cwd;
    // Naming the program that was found anyway is no conflict.
    const { pid, description } = session.browser.endpoint;
    refuseConflict({ ...(pid && { executablePath: description }), ...session.settings }, request.settings);
    return session;
  }

  /** Resolves once nothing of the session is left. Its result is the reason why a cloud browser may be. */
  async stop(): Promise<PagehandError | undefined> {
    const starting = this.#starting;
    const { early } = this;
    if (this.isStarting)
      starting?.task.abort(new PagehandError('cancelled', 'the session was closed while it started'));
    this.#starting = this.current = this.early = this.lost = this.activeOverrides = undefined;
    const release = async (): Promise<void> => {
      await (await early?.endpoint.catch(ignore))?.release();
      await (await starting?.session.catch(ignore))?.close();
    };
    const released = release().catch((error: unknown) => (this.#unreleased = toPagehandError(error)));
    await (this.#stopping = Promise.all([this.#stopping, released]));
    return this.#unreleased;
  }

  #reportLoss({ flags }: KeptFlags, hasState: boolean, autoStart: boolean, note: Note): void {
    const source = sourceOf(flags);
    const attached = source !== undefined && source !== 'provider';
    const gone = attached ? 'refs and logs' : flags.profile || hasState ? 'tabs and refs' : 'tabs, cookies and refs';
    const cause = `the session had ended: ${this.lost}; its ${gone} are gone${this.#takeOverrides()}`;
    this.lost = undefined;
    if (!autoStart) throw new PagehandError('session-lost', cause, 'pagehand open <url>');
    note(cause);
  }

  #takeOverrides(): string {
    const { activeOverrides } = this;
    this.activeOverrides = undefined;
    return activeOverrides ? `; no longer in force: ${activeOverrides}` : '';
  }

  async #start(request: LaunchRequest, kept: KeptFlags, { command, layers }: Asking, note: Note): Promise<Session> {
    const readsPage = command.scope === 'tab' && command.effect === 'read' && !command.autoStart;
    const { paths, task } = request;
    const { early } = this;
    this.early = undefined;
    let inherited: Settings = {};
    try {
      await this.#stopping;
      if (this.#unreleased) note(`${this.#unreleased.message}; to stop it: ${this.#unreleased.next}`);
      this.#unreleased = undefined;
      inherited = inherit(kept, request.settings);
      const wanted = { ...request, settings: { ...inherited, ...request.settings, ...early?.settings } };
      // A start that fails must not let the next command go to another browser, or past the proxy.
      this.#keep(paths, flagsToKeep(bindingFlags(wanted.settings), layers.standing));
      const session = await Session.start(early?.endpoint ?? launch(wanted), wanted, this.features);
      this.#keep(paths, flagsToKeep(wanted.settings, layers.standing));
      const tooOldNote = tooOld(session.browser.version.product);
      if (tooOldNote) note(`${tooOldNote}, so some commands will fail`);
      if (existsSync(paths.idleState)) note(await this.restore(session, task));
      const names = Object.keys(inherited).map((name) => `--${kebabCase(name)}`);
      if (names.length > 0) note(`still in force until close: ${names.join(', ')}`);
      if (readsPage && !session.browser.endpoint.attached)
        note('no page was open, so this is the empty tab of a new browser; pagehand open <url>');
      if (!command.autoStart) otherSessionsNote(paths).forEach(note);
      session.browser.root.ended.on(() => this.#lose(session));
      if (this.#starting?.task === task) this.current = session;
      return session;
    } catch (error) {
      if (this.#starting?.task === task) this.#starting = undefined;
      const binding = Object.keys(bindingFlags(this.#kept?.flags ?? {})).map((name) => `--${kebabCase(name)}`);
      if (binding.length > 0) note(`still in force until close: ${binding.join(', ')}`);
      throw error;
    }
  }

  #keep(paths: SessionPaths, kept: KeptFlags): void {
    this.#kept = kept;
    try {
      saveFlags(paths, kept);
    } catch (error) {
      // A full disk must not cost a browser that is running.
      console.error(error);
    }
  }

  #lose(session: Session): void {
    if (this.current !== session) return;
    const { activeOverrides } = this;
    void this.stop();
    this.activeOverrides = activeOverrides;
    const { pid, description } = session.browser.endpoint;
    this.lost = pid ? 'the browser closed or crashed' : `the connection to the browser (${description}) dropped`;
  }
}
