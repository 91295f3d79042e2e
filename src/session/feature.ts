import type { Browser } from '../browser/tabs/browser.ts';
import type { Settings } from '../config/flags.ts';
import type { SessionPaths } from '../ipc/paths.ts';
import type { Environment } from '../ipc/wire.ts';

/** What a feature may reach. */
export interface FeatureHost {
  readonly browser: Browser;
  /** Those that the session was started with. */
  readonly settings: Settings;
  readonly env: Environment;
  readonly paths: SessionPaths;
  /** Of the latest command. Sources are named from there. */
  readonly cwd: string;
  /** The session's one instance of a feature, made on first use. */
  use<T extends object>(feature: Feature<T>): T;
}

/** A class that owns some state of a session. One that is `AsyncDisposable` is disposed of before the browser goes. */
export type Feature<T extends object = object> = new (host: FeatureHost) => T;
