/** Writes a flow as a test for `@playwright/test`. */

import { isSetting, isWait } from '../../../command/step-traits.ts';
import { PagehandError } from '../../../base/errors.ts';
import type { FlowFile } from '../file.ts';
import { stepText, type Exchange, type Flow, type Step } from '../flow.ts';
import { pairsOf, routeOf, withoutQuery } from '../variants.ts';
import { ACTIONS, LOGS, until } from './actions.ts';
import { Code, literal, patternSource, regExp, unsupported } from './code.ts';
import { pageName, CodegenContext, type TestContext, type Writer } from './codegen-context.ts';
import { PER_PAGE, SETTINGS } from './settings.ts';

const WRITERS = new Map<string, Writer>(Object.entries({ ...ACTIONS, ...SETTINGS }));
const IMPORTS = [
  [/\bjoin\(dirname\(/, "import { dirname, join } from 'node:path';"],
  [/\breadFileSync\(beside/, "import { readFileSync } from 'node:fs';"],
] as const;

/** `folder` is where the test will stand. */
export function exportTest(flow: Flow, file: FlowFile, folder: string): string {
  return testSource(flow, file.name, new Code(flow.baseUrl, file.folder, folder));
}

function testSource(flow: Flow, name: string, code: Code): string {
  const { steps, baseUrl } = flow;
  const severalTabs = steps.some(({ tab = 1, traits }) => tab > 1 || traits.opensTab);
  const whole: TestContext = { options: [], severalTabs, begun: false };
  const known = new Set([1]);
  const blocks = withDialogs(steps).flatMap(({ step, dialogs, number }) => {
    const context = new CodegenContext(step, code, whole);
    const statements = inStep(number, step, () => statementsOf(context, dialogs, flow));
    const tab = step.tab ?? 1;
    const binding = known.has(tab) ? [] : [`const ${pageName(tab)} = await ${code.call('tab', 'tabs', `${tab}`)};`];
    known.add(tab);
    if (statements.length === 0) return binding;
    whole.begun ||= !isSetting(step) || context.has('this-tab') || code.has('everyPage');
    const body = statements.flatMap((statement) => `${statement};`.split('\n')).map((line) => `  ${line}`);
    return [...binding, `await test.step(${literal(stepText(step))}, async () => {`, ...body, '});'];
  });

  const logs = [...new Set(steps.map(({ command }) => command))].flatMap((command) => {
    const [list, listener] = LOGS[command] ?? [];
    return list ? [`const ${list} = [];`, `${listener};`] : [];
  });
  const tabs = known.size > 1 ? ['const tabs = [page];', "context.on('page', (opened) => tabs.push(opened));"] : [];
  // A page that has loaded already would not be intercepted.
  const headers = code.has('headersByOrigin') ? ['const extraHeaders = await headersByOrigin(context);'] : [];
  const body = [...tabs, ...headers, ...logs, ...blocks, ...finalAddress(flow)].map((line) => `  ${line}`).join('\n');
  const test = `test(${literal(name)}, async ({ page, context }) => {\n${body}\n});`;
  const { options } = whole;
  const use = options.length > 0 && `test.use({ ${[...new Set(options)].join(', ')} });`;
  const rest = [use, test, ...code.helpers].filter(Boolean).join('\n\n');
  const imports = [
    ...IMPORTS.flatMap(([use, line]) => (use.test(rest) ? line : [])),
    `import { ${rest.includes('function device(') ? 'devices, ' : ''}expect, test } from '@playwright/test';`,
  ];
  const base = baseUrl && `const baseUrl = process.env.PAGEHAND_BASE_URL ?? ${literal(baseUrl)};`;
  return `${[imports.join('\n'), base, rest].filter(Boolean).join('\n\n')}\n`;
}

/** Playwright's action returns only once its dialogs are answered, so the answers go with the step that opens them. */
function withDialogs(steps: Step[]): { step: Step; dialogs: Step[]; number: number }[] {
  const groups: ReturnType<typeof withDialogs> = [];
  for (const [index, step] of steps.entries()) {
    if (step.command.startsWith('dialog')) groups.findLast((each) => each.step.command !== 'wait')?.dialogs.push(step);
    else if (step.command !== 'wait dialog') groups.push({ step, dialogs: [], number: index + 1 });
  }
  return groups;
}

function inStep<T>(number: number, step: Step, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (!(error instanceof PagehandError)) throw error;
    throw new PagehandError('not-exportable', `step ${number} (${stepText(step)}): ${error.message}`, error.next);
  }
}

function statementsOf(context: CodegenContext, dialogs: Step[], flow: Flow): string[] {
  const { step, code, page } = context;
  const writer = step.traits.opensTab ? newTab : WRITERS.get(step.command);
  if (!writer) throw unsupported(step.command);
  if (context.isForOneOfSeveral && !PER_PAGE.has(step.command))
    throw unsupported(`${step.command} --this-tab in a flow with several tabs`);
  const [frame] = context.values('frame');
  const answers = dialogs.map(({ command, args = [] }) =>
    command === 'dialog dismiss' ? 'false' : args[0] === undefined ? 'true' : code.text(args[0]),
  );
  // A wait only watches, and what it sees in Playwright may have come a moment sooner.
  const exchanges = isWait(step) ? [] : [step, ...dialogs].flatMap(({ expect }) => expect?.requests ?? []);
  const awaited = [
    ...(answers.length > 0 ? [code.call('answerDialogs', page, ...answers)] : []),
    ...new Set(exchanges.flatMap((exchange) => responseOf(exchange, flow, code))),
  ];
  return [
    ...(frame ? [`const inner = await ${code.call('frame', page, code.text(frame))}`] : []),
    ...(awaited.length > 0
      ? [`const effects = Promise.all([\n${awaited.map((each) => `  ${each},\n`).join('')}])`]
      : []),
    ...[writer(context)].flat(),
    ...(awaited.length > 0 ? ['await effects'] : []),
    ...[context, ...dialogs.map((each) => new CodegenContext(each, code, context.test))].flatMap(until),
  ];
}

function newTab(context: CodegenContext): string[] {
  if (context.has('context')) throw unsupported('a tab in a named context');
  const [url] = context.args;
  const opening = context.code.has('everyPage') ? context.code.call('newPage', 'context') : 'context.newPage()';
  return [url ? `await (await ${opening}).goto(${context.code.url(url)})` : `await ${opening}`];
}

function responseOf({ request, type, status = [], timing }: Exchange, { background = [] }: Flow, code: Code): string[] {
  const [method = '', address = ''] = withoutQuery(request).split(' ');
  const statuses = status.filter((each) => each !== 'failed');
  const polled = timing !== undefined && background.some((each) => routeOf(each.request) === routeOf(request));
  if (statuses.length === 0 || polled || (type !== undefined && type !== 'document')) return [];
  const path = regExp(`${addressSource(address)}$`);
  return [code.call('response', 'context', literal(method), path, `[${statuses.join(', ')}]`, ...queryCode(request))];
}

/** As in a replay, the names count, and the values that are paths. */
function queryCode(request: string): string[] {
  const entries = pairsOf(request).flatMap((pair) => {
    const [name = '', value = ''] = pair.split('=').map((part) => part.replace(/%(20|26|3D)/g, decodeURIComponent));
    if (name === '*') return [];
    return `${literal(name)}: ${value.startsWith('/') ? regExp(`^${patternSource(value)}($|[?#])`) : true}`;
  });
  return entries.length > 0 ? [`{ ${[...new Set(entries)].join(', ')} }`] : [];
}

/** An address on another host is written with no port when that is the machine itself. */
function addressSource(address: string): string {
  const [, origin = '', path = ''] = /^(\w+:\/\/[^/]*)?(.*)$/s.exec(address) ?? [];
  return (origin && `${patternSource(origin)}(:\\d+)?`) + patternSource(path);
}

function finalAddress({ steps }: Flow): string[] {
  const last = steps.findLast(({ expect }) => expect?.url);
  const closed = steps.some(({ command, tab }) => command === 'tab close' && tab === last?.tab);
  // A flow keeps a query sorted and with no values, so only the path and the route are checked.
  const [, path, route = ''] = /^([^?#]*)[^#]*(#[^?]+)?/.exec(last?.expect?.url ?? '') ?? [];
  if (!last || closed || !path) return [];
  const source = `${addressSource(path)}(\\?[^#]*)?${route ? `${patternSource(route)}($|\\?)` : '($|#)'}`;
  return [`await expect(${pageName(last.tab)}).toHaveURL(${regExp(source)});`];
}
