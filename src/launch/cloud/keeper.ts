/**
 * A process that starts one cloud browser, and stops it when its parent says so or is gone. So a paid browser is
 * released even if the parent is killed, or gives up while the service is still starting it.
 */
import type { ErrorCode } from '../../base/error-codes.ts';
import { toPagehandError } from '../../base/errors.ts';
import { Cloud, type Lease, type BrowserRequest } from './cloud.ts';
import { keepLease } from './leases.ts';

export interface KeeperJob {
  home: string;
  provider: string;
  order: BrowserRequest;
}

/** With `keep`, the browser is left running. */
export type LeaseEnd = 'release' | 'keep';

export type KeeperMessage =
  | { lease: Lease }
  | { done: true }
  | { error: [code: ErrorCode, cause: string, next?: string] };

const job = Promise.withResolvers<KeeperJob>();
const over = Promise.withResolvers<unknown>();
process.on('message', (message: KeeperJob | LeaseEnd) =>
  typeof message === 'string' ? over.resolve(message) : job.resolve(message),
);
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, over.resolve);

function send(news: KeeperMessage): void {
  if (process.connected) process.send?.(news);
}

try {
  const { home, provider, order } = await job.promise;
  const cloud = new Cloud(provider, process.env);
  const lease = await cloud.create(order);
  send({ lease });
  if ((await over.promise) !== 'keep')
    await cloud.release(lease).catch((error: unknown) => {
      keepLease(home, lease);
      throw error;
    });
  send({ done: true });
} catch (error) {
  const { code, message, next } = toPagehandError(error);
  send({ error: [code, message, next] });
}
if (process.connected) process.disconnect?.();
