/** Makes an archive for machines with no Node: `npm run archives -- [platform…] [--out dir] [--fast]`. */
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { PACKAGE_ROOT } from '../src/ipc/runtime.ts';
import { VERSION } from '../src/base/version.ts';

/** By our name for each, npm's. */
const PLATFORMS: Record<string, { os: string; cpu: string }> = {
  'linux-x64': { os: 'linux', cpu: 'x64' },
  'linux-arm64': { os: 'linux', cpu: 'arm64' },
  'macos-x64': { os: 'darwin', cpu: 'x64' },
  'macos-arm64': { os: 'darwin', cpu: 'arm64' },
  'windows-x64': { os: 'win32', cpu: 'x64' },
};

const { values, positionals } = parseArgs({
  options: { out: { type: 'string', default: 'dist' }, fast: { type: 'boolean' } },
  allowPositionals: true,
});
const out = resolve(values.out);
const unknown = positionals.find((name) => !Object.hasOwn(PLATFORMS, name));
if (unknown) throw new Error(`there is no platform "${unknown}"; there are: ${Object.keys(PLATFORMS).join(', ')}`);

const stage = mkdtempSync(join(tmpdir(), 'pagehand-archive-'));
try {
  const folder = join(stage, 'pagehand');
  mkdirSync(folder);
  mkdirSync(out, { recursive: true });
  await Bun.$`npm pack --silent --pack-destination ${stage}`.cwd(PACKAGE_ROOT).quiet();
  await Bun.$`tar -xzf ${stage}/pagehand-${VERSION}.tgz -C ${folder} --strip-components=1`;
  cpSync(join(PACKAGE_ROOT, 'package-lock.json'), join(folder, 'package-lock.json'));

  for (const [name, { os, cpu }] of Object.entries(PLATFORMS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    await Bun.$`npm ci --omit=dev --include=optional --os=${os} --cpu=${cpu} --libc=glibc --ignore-scripts --no-bin-links --no-audit --no-fund`
      .cwd(folder)
      .quiet();
    // npm passes over an optional package that it cannot fetch.
    if ([...new Bun.Glob('node_modules/@oven/*/bin/bun{,.exe}').scanSync(folder)].length !== 1)
      throw new Error(`npm installed no Bun for ${name}`);
    const file = `pagehand-${VERSION}-${name}.tar.gz`;
    const tar = await Bun.$`tar -cf - ${'--exclude=*.map'} -C ${stage} pagehand`.bytes();
    const archive = Bun.gzipSync(tar, { library: 'libdeflate', level: values.fast ? 1 : 6 });
    await Bun.write(join(out, file), archive);
    const sum = Bun.SHA256.hash(archive, 'hex');
    await Bun.write(join(out, `${file}.sha256`), `${sum}  ${file}\n`);
    console.log(join(out, file));
  }
} finally {
  rmSync(stage, { recursive: true, force: true });
}
