/** The compiled client. It talks to a running daemon, and leaves nearly all else to the source. */
import type { ColdPath } from '../client/client.ts';
import { bunArguments, bunEnvironment } from '../ipc/bun-flags.ts';
import { start } from './start.ts';
import { currentCaller } from './terminal.ts';

/** Where Bun is, from the package's folder. Set when compiling. */
declare const BUN_FROM_ROOT: string;

const caller = currentCaller();
const argv = process.argv.slice(2);

const { execPath } = process;
const packageRoot = (): string => execPath.replace(/[/\\][^/\\]+[/\\][^/\\]+$/, '');

function handOver(entry: string): never {
  const root = packageRoot();
  const cmd = [`${root}/${BUN_FROM_ROOT}`, ...bunArguments(entry, argv)];
  const env = { ...bunEnvironment(caller.env), PAGEHAND_CWD: caller.cwd };
  if (process.platform === 'win32')
    process.exit(Bun.spawnSync(cmd, { cwd: root, env, stdio: ['inherit', 'inherit', 'inherit'] }).exitCode);
  process.chdir(root);
  return (process.execve as NonNullable<typeof process.execve>)(cmd[0] as string, cmd, env);
}

/** In this process, for what a new one could not take over: input that has been read, or a batch that has begun. */
function fromSource<Module>(file: string): Promise<Module> {
  const root = packageRoot();
  process.chdir(root);
  // The source starts its daemon with this.
  process.execPath = `${root}/${BUN_FROM_ROOT}`;
  return import(`${root}/${file}`);
}

const source = (): never => handOver('src/cli/main.ts');

const sourceCold = (): Promise<ColdPath> => fromSource('src/client/cold.ts');

const cold: ColdPath = {
  runLocally: source,
  startDaemon: source,
  afterUpgrade: async (...args) => (await sourceCold()).afterUpgrade(...args),
  silenceTimeout: async (...args) => (await sourceCold()).silenceTimeout(...args),
  // A command whose daemon was lost may have been done, so it must not be run again.
  daemonLost: () => handOver('src/cli/lost.ts'),
};

void start(argv, caller, {
  cold: async () => cold,
  async enter(frontend) {
    if (frontend.name !== 'batch') return source();
    // Loading the source would take longer than most batches do.
    const [{ runFrontend }, { batch }] = await Promise.all([import('./run-frontend.ts'), import('./batch.ts')]);
    return runFrontend((parsed, inherited) => batch(parsed, inherited, sourceCold), frontend, caller);
  },
});
