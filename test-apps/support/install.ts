/** Installs an app once, into a cache outside the repository. Each function returns the app's folder. */
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'pagehand-apps');

/** The output of a program that must succeed. */
export async function exec(command: string[], options: Bun.Spawn.BaseOptions<'ignore', 'pipe', 'pipe'> = {}) {
  const child = Bun.spawn(command, { ...options, stderr: 'pipe' });
  const [stdout, stderr, exitCode] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  if (exitCode !== 0) throw new Error(`${command.join(' ')} exited ${exitCode}:\n${(stdout + stderr).slice(-4000)}`);
  return stdout;
}

async function cached(packages: string[], install: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(
    CACHE,
    `${packages[0]?.replaceAll(/[^\w.]+/g, '-')}-${Bun.hash(packages.join(' ')).toString(36)}`,
  );
  const done = join(folder, '.installed');
  if (existsSync(done)) return folder;
  console.log(`Installing ${packages.join(', ')} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  await install(folder);
  writeFileSync(done, '');
  return folder;
}

/** Programs are in `bin`. */
export const fromConda = (...packages: string[]): Promise<string> =>
  cached(packages, (folder) => {
    if (!Bun.which('micromamba'))
      throw new Error(`${packages[0]} comes from conda-forge: install micromamba and put it on PATH, then try again`);
    return exec(['micromamba', 'create', '-qy', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages]);
  });

/** Packages are in `node_modules`. */
export const fromNpm = (...packages: string[]): Promise<string> =>
  cached(packages, (folder) =>
    exec(['npm', 'install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages]),
  );

/** Unpacked and not installed, since a web app's package would start a web server for the whole network. */
export const fromDebian = (...packages: string[]): Promise<string> =>
  cached(packages, async (cwd) => {
    if (!Bun.which('apt-get')) throw new Error(`${packages[0]} comes from Debian, and this system has no apt-get`);
    mkdirSync(cwd);
    await exec(['apt-get', 'download', ...packages], { cwd });
    for (const file of readdirSync(cwd)) await exec(['dpkg', '--extract', file, '.'], { cwd });
  });
