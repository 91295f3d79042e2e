import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { join } from 'shlex';
import { PagehandError } from '../../base/errors.ts';
import type { Environment } from '../../ipc/wire.ts';

/** Installs the Debian packages that Chrome for Testing names. Only this runs as root, so the browser stays the user's. */
export async function installLibraries(
  executable: string,
  env: Environment,
  isRoot = process.getuid?.() === 0,
): Promise<void> {
  const list = `${dirname(executable)}/deb.deps`;
  // Only the builds for Linux have one.
  if (!existsSync(list)) return;
  const failed = (why: string, next: string): PagehandError =>
    new PagehandError('no-browser', `Chrome's system libraries were not installed: ${why}`, next);
  const [aptGet, sudo] = ['apt-get', 'sudo'].map((program) => Bun.which(program, { PATH: env.PATH ?? '' }));
  if (!aptGet) throw failed('there is no apt-get', `install your system's packages for those in ${list}`);

  const asRoot = `as root: apt-get update && apt-get satisfy -y "$(paste -sd, ${join([list])})"`;
  const command = isRoot ? [aptGet] : sudo && [sudo, aptGet];
  if (!command) throw failed('that takes root, and there is no sudo', asRoot);
  const packages = readFileSync(list, 'utf8').trim().replaceAll('\n', ',');
  for (const args of [['update'], ['satisfy', '-y', '--no-install-recommends', packages]]) {
    const apt = Bun.spawn([...command, '-qq', ...args], { env, stdio: ['ignore', 'ignore', 'pipe'] });
    const [said, exitCode] = await Promise.all([apt.stderr.text(), apt.exited]);
    // One source that cannot be reached fails an update, and the others may do.
    if (exitCode !== 0 && args[0] !== 'update') throw failed(said.trim().split('\n').slice(-3).join('; '), asRoot);
  }
}
