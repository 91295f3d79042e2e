/** `run`: a script of the user's, with this Pagehand at hand. */
import { resolveSettings } from '../config/settings.ts';
import { decodeText } from '../store/files.ts';
import { projectSession, WORKSPACE } from '../config/project.ts';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, extname, join, resolve } from 'node:path';
import { PagehandError, usageError } from '../base/errors.ts';
import { bunFlags } from '../ipc/bun-flags.ts';

import { LAUNCHER, PACKAGE_ROOT } from '../ipc/runtime.ts';
import type { Caller, Frontend } from '../ipc/wire.ts';
import { findWorkspace } from '../config/workspace.ts';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export async function runScript({ input: { words = [], fromStdin } }: Frontend, caller: Caller): Promise<number> {
  const workspace = findWorkspace(caller) ?? join(caller.cwd, WORKSPACE);
  const start = (command: string[]): Promise<number> => runProgram(command, caller, workspace);
  if (fromStdin) {
    const script = decodeText(await Bun.stdin.bytes(), 'standard input');
    if (!script.trim()) throw usageError('there is no script on standard input', 'pagehand --from-stdin < steps.sh');
    return runShellText(script, ['stdin', ...words], caller, start);
  }

  const [name, ...args] = words;
  if (name === undefined) throw usageError('run needs <script> or --from-stdin', 'pagehand run check.sh');
  const places = [resolve(caller.cwd, name), resolve(workspace, 'scripts', name)];
  const path = places.find((place) => statSync(place, { throwIfNoEntry: false })?.isFile());
  if (!path) throw new PagehandError('read-failed', `there is no script at ${places[0]}`, 'check the path');

  const type = extname(path).toLowerCase();
  if (type === '.py') return start([program(['python3', 'python'], caller), path, ...args]);
  if (/^\.[cm]?[jt]s$/.test(type)) return start([process.execPath, ...bunFlags(PACKAGE_ROOT), path, '--', ...args]);
  if (type !== '.sh') throw usageError(`${path} is not a .sh, .py, .js or .ts file`);
  const bytes = readFileSync(path);
  const text = decodeText(bytes, path);
  return Buffer.byteLength(forShell(text)) === bytes.length
    ? start([shell(caller), path, ...args])
    : runShellText(text, [path, ...args], caller, start);
}

/** A shell takes a carriage return, like a byte order mark, for part of a word. */
function forShell(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** From a file, so that no command in the script can eat the rest of it. `args` begins with `$0`. */
async function runShellText(
  text: string,
  args: string[],
  caller: Caller,
  start: (command: string[]) => Promise<number>,
): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'pagehand-script-'));
  try {
    const file = join(folder, 'script.sh');
    writeFileSync(file, `shift; ${forShell(text)}`);
    return await start([shell(caller), '-c', '. "$1"', ...args.toSpliced(1, 0, file)]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function shell(caller: Caller): string {
  return program(['bash', 'sh'], caller);
}

function program(names: string[], { env }: Caller): string {
  const [found] = names.flatMap((name) => Bun.which(name, { PATH: env.PATH }) ?? []);
  if (!found) throw new PagehandError('no-interpreter', `${names.join(' or ')} is not on PATH`, 'install it');
  return found;
}

async function runProgram(cmd: string[], caller: Caller, workspace: string): Promise<number> {
  const { cwd, env } = caller;
  const appended = (list: string | undefined, folder: string): string => (list ? list + delimiter : '') + folder;
  const child = Bun.spawn({
    cmd,
    cwd,
    stdio: ['inherit', 'inherit', 'inherit'],
    env: {
      ...env,
      PWD: cwd,
      PAGEHAND_BIN: LAUNCHER,
      // The script keeps its session wherever it goes.
      PAGEHAND_SESSION: resolveSettings({}, caller).settings.session ?? projectSession(caller),
      PAGEHAND_WORKSPACE: workspace,
      // So that `pagehand` and `import "pagehand"` are found where the script's own project has neither.
      PATH: appended(env.PATH, dirname(LAUNCHER)),
      NODE_PATH: appended(env.NODE_PATH, dirname(PACKAGE_ROOT)),
    },
  });
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal));
  // After a signal this is 128 plus its number, as in a shell.
  return child.exited;
}
