/** How soon the live view shows a click, and what it costs a session that nobody is watching. */
import { sample, type Row, type Suite } from '../harness.ts';

const RUNS = 9;
const COMMAND_RUNS = 21;
const PAGE = `<title>Flip</title><button style="position: fixed; inset: 0; border: 0; background: white"
  onclick="this.style.background = (window.clicks = (window.clicks ?? 0) + 1) % 2 ? 'black' : 'white'; window.clickedAt = Date.now()">Flip</button>`;
/** In the view: notes when a press comes, and when the picture next turns from dark to light or back. */
const TIMER = `addEventListener('mousedown', () => (window.pressedAt = Date.now()), true);
  const isDark = () => picture.getContext('2d').getImageData(20, 20, 1, 1).data[0] < 128;
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    const was = isDark();
    drawImage.apply(this, args);
    if (isDark() !== was) requestAnimationFrame(() => (window.shownAt = Date.now()));
  }; 0`;

export const suite: Suite = async (bench) => {
  const agent = (...argv: string[]) => bench.run('pagehand', ...argv);
  const person = (...argv: string[]) => agent('--session', 'person', ...argv);
  const numberIn = async (run: typeof agent, js: string): Promise<number> =>
    (JSON.parse((await run('--json', 'eval', js)).output) as { data: number }).data;
  const clickTime = () =>
    sample(COMMAND_RUNS, async () => {
      const { ms, ok } = await agent('click', 'Flip');
      return ok ? ms : undefined;
    });
  /** From the time that `click` returns to the picture's change. */
  const delay = (click: () => Promise<number>) =>
    sample(RUNS, async () => {
      const since = await click();
      await Bun.sleep(400);
      const ms = (await numberIn(person, 'shownAt')) - since;
      return ms >= 0 ? ms : undefined;
    });

  await bench.open('pagehand', bench.route('/flip', PAGE), true);
  await clickTime();
  const without = await clickTime();
  const link = (await agent('watch')).output.trim();
  const unwatched = await clickTime();

  await person('open', link);
  await person('wait', 'text', 'clicked button');
  await person('eval', TIMER);
  const watched = await clickTime();
  const agents = await delay(() => agent('click', 'Flip').then(() => numberIn(agent, 'clickedAt')));
  await agent('ask', 'Flip it', '--timeout', '300ms');
  await person('wait', 'text', 'Your turn');
  const own = await delay(() => person('click', '#picture').then(() => numberIn(person, 'pressedAt')));
  await person('close');

  const row = (name: string, pagehand: number | undefined, limit?: number): Row => ({
    name,
    unit: 'ms',
    values: { pagehand },
    limit,
  });
  return [
    row("the agent's click shows in the view", agents, 150),
    row("the person's click shows in the view", own, 150),
    row('click with no live view', without),
    // The margin is the noise between two such samples.
    row('click after watch, with no viewer', unwatched, without && Math.round(without * 1.1)),
    row('click with a viewer', watched),
  ];
};
