import { expect, test } from 'bun:test';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { splitLine } from '../../src/command/split-line.ts';
import { cli, ROOT } from '../../test/support/cli.ts';

export const PASSWORD = 'Lovelace-1815x';
const REPLAYS = Number(process.env.REPLAYS ?? 5);
/** Each job's flow and replies stay here, to be read after a failure. */
const KEPT = join(ROOT, '.cache/apps');

interface Job {
  /** Command lines, or their words. Each must succeed. */
  steps: (string | string[])[];
  /** Asks the app's own files, database or API. */
  result(): unknown;
  expected: unknown;
}

/** `reset` puts the app's data back as it was before any job. */
export function jobs(reset: () => unknown, recordFlags: string[] = []) {
  const { cwd, run, ok } = cli({ env: { FLOW_PASSWORD: PASSWORD, FLOW_PASSWORD_OR_TOKEN: PASSWORD } });
  mkdirSync(KEPT, { recursive: true });

  /** Does a job, records it and replays it. The app must have the result after each, and not before. */
  function job(name: string, { steps, result, expected }: Job): void {
    const kept = join(KEPT, name.toLowerCase().replaceAll(/\W+/g, '-'));
    const [flow, log] = [`${kept}.json`, `${kept}.log`];
    async function logged(...argv: string[]): Promise<string> {
      const { exitCode, stdout, stderr } = await run(...argv);
      appendFileSync(log, `$ ${argv.join(' ')}\n${stdout}${stderr}\n`);
      if (exitCode !== 0) throw new Error(`${argv.join(' ')} exited ${exitCode} (see ${log}):\n${stdout}${stderr}`);
      return stdout + stderr;
    }
    async function fromScratch(work: () => Promise<unknown>): Promise<void> {
      await reset();
      expect(await result()).not.toEqual(expected);
      await work();
      expect(await result()).toEqual(expected);
    }

    test(name, async () => {
      writeFileSync(log, '');
      try {
        await fromScratch(async () => {
          for (const step of steps) await logged(...(typeof step === 'string' ? splitLine(step) : step));
        });
        await logged('record', flow, ...recordFlags);
        // A page left open would write its own state over the reset.
        await ok('close');
        for (let replay = 0; replay < REPLAYS; replay++)
          await fromScratch(async () => expect(await logged('replay', flow)).toContain('no differences'));
      } finally {
        await run('close');
      }
    });
  }

  return { job, cwd };
}
