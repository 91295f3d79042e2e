import { afterAll } from 'bun:test';
import { packages } from '../../package-lock.json';

/** A registry on loopback with the lockfile's packages, whose files come from the cache that `npm ci` filled. */
export function lockedRegistry(): string {
  const cache = Bun.spawnSync(['npm', 'config', 'get', 'cache']).stdout.toString().trim();
  const byName = Map.groupBy(
    Object.entries(packages).slice(1),
    ([path, entry]) => entry.name ?? path.replace(/.*node_modules\//, ''),
  );
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    fetch({ url }) {
      const { origin, pathname } = new URL(url);
      if (pathname.startsWith('/-/'))
        return new Response(Bun.file(`${cache}/_cacache/content-v2/sha512/${pathname.slice(3)}`));
      const name = decodeURIComponent(pathname.slice(1));
      const manifests = (byName.get(name) ?? []).map(([, entry]) => {
        const hash = Buffer.from(entry.integrity.slice('sha512-'.length), 'base64').toString('hex');
        const dist = { integrity: entry.integrity, tarball: `${origin}/-/${hash.replace(/(..)(..)/, '$1/$2/')}` };
        return [entry.version, { ...entry, name, dist }];
      });
      return Response.json({ name, versions: Object.fromEntries(manifests) });
    },
  });
  afterAll(() => server.stop(true));
  return server.url.href;
}
