import { usageError } from '../core/errors.ts';
import { arg } from './args.ts';
import { command, group } from './define.ts';
import { limitMcp } from './mcp-limits.ts';
import { WAY_SWITCHES, type WayName } from './way-words.ts';
import { workspaceCommands } from './workspace.ts';

interface WayDefinition {
  summary: string;
  details: string;
  /** Its arguments, if it takes any. */
  usage?: string;
  examples?: string[];
}

/** The CLI enters these itself, so one that reaches the pipeline was a step of another. */
function way(name: WayName, definition: WayDefinition) {
  const switches: [string, string][] = Object.entries(WAY_SWITCHES[name]);
  return command({
    ...definition,
    scope: 'none',
    inClient: true,
    effect: 'act',
    input: () => ({
      ...(definition.usage ? { words: arg.text().array().optional() } : {}),
      ...Object.fromEntries(switches.map(([key, summary]) => [key, arg.switch().describe(summary)])),
    }),
    positional: definition.usage ? ['words'] : [],
    run(): never {
      throw usageError(`${name} cannot be a step of another command`, `run pagehand ${name} from a shell`);
    },
  });
}

export const ways = group({
  title: 'Other ways in',
  around: limitMcp,
  commands: {
    batch: way('batch', {
      summary: 'Run several commands in one process, and stop at the first that fails.',
      details: 'Without arguments it reads one command a line from standard input. Its flags hold for every step.',
      usage: '"<command>"…',
      examples: ['"open localhost:3000" "fill label=Email ada@example.com --submit"'],
    }),
    interactive: way('interactive', {
      summary: 'Read commands line by line and answer each with a line of JSON. Also --interactive.',
      details:
        'A line is a command with shell quoting, or {"id":1,"argv":["click","e3"]}. Network, console, error, dialog and download events come between the replies. With --debug each action lists its requests.',
    }),
    run: way('run', {
      summary: 'Run a .sh, .py, .js or .ts script, and exit as it does.',
      details:
        'It gets PAGEHAND_BIN, PAGEHAND_WORKSPACE and the flags given before its name. All that follows its name is its own. It is looked for in .pagehand/scripts too.',
      usage: '<script> [args]…',
      examples: ['check.sh staging'],
    }),
    mcp: way('mcp', {
      summary: 'Serve MCP on standard input and output.',
      details: 'The server has a session of its own, which ends with it. With --session it shares one with the CLI.',
    }),
    ...workspaceCommands,
    completion: command({
      summary: 'A completion script for a shell.',
      scope: 'none',
      effect: 'read',
      bare: true,
      whole: true,
      input: () => ({ shell: arg.choice('bash', 'zsh', 'fish', 'powershell') }),
      positional: ['shell'],
      examples: ['bash'],
      run: async ({ shell }, { catalog }) => (await import('./completion.ts')).completionScript(shell, catalog),
    }),
  },
});
