/** Ten times the usual size, beside the usual size, and eight sessions side by side. */
import { memoryOf, type Row, type Suite } from '../harness.ts';

/** Ten times the size may cost this many times the usual size's time or memory: ten, and room for noise. */
const MAX_TIME = 15;
/** Most of the usual size's memory is the browser's own, which does not grow. */
const MAX_MEMORY = 5;
const BUTTON = `<button id=go onclick="this.append('!')">Go</button>`;
const SECTION = '<section><h3>Heading</h3><p>Some <b>words</b> and a <a href="/x">link</a>.</p></section>';
const nested = (levels: number): string =>
  `<script>let at = document.documentElement.appendChild(document.createElement('body'));
  for (let i = 0; i < ${levels}; i++) at = at.appendChild(document.createElement('span'))</script>`;

/** A usual size that came out wrong allows nothing. */
function capFrom({ unit, values }: Row): number {
  return Math.round((values.pagehand ?? 0) * (unit === 'MB' ? MAX_MEMORY : MAX_TIME));
}

/** Commands that go through the whole page, each with a text that a right reply holds. */
const WHOLE_PAGE: [string[], string][] = [
  [['extract'], 'words'],
  [['read'], 'words'],
  [['script', 'return page.locator("section").count()'], '00'],
  [['inspect', '#go'], 'Go'],
  [['debug', 'click #go'], 'Go'],
  [['leak', 'hover #go'], 'no leak'],
  [['a11y'], 'lang'],
];

async function wholePageCommands(bench: Bench): Promise<Row[]> {
  const rows = new Map<string, Row[]>();
  for (const count of [200, 2000]) {
    await bench.close('pagehand');
    await bench.open('pagehand', bench.route(`/whole${count}`, BUTTON + SECTION.repeat(count)));
    for (const [argv, holds] of WHOLE_PAGE) {
      const { ms, output } = await bench.run('pagehand', '--timeout', '170s', ...argv);
      const sizes = rows.getOrInsert(argv.join(' '), []);
      const name = `${(count * 5).toLocaleString('en-US')} elements: ${argv[0]}`;
      const values = { pagehand: output.includes(holds) ? ms : undefined };
      sizes.push({ name, unit: 'ms', values, limit: sizes[0] && capFrom(sizes[0]) });
    }
  }
  return [...rows.values()].flat();
}

export const suite: Suite = async (bench) => {
  const inner = bench.route('/inner', '<button>Inner</button>');
  const download = (megabytes: number): string => {
    const url = bench.route(`/big${megabytes}`, () => new Response('x'.repeat(megabytes * 2 ** 20)));
    return `<script>fetch('${url}').then((r) => r.text()).then(() => (window.ready = true))</script>`;
  };
  // All are within the limits, since work that is refused shows nothing of how it grows.
  const pages: [string, string][] = [
    ...[7000, 70_000].map((count): [string, string] => [
      `${(count * 5).toLocaleString('en-US')} elements`,
      SECTION.repeat(count),
    ]),
    ...[50, 500].map((levels): [string, string] => [`${levels} levels`, nested(levels)]),
    ...[20, 200].map((count): [string, string] => [
      `${count} frames`,
      `<iframe src="${inner}"></iframe>`.repeat(count),
    ]),
    ...[1.5, 15].map((megabytes): [string, string] => [`${megabytes} MB response`, download(megabytes)]),
  ];
  const rows: Row[] = [];
  for (const [index, [name, body]] of pages.entries()) {
    await bench.close('pagehand');
    await bench.open('pagehand', bench.route(`/scale${index}`, body + BUTTON));
    await bench.run('pagehand', 'wait', ...(name.includes('MB') ? ['js', 'window.ready'] : ['load']));
    const snapshot = await bench.run('pagehand', 'snapshot', '--all');
    const click = await bench.run('pagehand', 'click', '#go');
    const pid = await bench.daemon();
    const whole = snapshot.output.includes('button "Go"') && !snapshot.output.includes('did not answer');
    const measured: Row[] = [
      { name: `${name}: snapshot`, unit: 'ms', values: { pagehand: whole ? snapshot.ms : undefined } },
      { name: `${name}: click`, unit: 'ms', values: { pagehand: click.output.includes('Go!') ? click.ms : undefined } },
      { name: `${name}: daemon and browser`, unit: 'MB', values: { pagehand: memoryOf(pid) } },
    ];
    // Each usual page comes just before its large one.
    const usual = index % 2 === 1 ? rows.slice(-measured.length) : undefined;
    rows.push(...measured.map((row, place) => (usual ? { ...row, limit: capFrom(usual[place] as Row) } : row)));
  }
  rows.push(...(await wholePageCommands(bench)));
  await bench.close('pagehand');

  const start = performance.now();
  const sessions = Array.from({ length: 8 }, async (_, index) => {
    const run = (...argv: string[]) => bench.run('pagehand', '--session', `s${index}`, ...argv);
    await run('open', bench.route(`/own${index}`, `<title>Session ${index}</title>${BUTTON}`));
    for (let count = 0; count < 20; count++) await run('click', '#go');
    const { output } = await run('eval', 'document.title + go.textContent');
    await run('close');
    return output.trim() === `Session ${index}Go${'!'.repeat(20)}`;
  });
  const right = (await Promise.all(sessions)).every(Boolean);
  const together = right ? performance.now() - start : undefined;
  return [
    ...rows,
    { name: 'Eight sessions at once: start, 20 clicks, close', unit: 'ms', values: { pagehand: together } },
  ];
};
