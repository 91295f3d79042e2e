import { ignore, PagehandError } from '../../base/errors.ts';
import { bunCommand } from '../../ipc/runtime.ts';
import { connect, hungUp } from '../connect.ts';
import type { Endpoint, LaunchRequest } from '../endpoint.ts';
import { Cloud, type Lease, type BrowserRequest } from './cloud.ts';
import type { KeeperJob, KeeperMessage, LeaseEnd } from './keeper.ts';
import { keepLease } from './leases.ts';

/** A session's browser on the provider that its settings name. */
export async function launchOnProvider(request: LaunchRequest): Promise<Endpoint> {
  const { settings, env, task } = request;
  const cloud = new Cloud(settings.provider, env, task.signal);
  return rent(cloud, { profile: settings.profile && (await cloud.profileId(settings.profile)) }, request);
}

/** A connected browser that lives until it is released or this process ends. */
export async function rent(
  cloud: Cloud,
  order: BrowserRequest,
  request: LaunchRequest,
): Promise<Endpoint & { lease: Lease }> {
  const { lease, end } = await startKept(cloud, order, request);
  const release = (): Promise<void> => end('release');
  try {
    const address = cloud.address(lease);
    const transport = await connect(address, request.task, 'try again; the browser has been released');
    return {
      transport,
      lease,
      description: `on ${cloud.name} as ${lease.id}`,
      remote: true,
      explainFailure: async () => hungUp(address.url),
      // The stop comes first: some services save a profile only then, and end the browser when its socket closes.
      release: () => release().finally(() => transport.close()),
    };
  } catch (error) {
    await release();
    throw error;
  }
}

/** A browser that outlives this process, once it has been written down for `cloud stop`. */
export async function startLasting(cloud: Cloud, order: BrowserRequest, request: LaunchRequest): Promise<Lease> {
  const { lease, end } = await startKept(cloud, { ...order, lasting: true }, request);
  let verdict: LeaseEnd = 'release';
  try {
    keepLease(request.paths.home, lease);
    verdict = 'keep';
    return lease;
  } finally {
    await end(verdict);
  }
}

async function startKept(cloud: Cloud, order: BrowserRequest, { env, paths, task }: LaunchRequest) {
  const created = Promise.withResolvers<Lease>();
  const ended = Promise.withResolvers<unknown>();
  const fail = (error: PagehandError): void => [created, ended].forEach(({ reject }) => reject(error));
  ended.promise.catch(ignore);
  const keeper = Bun.spawn({
    ...bunCommand('src/launch/cloud/keeper.ts', [], env),
    stdio: ['ignore', 'ignore', 'ignore'],
    detached: true,
    ipc(news: KeeperMessage) {
      if ('lease' in news) created.resolve(news.lease);
      else if ('done' in news) ended.resolve(news);
      else fail(new PagehandError(...news.error));
    },
    onDisconnect: () =>
      fail(
        new PagehandError(
          'keeper-lost',
          `the process that asks ${cloud.name} for a browser was killed`,
          `pagehand cloud list --provider ${cloud.name}`,
        ),
      ),
  });
  keeper.send({ home: paths.home, provider: cloud.name, order } satisfies KeeperJob);
  task.waitingFor = `${cloud.name} to start a browser; one that comes later will be released`;
  const lease = await task.race(created.promise).catch((error: unknown) => {
    keeper.disconnect();
    keeper.unref();
    throw error;
  });

  async function end(verdict: LeaseEnd): Promise<void> {
    if (keeper.exitCode === null && !keeper.signalCode) keeper.send(verdict);
    await ended.promise.catch(async (error: PagehandError) => {
      if (error.code !== 'keeper-lost') throw error;
      if (verdict === 'release') await new Cloud(cloud.name, env).release(lease);
    });
    await keeper.exited;
  }
  return { lease, end };
}
