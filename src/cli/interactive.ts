/** `--interactive`: a command per line in, and nothing but JSON lines out. */
import { ownStreams, writeStream } from '../ipc/caller-streams.ts';
import { Client } from '../client/client.ts';
import { isCommand, runLine } from '../client/steps.ts';
import { ignore, messageOf, usageError } from '../base/errors.ts';
import { type Caller, type Frontend, isWords, type Reply } from '../ipc/wire.ts';
import { jsonLine, errorReply } from '../pipeline/render.ts';
import { leadingId, readLines, type Line } from '../client/lines.ts';

interface Request {
  id?: unknown;
  /** The next line is read without waiting for this one's reply. */
  overlap?: boolean;
  run(): Promise<Reply>;
}

export async function interactive(_: Frontend, inherited: Caller): Promise<number> {
  const caller: Caller = { ...inherited, output: 'json', events: true, streamsOutput: undefined };
  const client = new Client(
    caller,
    () => import('../client/cold.ts'),
    (event) => void writeStream('-', jsonLine(event)).catch(ignore),
  );
  const running = new Set<Promise<void>>();
  let exitCode = 0;

  const answer = async ({ id, run }: Request): Promise<void> => {
    const reply = await run().catch((error: unknown) => errorReply(error, [], caller));
    if (reply.exitCode !== 0) exitCode = 1;
    // An envelope may be large, so the id is joined on without parsing it again.
    await writeStream(
      '-',
      id === undefined ? reply.stdout : `${jsonLine({ id }).slice(0, -2)},${reply.stdout.slice(1)}`,
    );
  };
  for await (const line of readLines(Bun.stdin.stream())) {
    if (!line.error && !isCommand(line.text)) continue;
    const request = readRequest(line, client, caller);
    const answered: Promise<void> = answer(request).finally(() => running.delete(answered));
    running.add(answered);
    if (!request.overlap) await answered;
  }
  await Promise.all(running);
  return exitCode;
}

function readRequest({ text, error }: Line, client: Client, caller: Caller): Request {
  const refused = (reason: Error, id: unknown = leadingId(text)): Request => ({
    id,
    run: () => Promise.reject(reason),
  });
  if (error) return refused(error);
  if (!/^\s*\{/.test(text)) return { run: () => runLine(text, caller, (argv) => client.run(argv)) };

  const example = 'send {"id":1,"argv":["click","e3"]}';
  let fields: Record<string, unknown>;
  try {
    fields = JSON.parse(text) as typeof fields;
  } catch (problem) {
    return refused(usageError(`the line is not JSON: ${messageOf(problem)}`, example));
  }
  const { id, argv, stdin = '', overlap } = fields;
  if (id instanceof Object) return refused(usageError('"id" is a number or a string', example));
  if (!isWords(argv)) return refused(usageError('"argv" is a list of strings', example), id);
  if (typeof stdin !== 'string') return refused(usageError('"stdin" is a string', example), id);
  return { id, overlap: overlap === true, run: () => client.run(argv, { streams: ownStreams(stdin) }) };
}
