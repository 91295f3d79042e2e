import { Client, type ColdPath } from '../client/client.ts';
import { isCommand, runLine, runSteps, type StepRunner, stepsFailed } from '../client/steps.ts';
import { usageError } from '../base/errors.ts';
import type { Caller, Frontend } from '../ipc/wire.ts';
import { jsonLine, errorReply } from '../pipeline/render.ts';
import { readLines, type Line } from '../client/lines.ts';
import { print, terminalHandlers } from './terminal.ts';

export async function batch(
  { input: { words = [], keepGoing }, settings }: Frontend,
  inherited: Caller,
  cold: () => Promise<ColdPath>,
): Promise<number> {
  const caller: Caller = settings.json ? { ...inherited, output: 'json' } : inherited;
  const client = new Client(caller, cold);
  const fromStdin = words.length === 0;
  const handlers = fromStdin ? { progress: terminalHandlers.progress } : terminalHandlers;
  const envelopes: unknown[] = [];

  const runner: StepRunner<Line> = {
    run: async ({ text, error }, asker) =>
      error ? errorReply(error, [], caller) : runLine(text, caller, (argv) => client.run(argv, handlers, asker)),
    changes: () => client.run(['changes'], handlers),
    show: (reply) => (settings.json ? envelopes.push(JSON.parse(reply.stdout)) : print(reply)),
  };
  const steps = fromStdin ? commandsOnStdin() : words.map((text) => ({ text }));
  const { ran, failures } = await runSteps(steps, caller, runner, keepGoing);
  if (ran === 0) throw usageError('batch was given no command', 'pagehand batch "open example.com" "snapshot -i"');

  const [first] = failures;
  const left = keepGoing ? 0 : fromStdin ? undefined : words.length - ran;
  const error = first && stepsFailed(failures, left);
  if (settings.json) {
    const failure = error && { error: error.message, code: error.code, step: first.step };
    await print({ stdout: jsonLine({ success: !error, ...failure, data: envelopes }), stderr: '' });
  } else if (error) await print(errorReply(error, [], caller));
  return first?.reply.exitCode ?? 0;
}

async function* commandsOnStdin(): AsyncGenerator<Line> {
  for await (const line of readLines(Bun.stdin.stream())) {
    if (line.error) yield line;
    else yield* line.text.split('\r').flatMap((text) => (isCommand(text) ? { text } : []));
  }
}
