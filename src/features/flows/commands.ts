import type { StepTable } from '../../command/step-traits.ts';
import { isCallerStream } from '../../store/command-files.ts';
import { dirname } from 'node:path';
import { PagehandError, usageError } from '../../base/errors.ts';
import { kebabCase } from '../../config/flags.ts';
import { plural, truncate } from '../../base/text.ts';
import { expectedOf, newFailures } from './replay/compare.ts';
import { stepText, variablesOf, type Flow } from './flow.ts';
import { Journal, nothingDone } from './journal.ts';
import { differenceLines, hasPassed, resultText } from './replay/results.ts';
import { arg } from '../../command/args.ts';
import { allowedOverMcp, type BaseContext, command, type Contexts, group } from '../../command/define.ts';
import { signatureOf, stepTraitsOf } from '../../command/signature.ts';

const MAX_JOBS = 32;
const flowName = () => arg.text().min(1, 'is empty');
const lastSteps = () => arg.integer(1).optional().describe('Only the last N steps');

function stepTable({ catalog }: BaseContext): StepTable {
  const rows = catalog
    .flatMap(({ commands }) => Object.entries(commands))
    .flatMap(([name, definition]) => {
      const traits = stepTraitsOf(definition);
      if (!traits || traits.kind === 'load') return [];
      return [[name, { ...traits, flags: [...signatureOf(definition).flags.keys()].map(kebabCase) }] as const];
    });
  return new Map(rows);
}

async function fileOf(word: string, context: BaseContext) {
  const { FlowFile } = await import('./file.ts');
  return new FlowFile(word, context);
}

/** A flow of ours. `verb` is what cannot be done with a file from Chrome's Recorder. */
async function readFlow(word: string, context: BaseContext, verb: string) {
  const file = await fileOf(word, context);
  const content = await file.read(stepTable(context));
  if ('flow' in content) return { file, flow: content.flow };
  const cause = `${file.path} is a Chrome Recorder file, which can be replayed but not ${verb}`;
  throw new PagehandError('not-a-flow', cause, `pagehand replay ${word}`);
}

function sessionOf({ host }: Contexts['daemon']) {
  if (!host?.current) throw nothingDone();
  return host.current;
}

const requestCount = ({ steps, background = [] }: Flow): number =>
  steps.reduce((sum, { expect }) => sum + (expect?.requests?.length ?? 0), background.length);

export const flows = group({
  title: 'Flows',
  features: [Journal],

  commands: {
    journal: command({
      summary: "This session's steps so far, numbered for record --from.",
      scope: 'daemon',
      effect: 'read',
      input: () => ({ last: lastSteps() }),
      async run({ last }, { host, caller, redactor }) {
        const { listSteps } = await import('./record.ts');
        return host?.current ? listSteps(host.current, { folder: caller.cwd, last, redactor: redactor.strict }) : [];
      },
      text(steps) {
        const namesTabs = steps.some(({ tab }) => tab !== steps[0]?.tab);
        const lines = steps.map(
          ({ number, step, tab, byPerson }) =>
            `${number}. ${step}${namesTabs ? ` (in ${tab})` : ''}${byPerson ? ' (by the person)' : ''}`,
        );
        return lines.join('\n') || 'no steps yet';
      },
    }),
    record: command({
      summary: "Save this session's steps, requests and errors as a flow.",
      details:
        'Elements are saved by role, name and context, and secrets as the names of variables. Reads and failed commands are left out. A name is kept under the home folder; a file ends in .json.',
      scope: 'daemon',
      effect: 'read',
      writesFiles: true,
      input: () => ({
        flow: flowName(),
        from: arg.integer(1).optional().describe('From this step on, as journal numbers them'),
        last: lastSteps(),
        ignore: arg
          .text()
          .min(1, 'is empty')
          .array()
          .optional()
          .describe(
            'Leave out of the comparison the requests that match this pattern, and the errors that have this text; may be repeated',
          ),
      }),
      positional: ['flow'],
      usage: '<name|file>',
      examples: ['checkout', 'flows/checkout.json --from 5 --ignore /analytics'],
      check({ from, last }) {
        if (from !== undefined && last !== undefined) throw usageError('give --from or --last, not both');
      },
      async run({ flow: word, ...options }, context) {
        const file = await fileOf(word, context);
        const output = context.files.output(file.path, 'flow');
        const { record } = await import('./record.ts');
        const { flow, doubts, forgotten, needsState, unmatched } = await record(
          sessionOf(context),
          { folder: file.folder, ...options, redactor: context.redactor.strict },
          context.task,
        );
        await file.write(output, flow);
        if (forgotten > 0)
          context.note(`the journal is bounded, and has let go of the first ${plural(forgotten, 'step')}`);
        for (const pattern of unmatched) context.note(`--ignore ${pattern} matches no request or error so far`);
        if (needsState)
          context.note(
            'it starts with cookies or a token from before its first step; state save NAME, and replay with --state NAME',
          );
        return {
          path: file.path,
          steps: flow.steps.length,
          requests: requestCount(flow),
          errors: flow.steps.flatMap(({ expect }) => expect?.errors ?? []).length,
          variables: variablesOf(flow),
          doubts,
          failures: newFailures({ steps: [], background: [] }, expectedOf(flow)),
        };
      },
      text: ({ path, steps, requests, errors, variables, doubts, failures }) =>
        [
          `recorded ${plural(steps, 'step')}, ${plural(requests, 'request')} and ${plural(errors, 'error')} in ${path}`,
          ...(variables.length > 0 ? [`to replay it, set ${variables.join(', ')}`] : []),
          ...(failures.length > 0 ? [`it expects these failures: ${truncate(failures.join('; '), 600)}`] : []),
          ...doubts.map(({ step, text }) => `warning: step ${step} is in doubt: ${text}`),
        ].join('\n'),
    }),
    diff: command({
      summary: "Compare this session's latest run of a flow with its recording.",
      details:
        'Requests added or removed, a status, a field of either body, new errors and the final address count. Ids, timestamps, tokens, order and polling do not. Exits 1 on a difference. A write that is sent more or fewer times counts, and so does an asset that starts or stops failing. A request that came after its step is treated as polling; add wait network to require it. A poll that the recording was too short to see may count as added.',
      scope: 'daemon',
      effect: 'read',
      input: () => ({ flow: flowName() }),
      positional: ['flow'],
      usage: '<name|file>',
      examples: ['checkout'],
      async run({ flow: word }, context) {
        const { file, flow } = await readFlow(word, context, 'compared');
        const { diffSession } = await import('./replay/session-diff.ts');
        const { differences, notes } = await diffSession(
          sessionOf(context),
          flow,
          { folder: file.folder, redactor: context.redactor.strict },
          context.task,
        );
        notes.forEach(context.note);
        return { name: file.name, steps: flow.steps.map(stepText), differences };
      },
      text: ({ name, steps, differences }) =>
        differenceLines(differences, steps).join('\n') || `no differences from ${name}`,
      failure: ({ name, differences }) =>
        differences.length > 0
          ? new PagehandError('different', `${plural(differences.length, 'difference')} from ${name}`)
          : undefined,
    }),
    replay: command({
      summary: 'Perform flows in clean contexts, and compare each with its recording.',
      details:
        "Also plays files from Chrome's Recorder panel. Exits 1 when a step fails or differs, and names it. A Recorder file cannot be updated, diffed or exported, its throttling takes the nearest preset, and its custom steps are refused.",
      scope: 'session',
      effect: 'act',
      autoStart: true,
      input: () => ({
        flows: flowName().array(),
        update: arg.switch().describe('Accept what the run did as the new recording'),
        acceptFailures: arg.switch().describe('With --update, also accept new failed requests and errors'),
        baseUrl: arg.url().optional().describe('Run against this deployment'),
        state: arg.text().min(1, 'is empty').optional().describe('Start from a saved state, by name or file'),
        jobs: arg.integer(1, MAX_JOBS).default(1).describe('Flows to run side by side'),
        junit: arg.outputFile().optional().describe('Write a JUnit report'),
        html: arg.outputFile().optional().describe("Write a report with each step's picture, requests and changes"),
      }),
      positional: ['flows'],
      usage: '<name|file>…',
      examples: ['checkout', 'flows/*.json --jobs 4 --base-url localhost:4000 --junit junit.xml'],
      check({ baseUrl, update, acceptFailures }) {
        if (acceptFailures && !update) throw usageError('--accept-failures goes with --update');
        if (baseUrl && !/^https?:\/\/[^?#@]+$/.test(baseUrl))
          throw usageError('--base-url is an http address with no query or password', '--base-url localhost:4000');
      },
      async run({ flows: words, ...options }, context) {
        const { replayAll } = await import('./replay/suite.ts');
        return replayAll(words, options, { ...context, stepTable: stepTable(context) });
      },
      text: ({ flows: results, reports }) =>
        [...results.map(resultText), ...reports.map((path) => `report: ${path}`)].join('\n'),
      failure({ flows: results }) {
        const failed = results.filter((result) => !hasPassed(result));
        if (failed.length === 0) return undefined;
        const ranThrough = failed.every(({ differences }) => differences.every(({ kind }) => kind !== 'failed'));
        return new PagehandError(
          ranThrough ? 'different' : 'step-failed',
          `${failed.length} of ${plural(results.length, 'flow')} failed`,
          ranThrough
            ? `if the change is meant, replay with --update${failed.some(({ newFailures }) => newFailures?.length) ? ' --accept-failures' : ''}`
            : 'replay with --html report.html to see each step',
        );
      },
    }),
    export: command({
      summary: 'Write a flow as a Playwright test.',
      details:
        "Without a file it is printed. The test checks requests, statuses, waits and the final path, but not queries or body fields. Device, locale, time zone, user agent and credentials hold for the whole test, and headers or throttling need Chromium. A popup's first script may miss a setting that changed in mid-test.",
      scope: 'none',
      effect: 'read',
      mcpRefusal: allowedOverMcp,
      bare: true,
      publicKeys: 'all',
      input: () => ({ flow: flowName(), out: arg.outputFile().optional() }),
      positional: ['flow', 'out'],
      usage: '<name|file> [out]',
      examples: ['checkout tests/checkout.spec.ts'],
      async run({ flow: word, out }, context) {
        const { file, flow } = await readFlow(word, context, 'exported');
        const { exportTest } = await import('./playwright/test.ts');
        const { files, caller } = context;
        const source = exportTest(flow, file, out && !isCallerStream(out) ? dirname(out) : caller.cwd);
        if (!out) return source.trimEnd();
        await files.write(files.output(out, 'test'), source);
        return { path: out };
      },
      text: (exported) => (typeof exported === 'string' ? exported : `wrote ${exported.path}`),
    }),
  },
});
