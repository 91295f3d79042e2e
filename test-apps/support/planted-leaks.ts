/** The leaks of the app in `test/debugging/app/`, and their fixes. */
import type { viteProject } from '../../test/support/dev-server.ts';

type App = ReturnType<typeof viteProject>;

export const ROUND = ['click Chart', 'click Toggle', 'click Home', 'click Toggle'];

/** Each cause as its kind, what its path must name, and the lines that may be given for it. */
const plantedLeaks = (app: App): [kind: string, path: RegExp, places: string[]][] => [
  ['objects', /seriesCache \(Map\)/, [app.place('src/Chart.jsx', 'seriesCache.set')]],
  [
    'listener',
    /^Window → EventListener → .* → points \(Array\)/,
    ['const onResize', "addEventListener('resize'"].map((text) => app.place('src/Chart.jsx', text)),
  ],
  ['timer', /DOMTimer → poll\(\) → samples \(Array\)/, [app.place('src/Chart.jsx', 'setInterval')]],
  ['detached nodes', /drawnTables \(Array\) → Detached <ul>/, [app.place('src/Chart.jsx', 'drawnTables.push')]],
  ['listener', /HTMLDocument → EventListener → onScroll\(\)/, [app.place('src/Ticker.vue', 'const onScroll')]],
];

export function fixLeaks(app: App): void {
  app.edit('src/Chart.jsx', '// stop listening', "return () => window.removeEventListener('resize', onResize);");
  app.edit('src/Chart.jsx', '// stop polling', 'return () => clearInterval(_timer);');
  app.edit('src/Chart.jsx', '`visit ${visits++}`', "'latest'");
  app.edit('src/Chart.jsx', '// forget the table', 'return () => void drawnTables.pop();');
  app.edit('src/Ticker.vue', '{ onMounted,', '{ onUnmounted, onMounted,');
  app.edit(
    'src/Ticker.vue',
    '// stop listening',
    "onUnmounted(() => document.removeEventListener('scroll', onScroll));",
  );
}

/** The planted leaks as the envelope of `leak` gives them, to compare with what it should. */
export function compareLeaks(
  app: App,
  leaks: { kind: string; path: string; position?: { file: string; line: number } }[],
) {
  const planted = plantedLeaks(app);
  const fits = ({ kind, path, position }: (typeof leaks)[number], index: number): boolean => {
    const [wanted, pattern, places] = planted[index] ?? [];
    return kind === wanted && Boolean(pattern?.test(path) && places?.includes(`${position?.file}:${position?.line}`));
  };
  return { missed: planted.slice(leaks.length), wrong: leaks.filter((leak, index) => !fits(leak, index)) };
}
