/** Chrome with nothing of Pagehand's but its flags, to show what the protocol costs by itself. */
import { Connection } from '../src/cdp/connection.ts';
import type { CdpSession } from '../src/cdp/session.ts';
import { pipeTransport } from '../src/cdp/transport.ts';
import { chromeArgs } from '../src/launch/local/chrome-args.ts';
import type { Bench } from './harness.ts';

export const LOAD_TIME = `performance.getEntriesByType('navigation')[0].loadEventStart`;

export function bareChrome(bench: Bench) {
  const args = chromeArgs({}, {}, { folder: `${bench.dir}/bare-${crypto.randomUUID()}` });
  const chrome = Bun.spawn([bench.browser, ...args], {
    env: bench.env,
    stdio: ['ignore', 'ignore', 'ignore', 'socket-fd', 'socket-fd'],
  });
  const connection = new Connection(pipeTransport(chrome.stdio[3] as number, chrome.stdio[4] as number));
  const { root } = connection;
  return {
    async newTab(): Promise<CdpSession> {
      const { targetId } = await root.request('Target.createTarget', { url: 'about:blank', newWindow: true });
      return connection.session((await root.request('Target.attachToTarget', { targetId, flatten: true })).sessionId);
    },
    async [Symbol.asyncDispose](): Promise<void> {
      root.post('Browser.close', {});
      await chrome.exited;
    },
  };
}

/** The page's load times in a tab that reports no requests. */
export async function bareLoads(bench: Bench, url: string, runs: number): Promise<number[]> {
  await using chrome = bareChrome(bench);
  const cdp = await chrome.newTab();
  await cdp.request('Page.enable', {});
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const loaded = Promise.withResolvers();
    const stop = cdp.on('Page.loadEventFired', loaded.resolve);
    await Promise.all([cdp.request('Page.navigate', { url: `${url}?run=${run}` }), loaded.promise]);
    stop();
    times.push((await cdp.request('Runtime.evaluate', { expression: LOAD_TIME })).result.value);
  }
  return times;
}
