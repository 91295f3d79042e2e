import type { CdpSession } from '../cdp/session.ts';
import type { Transport } from '../cdp/transport.ts';
import type { PagehandError } from '../base/errors.ts';
import type { Settings } from '../config/flags.ts';
import type { SessionPaths } from '../ipc/paths.ts';
import type { Task } from '../base/task.ts';
import type { Environment } from '../ipc/wire.ts';
import type { Claims } from './claims.ts';

/** What it takes to work beside a browser's user and other sessions. */
export interface Sharing {
  claims: Claims;
  /** Target ids, the one used last first. Empty where the browser does not say. */
  recentTargets(): Promise<string[]>;
}

/** A browser to talk to, and the way to let go of it. */
export interface Endpoint {
  transport: Transport;
  /** For `status`: the program or the address, with no secret in it. */
  description: string;
  pid?: number;
  /** It was running before us and goes on after us, so nothing global may be changed. */
  attached?: boolean;
  /** Present when it is borrowed. */
  sharing?: Sharing;
  /** Its profile lasts. */
  saves?: boolean;
  /** It is on another machine, so it cannot see our files. */
  remote?: boolean;
  /** A folder that it can write to, if it is kept out of ours and of some of the user's, as a snap is. */
  confinedTo?: string;
  /** The part of the launch that needs the protocol. */
  prepare?(root: CdpSession, task: Task): Promise<void>;
  /** Why the connection ended before the browser's first answer. */
  explainFailure(): Promise<PagehandError>;
  /** Resolves once nothing of ours is left. */
  release(): Promise<void>;
}

export interface LaunchRequest {
  settings: Settings;
  env: Environment;
  paths: SessionPaths;
  task: Task;
}
