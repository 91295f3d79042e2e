import { usageError } from '../../base/errors.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';
import { workspaceCommands } from '../workspace/commands.ts';

interface FrontendDefinition {
  summary: string;
  details: string;
  /** Its arguments, if it takes any. */
  usage?: string;
  examples?: string[];
  /** Its flags, with their summaries. */
  switches?: Record<string, string>;
  passesArgumentsOn?: true;
}

/** The CLI enters these itself, so one that reaches the pipeline was a step of another. */
function frontend(name: string, { switches = {}, ...definition }: FrontendDefinition) {
  return command({
    ...definition,
    scope: 'none',
    inClient: true,
    frontend: true,
    effect: 'act',
    input: () => ({
      ...(definition.usage ? { words: arg.text().array().optional() } : {}),
      ...Object.fromEntries(Object.entries(switches).map(([key, summary]) => [key, arg.switch().describe(summary)])),
    }),
    positional: definition.usage ? ['words'] : [],
    run(): never {
      throw usageError(`${name} cannot be a step of another command`, `run pagehand ${name} from a shell`);
    },
  });
}

export const frontends = group({
  title: 'Other ways in',

  commands: {
    batch: frontend('batch', {
      summary: 'Run several commands in one process, and stop at the first that fails.',
      details: 'Without arguments it reads one command a line from standard input. Its flags hold for every step.',
      usage: '"<command>"…',
      switches: { keepGoing: 'Run the remaining steps after a failure' },
      examples: ['"open localhost:3000" "fill label=Email ada@example.com --submit"'],
    }),
    interactive: frontend('interactive', {
      summary: 'Read commands line by line and answer each with a line of JSON. Also --interactive.',
      details:
        'A line is a command with shell quoting, or {"id":1,"argv":["click","e3"]}. Network, console, error, dialog and download events come between the replies. With --debug each action lists its requests.',
    }),
    run: frontend('run', {
      summary: 'Run a .sh, .py, .js or .ts script, and exit as it does.',
      details:
        'It gets PAGEHAND_BIN, PAGEHAND_WORKSPACE and the flags given before its name. All that follows its name is its own. It is looked for in .pagehand/scripts too.',
      usage: '<script> [args]…',
      switches: { fromStdin: 'Read a shell script from standard input' },
      passesArgumentsOn: true,
      examples: ['check.sh staging'],
    }),
    mcp: frontend('mcp', {
      summary: 'Serve MCP on standard input and output.',
      details: 'The server has a session of its own, which ends with it. With --session it shares one with the CLI.',
      switches: { slim: 'Offer only the run and script tools' },
    }),
    ...workspaceCommands,
    completion: command({
      summary: 'A completion script for a shell.',
      details:
        'In bash or zsh: eval "$(pagehand completion bash)". In fish, pipe it to source, and in PowerShell to Out-String | Invoke-Expression.',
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
