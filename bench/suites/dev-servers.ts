/** On Vite's dev server with React: how long `inspect` takes, and what Pagehand's presence costs a key press. */
import type { Protocol } from '../../src/cdp/session.ts';
import { viteProject } from '../../test/support/dev-server.ts';
import { eventually } from '../../test/support/eventually.ts';
import { bareChrome } from '../bare-protocol.ts';
import { median, ROOT, sample, type Suite } from '../harness.ts';

const RUNS = 5;
const PRESSES = 15;
const FOCUS = `document.querySelector('input').focus(), true`;
const CPU_TIME = { timeDomain: 'threadTicks' } as const;

const scriptMs = (metrics: Protocol.Performance.Metric[]): number =>
  1000 * (metrics.find(({ name }) => name === 'ScriptDuration')?.value ?? NaN);

export const suite: Suite = async (bench) => {
  await using dev = await viteProject(`${bench.dir}/app`, `${ROOT}/test/dev-servers/apps/react`).dev();
  const inspect = async (): Promise<number | undefined> => {
    const { ms, output } = await bench.run('pagehand', 'inspect', 'Add', '--in', 'Lamp');
    return output.includes('src/pages/cart/index.jsx:7') ? ms : undefined;
  };
  const first = await sample(RUNS, async () => (await bench.open('pagehand', dev.origin), inspect()));
  const again = await sample(RUNS, inspect);

  // Each press renders 1,500 rows. Both browsers get the same events, and count the CPU time of the page's scripts.
  await using chrome = bareChrome(bench);
  const bare = await chrome.newTab();
  await bare.request('Page.navigate', { url: `${dev.origin}/rows` });
  await eventually(async () => (await bare.request('Runtime.evaluate', { expression: FOCUS })).result.value);
  await bench.open('pagehand', `${dev.origin}/rows`);
  await bench.run('pagehand', 'focus', 'Note', '--wait', '30');
  const viaPagehand = async (method: string, params: object) =>
    JSON.parse((await bench.run('pagehand', 'cdp', method, JSON.stringify(params), '--json')).output).data;
  const browsers = [bare.request.bind(bare) as typeof viaPagehand, viaPagehand].map((send) => ({
    send,
    times: [] as number[],
  }));
  for (const { send } of browsers) await send('Performance.enable', CPU_TIME);
  for (let press = 0; press < PRESSES; press++) {
    for (const { send, times } of browsers) {
      const before = scriptMs((await send('Performance.getMetrics', {})).metrics);
      await send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'a', text: 'a' });
      await send('Input.dispatchKeyEvent', { type: 'keyUp', key: 'a' });
      times.push(scriptMs((await send('Performance.getMetrics', {})).metrics) - before);
    }
  }
  const [alone, watched] = browsers.map(({ times }) => median(times)) as [number, number];
  return [
    { name: 'inspect, the first after a load', unit: 'ms', values: { pagehand: first }, limit: 300 },
    { name: 'inspect, again', unit: 'ms', values: { pagehand: again }, limit: 300 },
    { name: 'script time of a key press in bare Chrome', unit: 'ms', values: { pagehand: alone } },
    { name: 'what Pagehand adds to it', unit: '%', values: { pagehand: (100 * (watched - alone)) / alone }, limit: 10 },
  ];
};
