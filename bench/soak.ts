/** `npm run soak -- [minutes] [commands]`: many commands on a page that fetches and logs all the while. */
import { ensureBrowser } from '../scripts/setup.ts';
import { compileClient } from '../src/features/setup/compile-client.ts';
import { Bench, median, memoryOf, ownMemoryOf } from './harness.ts';

const [minutes = 30, commands = 20_000] = process.argv.slice(2).map(Number);
const SLICES = 6;
const FLAT = 0.03;
/** Short times vary this much between runs. */
const FLAT_LATENCY = 0.25;
/** Memory rises and falls with each collection of garbage, so a slice's is the median of this many samples. */
const SAMPLES = 25;
/** Often enough to fill every buffer in the first third, so that the rest shows leaks alone. */
const POLL_INTERVAL_MS = 40;
const PAGE = `<title>Busy</title><label>Note <input id=note></label><button id=add>Add</button><ul id=list></ul><script>
  let n = 0;
  setInterval(async () => console.log('tick', await (await fetch('/poll?n=' + n++)).json()), ${POLL_INTERVAL_MS});
  add.onclick = async () => {
    await fetch('/save', { method: 'POST', body: note.value });
    list.insertAdjacentHTML('beforeend', '<li>' + note.value + ' <button>Remove</button>');
    if (list.children.length > 20) list.firstChild.remove();
  };
</script>`;

await using bench = new Bench(await ensureBrowser(), await compileClient('pagehand-compiled'));
bench.route('/poll', () =>
  Response.json({ items: Array.from({ length: 100 }, (_, id) => ({ id, name: `Item ${id}` })) }),
);
bench.route('/save', () => Response.json({ saved: true }));
await bench.open('pagehand', bench.route('/busy', PAGE));
const pid = await bench.daemon();

/** Each with what its output must hold. */
const round = (n: number): [string[], string][] => [
  [['fill', '#note', `note ${n}`], 'filled'],
  [['click', '#add'], `note ${n}`],
  [['snapshot'], `note ${n}`],
  [['eval', 'document.title'], 'Busy'],
  [['network', 'list', '/save'], '/save'],
  [['console', 'list', '--level', 'error'], 'no console messages'],
  [['get', 'value', '#note'], `note ${n}`],
  [['text', '#list'], `note ${n}`],
];

console.log(
  '| Minute | Commands | Wrong | Median (ms) | 99th percentile (ms) | Daemon (MB) | With browser (MB) |\n' +
    '|--:'.repeat(7) +
    '|',
);
const sizes: Record<'daemon' | 'daemon with the browser', number[]> = { daemon: [], 'daemon with the browser': [] };
const medians: number[] = [];
const start = performance.now();
let done = 0;
for (let slice = 1; slice <= SLICES; slice++) {
  const times: number[] = [];
  const samples: { daemon: number; all: number }[] = [];
  let wrong = 0;
  while (done < (commands * slice) / SLICES) {
    for (const [argv, expected] of round(done)) {
      await Bun.sleep(Math.max(0, start + (done++ * minutes * 60_000) / commands - performance.now()));
      const { ms, ok, output } = await bench.run('pagehand', ...argv);
      times.push(ms);
      if (ok && output.includes(expected)) continue;
      if (wrong++ < 3) console.error(argv.join(' '), output);
      process.exitCode = 1;
    }
    if (times.length >= (samples.length * commands) / SLICES / SAMPLES)
      samples.push({ daemon: ownMemoryOf(pid), all: memoryOf(pid) });
  }
  const slow = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)] as number;
  const all = Math.round(median(samples.map((each) => each.all)));
  const daemon = Math.round(median(samples.map((each) => each.daemon)));
  sizes.daemon.push(daemon);
  sizes['daemon with the browser'].push(all);
  medians.push(median(times));
  const figures = [median(times).toFixed(1), slow.toFixed(1), daemon, all];
  console.log(`| ${[Math.round((performance.now() - start) / 60_000), done, wrong, ...figures].join(' | ')} |`);
}

for (const [whose, values] of Object.entries(sizes)) {
  const growth = (values.at(-1) as number) / (values.at(-3) as number) - 1;
  console.log(
    `The memory of the ${whose} grew by ${(growth * 100).toFixed(1)}% in the last third; flat is under ${FLAT * 100}%.`,
  );
  if (growth > FLAT) process.exitCode = 1;
}
const slowing = (medians.at(-1) as number) / (medians[0] as number) - 1;
console.log(`The median grew by ${(slowing * 100).toFixed(1)}% in all; flat is under ${FLAT_LATENCY * 100}%.`);
if (slowing > FLAT_LATENCY) process.exitCode = 1;
