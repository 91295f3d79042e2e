/** The compiled client. It talks to a running daemon, and hands all else to the source, which it need not hold. */
import { bunArguments, bunEnvironment } from '../core/bun-flags.ts';
import { start } from './start.ts';
import { currentCaller } from './terminal.ts';

/** Where Bun is, from the package's folder. Set when compiling. */
declare const BUN_FROM_ROOT: string;

const caller = currentCaller();
const argv = process.argv.slice(2);

const packageRoot = (): string => process.execPath.replace(/[/\\][^/\\]+[/\\][^/\\]+$/, '');

function handOver(entry: string): never {
  const root = packageRoot();
  const cmd = [`${root}/${BUN_FROM_ROOT}`, ...bunArguments(entry, argv)];
  const env = { ...bunEnvironment(caller.env), PAGEHAND_CWD: caller.cwd };
  if (process.platform === 'win32')
    process.exit(Bun.spawnSync(cmd, { cwd: root, env, stdio: ['inherit', 'inherit', 'inherit'] }).exitCode);
  process.chdir(root);
  return (process.execve as NonNullable<typeof process.execve>)(cmd[0] as string, cmd, env);
}

const source = (): never => handOver('src/cli/main.ts');
// A command whose daemon was lost may have been done, so it must not be run again.
const cold = { runLocally: source, startDaemon: source, daemonLost: () => handOver('src/cli/lost.ts') };

/** In this process, since a new one would miss what this one has read of its input. */
function plainMcp(): Promise<typeof import('./plain-mcp.ts')> {
  const root = packageRoot();
  process.chdir(root);
  // The source starts its daemon with this.
  process.execPath = `${root}/${BUN_FROM_ROOT}`;
  return import(`${root}/src/cli/plain-mcp.ts`);
}

void start(argv, caller, { cold: async () => cold, plainMcp });
