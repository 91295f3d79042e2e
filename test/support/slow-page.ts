/** A page with four known faults, for the tests and the benchmark. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';

type Route = (path: string, handler: () => Response | Promise<Response>) => string;

const SOURCE = `interface Prices {
  total: number;
}

function crunchPrices(prices: Prices): void {
  const until = performance.now() + 400;
  while (performance.now() < until) prices.total++;
}

function showBanner(): void {
  const banner = document.createElement('div');
  banner.id = 'promo';
  banner.style.height = '200px';
  banner.textContent = 'Sale';
  document.body.prepend(banner);
}

Object.assign(window, { work: crunchPrices, late: showBanner });
addEventListener('load', () => {
  setTimeout(crunchPrices, 0, { total: 0 });
  setTimeout(showBanner, 700);
});
`;

/** Minified, with an inline source map. */
export async function bundle(name: string, source: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'ph-bundle-'));
  writeFileSync(join(folder, name), source);
  const entrypoints = [join(folder, name)];
  const { outputs } = await Bun.build({
    entrypoints,
    outdir: folder,
    minify: true,
    sourcemap: 'inline',
    format: 'iife',
  });
  return outputs[0]!.text().finally(() => rmSync(folder, { recursive: true }));
}

/** Random enough that Chrome counts it as content. */
function photo(): Buffer {
  const image = new PNG({ width: 200, height: 75 });
  for (let at = 0; at < image.data.length; at++)
    image.data[at] = at % 4 === 3 ? 255 : Number(Bun.hash.crc32(String(at)) % 256);
  return PNG.sync.write(image);
}

/** A slow hero image, a 400 ms task, a render-blocking stylesheet and a late banner. Returns its address. */
export async function slowPage(route: Route, extra = ''): Promise<string> {
  const serve = (path: string, type: string, body: string | Buffer, delay = 0): string =>
    route(path, async () => {
      await Bun.sleep(delay);
      return new Response(body, { headers: { 'content-type': type, 'cache-control': 'max-age=600' } });
    });
  serve('/hero.png', 'image/png', photo(), 700);
  serve('/theme.css', 'text/css', 'body{margin:0;font:16px sans-serif}', 300);
  serve('/shop.js', 'text/javascript', await bundle('shop.ts', SOURCE));
  return serve(
    '/shop',
    'text/html; charset=utf-8',
    `<!doctype html><html lang=en><title>Shop</title><link rel=stylesheet href=/theme.css><script defer src=/shop.js></script>${extra}
     <main><h1>Shop</h1><img id=hero alt="Spring range" src=/hero.png width=800 height=300><p>All that is new.</p>
     <button onclick="work({total:0});this.textContent='Bought'">Buy</button></main>`,
  );
}
