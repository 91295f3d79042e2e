/** One tool call: check its parameters, run its steps, and gather their replies. */
import type { ErrorCode } from '../base/error-codes.ts';
import { tokenize } from '../config/argv.ts';
import { parseFlags, resolveSettings, sessionFlagIn } from '../config/settings.ts';
import { ownStreams } from '../ipc/caller-streams.ts';
import { homeDir, sessionPaths } from '../ipc/paths.ts';
import { Redactor } from '../security/redactor.ts';
import { CommandFiles } from '../store/command-files.ts';
import { resolve } from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Client } from '../client/client.ts';
import { splitLine } from '../command/split-line.ts';
import { runSteps, stepsFailed } from '../client/steps.ts';
import type { Effect } from '../base/effect.ts';
import { ignore, PagehandError, usageError } from '../base/errors.ts';
import { kebabCase } from '../config/flags.ts';
import { requireAllowedPath } from '../security/folder-guard.ts';
import type { Caller, Reply } from '../ipc/wire.ts';
import { errorReply, render } from '../pipeline/render.ts';
import type { Step, Tool } from './tool.ts';

export interface Call {
  client: Client;
  caller: Caller;
  signal: AbortSignal;
}

export async function callTool(tool: Tool, given: unknown, call: Call): Promise<CallToolResult> {
  const replies: Reply[] = [];
  try {
    const parsed = tool.schema.safeParse(given ?? {});
    if (!parsed.success) throw usageError(z.prettifyError(parsed.error));
    const steps = tool.steps(parsed.data);
    if (tool.checksFirst) {
      const { parse } = await import('../pipeline/parse.ts');
      for (const step of steps) parse(step as string[], call.caller);
    }
    const path = tool.saveTo?.(parsed.data);
    const { ran, failures } = await runSteps(steps, call.caller, {
      run: (step, caller) => (path ? saveResult(step, path, call) : runStep(step, { ...call, caller })),
      changes: () => runStep(['changes'], call),
      show: (reply) => replies.push(reply),
    });
    if (failures.length > 0 && steps.length > 1) throw stepsFailed(failures, steps.length - ran);
    const look = failures.length === 0 && tool.afterwards?.(parsed.data);
    if (look) {
      const { stdout, stderr } = await runStep(look, call);
      replies.push({ stdout, stderr: stderr.replace(/^error [\w-]+:/m, 'note: no snapshot, since'), exitCode: 0 });
    }
  } catch (error) {
    replies.push(errorReply(error, [], call.caller));
  }
  const text = replies.map(({ stdout, stderr }) => stdout + stderr).join('');
  const images = replies.flatMap((reply) => reply.images ?? []);
  return {
    content: [{ type: 'text', text: text.trimEnd() }, ...images.map((image) => ({ type: 'image' as const, ...image }))],
    ...(replies.some(({ exitCode }) => exitCode !== 0) && { isError: true }),
  };
}

async function runStep(step: Step, { client, caller, signal }: Call): Promise<Reply> {
  try {
    if (signal.aborted) throw new PagehandError('cancelled', 'the call was cancelled');
    const argv = typeof step === 'string' ? splitLine(step) : step;
    if (typeof step === 'string') requireClientFlags(argv, caller);
    return await client.run(argv, { signal }, caller);
  } catch (error) {
    return errorReply(error, [], caller);
  }
}

/** Before the line goes anywhere, since a cold start launches the browser with the flags that it finds. */
function requireClientFlags(argv: string[], { cwd }: Caller): void {
  const name = sessionFlagIn(parseFlags(tokenize(argv).flags, cwd));
  if (!name) return;
  const next = "the user can add it to the MCP server's arguments";
  throw new PagehandError('not-allowed', `--${kebabCase(name)} cannot be changed over MCP`, next);
}

interface Envelope {
  data: unknown;
  error: string;
  code: ErrorCode;
  next?: string;
  effects?: Effect[];
  earlier?: Effect[];
}

async function saveResult(step: Step, typed: string, call: Call): Promise<Reply> {
  const { caller } = call;
  const { settings } = resolveSettings({}, caller);
  const path = resolve(caller.cwd, typed);
  requireAllowedPath(path, { caller });

  // The daemon has redacted the result.
  const redactor = new Redactor({ reveal: true });
  const paths = sessionPaths(homeDir(caller), '');
  const files = new CommandFiles({ caller, paths, redactor, streams: ownStreams(''), force: false, note: ignore });
  const output = files.output(path, 'result');
  const { exitCode, stdout } = await runStep(step, { ...call, caller: { ...caller, output: 'json' } });
  const { data, error, code, next, effects = [], earlier = [] } = JSON.parse(stdout) as Envelope;
  if (exitCode === 0) await files.write(output, `${typeof data === 'string' ? data : JSON.stringify(data)}\n`);
  const result = exitCode === 0 ? { text: `saved ${path}` } : { error: new PagehandError(code, error, next) };
  return render({ ...result, effects, late: earlier, notes: [] }, { scope: 'tab', effect: 'read' }, settings, caller);
}
