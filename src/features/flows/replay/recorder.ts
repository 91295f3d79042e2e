/** Plays the files that the Recorder panel of Chrome DevTools exports, with our own actions. */
import { Redactor } from '../../../security/redactor.ts';
import { parse, parseStep, type Schema } from '@puppeteer/replay';
import { rectInTab } from '../../../browser/frames/element.ts';
import { evaluate } from '../../evaluate/evaluate.ts';
import { TabScope } from '../../../browser/frames/tab-scope.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { waitFor } from '../../wait/wait.ts';
import { messageOf, PagehandError } from '../../../base/errors.ts';
import { damaged } from '../../../store/json-file.ts';
import { parseTarget } from '../../../protocol/target.ts';
import { truncate } from '../../../base/text.ts';
import { NETWORKS } from '../../emulation/state.ts';
import { Addresses } from '../addresses.ts';
import { rebased, type Move } from './play.ts';
import { agreedTarget, selectorsText, targetsOf, type Chosen } from './recorder-selectors.ts';
import type { ReplayContext } from './replay-context.ts';

const WHAT = 'Recorder';
const DEFAULT_TIMEOUT = 5000;
const MODIFIER = /^(Shift|Control|Alt|Meta)(Left|Right)?$/;
/** Where these are clicked matters. Any other is clicked in its middle, which a new layout does not move off it. */
const SURFACE = 'canvas, svg, [usemap], [ismap], video, input[type=range], [role=slider], [role=application]';
const BUTTONS: Record<string, string> = { primary: 'left', auxiliary: 'middle', secondary: 'right' };

export function recorderMoves(content: unknown, path: string, baseUrl: string | undefined): Move[] {
  const { steps, timeout } = parsed(content, path);
  const [first] = steps.flatMap((step) => (step.type === 'navigate' && /^https?:/.test(step.url) ? step.url : []));
  const from = URL.parse(first ?? '')?.origin;
  const held = new Set<string>();
  return steps.flatMap((step) => {
    const key = 'key' in step ? step.key : undefined;
    const [, modifier] = MODIFIER.exec(key ?? '') ?? [];
    if (modifier) held[step.type === 'keyDown' ? 'add' : 'delete'](modifier);
    // A key goes down and up in one move, with the modifiers that are held.
    if ((modifier || step.type === 'keyUp') && !step.assertedEvents?.length) return [];
    const chord = modifier || step.type === 'keyUp' ? undefined : key && [...held, key].join('+');
    const setup = {
      timeout: step.timeout ?? timeout ?? DEFAULT_TIMEOUT,
      chord,
      moved: (url: string) => rebased(url, from, baseUrl),
    };
    return { text: textOf(step, chord), play: (stage: ReplayContext) => play(step, setup, stage) };
  });
}

function parsed(content: unknown, path: string): Schema.UserFlow {
  const { steps } = content as { steps?: unknown };
  let place = '';
  try {
    for (const [index, each] of (Array.isArray(steps) ? steps : []).entries()) {
      place = `steps[${index}]: `;
      const step = parseStep(each);
      if (step.type === 'customStep') throw new Error('a custom step needs the extension that made it');
      if ('button' in step && step.button && !BUTTONS[step.button])
        throw new Error(`the ${step.button} button is not supported`);
    }
    place = '';
    const recording = parse(content);
    if (recording.steps.length === 0) throw new Error('steps: there are none');
    return recording;
  } catch (error) {
    throw damaged(path, WHAT, place + truncate(messageOf(error), 200));
  }
}

/** Never the value of a `change`, which may be a password. */
function textOf(step: Schema.Step, chord: string | undefined): string {
  const [selector] = ('selectors' in step && step.selectors) || [];
  const detail = step.type === 'navigate' ? step.url : chord?.length === 1 ? '' : chord;
  return truncate([step.type, detail, selector].flat().filter(Boolean).join(' '), 160);
}

interface Setup {
  timeout: number;
  chord?: string;
  moved(url: string): string;
}

async function play(step: Schema.Step, setup: Setup, stage: ReplayContext): Promise<Tab | undefined> {
  const { target = 'main' } = step as Schema.StepWithTarget;
  const tab = await (target === 'main'
    ? stage.tab(1, 'the main tab')
    : stage.tab(({ url, closed }) => !closed && url === setup.moved(target), `a tab at ${target}`));
  const outer = new TabScope(tab, stage.task, { wait: setup.timeout });
  const page = outer.with({ frame: await frameOf(outer, (step as Schema.StepWithFrame).frame) });
  await perform(step, setup, page, stage);

  const addresses = new Addresses(undefined, new Redactor());
  for (const { url } of step.type === 'navigate' ? [] : (step.assertedEvents ?? [])) {
    if (!url) continue;
    const wanted = addresses.page(setup.moved(url));
    const arrived = (): boolean => tab.frames.all.some((frame) => addresses.page(frame.url) === wanted);
    await waitFor(page, () => `${wanted}; the page is at ${addresses.page(tab.url)}`, arrived, setup.timeout);
  }
  return tab.closed ? undefined : tab;
}

/** The name or address of the frame at a path of child indexes. */
async function frameOf(page: TabScope, path: number[] = []): Promise<string | undefined> {
  if (path.length === 0) return undefined;
  const { main } = page.tab.frames;
  const loaded = (): string | undefined => {
    const frame = path.reduce<typeof main | undefined>((parent, index) => parent?.children[index], main);
    return frame && !frame.navigation.pending ? frame.name || frame.url : undefined;
  };
  return waitFor(page, `the frame [${path.join(', ')}]`, loaded, page.waitMs);
}

async function perform(
  step: Schema.Step,
  { timeout, chord, moved }: Setup,
  page: TabScope,
  stage: ReplayContext,
): Promise<void> {
  const { frame } = page.settings;
  const run = (command: string, args: string[], ...flags: string[]): Promise<void> =>
    stage.run(page.tab, command, args, frame === undefined ? flags : [...flags, `--frame=${frame}`]);
  const act = (command: string, { target, nth }: Chosen, more: string[] = [], ...flags: string[]): Promise<void> =>
    run(command, [target, ...more], `--nth=${nth}`, `--wait=${timeout}ms`, ...flags);

  switch (step.type) {
    case 'navigate':
      return run('open', [moved(step.url)]);
    case 'setViewport': {
      const traits = [step.isMobile && 'mobile', step.hasTouch && 'touch', step.isLandscape && 'landscape'];
      const size = `${step.width}x${step.height}x${step.deviceScaleFactor || 1}`;
      return run('set viewport', [[size, ...traits].filter(Boolean).join()]);
    }
    case 'emulateNetworkConditions':
      return run('set network', [nearestNetwork(step)]);
    case 'click':
    case 'doubleClick': {
      const button = BUTTONS[step.button ?? 'primary'] as string;
      const [command, ...flags] =
        step.deviceType === 'touch' && step.type === 'click'
          ? ['tap']
          : ['click', `--button=${button}`, `--clicks=${step.type === 'click' ? 1 : 2}`];
      const chosen = await agreedTarget(page, step.selectors);
      const { target, nth } = chosen;
      const first = page.with({ nth });
      // The Recorder gives a duration only to a long press.
      const held = step.type === 'click' && command === 'click' ? step.duration : undefined;
      const hold = async (ms: number): Promise<void> => {
        await stage.run(page.tab, 'mouse down', [button], []);
        await page.task.sleep(ms);
        await stage.run(page.tab, 'mouse up', [button], []);
      };
      const isSurface = await evaluate(first, `el.matches('${SURFACE}')`, [parseTarget(target)]);
      if (!isSurface && !held) return act(command as string, chosen, [], ...flags);
      await act('hover', chosen);
      if (!isSurface && held) return hold(held);
      const { x, y, width, height } = await first.onTarget(parseTarget(target), async (document, locator) =>
        rectInTab(document, (await document.call('bounds', [locator], page.task)).rect, page.task),
      );
      if (step.offsetX > width || step.offsetY > height)
        throw new PagehandError(
          'not-found',
          `the recorded point lies outside ${selectorsText(step.selectors)}, which is smaller now`,
        );
      const point = [x + step.offsetX, y + step.offsetY].map(String);
      if (!held) return stage.run(page.tab, command as string, [point.join()], flags);
      await stage.run(page.tab, 'mouse move', point, []);
      return hold(held);
    }
    case 'hover':
      return act('hover', await agreedTarget(page, step.selectors));
    case 'change':
      return act('fill', await agreedTarget(page, step.selectors), [step.value]);
    case 'keyDown':
    case 'keyUp':
      return chord === undefined ? undefined : run('press', [chord]);
    case 'scroll':
      return scroll(page, step);
    case 'waitForElement':
      return waitForElements(page, step);
    case 'waitForExpression':
      return run('wait js', [step.expression], `--timeout=${timeout}`);
    case 'close':
      return run('tab close', []);
    case 'customStep':
      throw new PagehandError('unsupported', 'a custom step cannot be played');
  }
}

function nearestNetwork({ download, latency }: Schema.EmulateNetworkConditionsStep): string {
  if (download <= 0) return download === 0 && latency === 0 ? 'Offline' : 'off';
  const distance = ([, preset]: [string, { downloadThroughput: number }]): number =>
    Math.abs(Math.log(preset.downloadThroughput / download));
  return Object.entries(NETWORKS).reduce((a, b) => (distance(b) <= distance(a) ? b : a))[0];
}

async function scroll(page: TabScope, step: Schema.ScrollStep): Promise<void> {
  const { task } = page;
  const position = { x: step.x ?? 0, y: step.y ?? 0 };
  if (!('selectors' in step)) return page.inDocument((document) => document.call('scrollToPosition', [position], task));
  const { target, nth } = await agreedTarget(page, step.selectors);
  await page
    .with({ nth })
    .onTarget(parseTarget(target), (document, locator) => document.call('scrollToPosition', [position, locator], task));
}

async function waitForElements(page: TabScope, step: Schema.WaitForElementStep): Promise<void> {
  const { selectors, operator = '>=', count: wanted = 1, visible = true, properties, attributes } = step;
  const holds = async (): Promise<boolean> => {
    let found = { count: 0, pass: true };
    for (const target of selectors.flatMap(targetsOf).map(parseTarget)) {
      if (target.by === 'ref' || found.count > 0) continue;
      found = await page.inDocument((document) =>
        document.call('testMatches', [target, { properties, attributes }], page.task),
      );
    }
    const { count, pass } = found;
    return ({ '>=': count >= wanted, '<=': count <= wanted, '==': count === wanted }[operator] && pass) === visible;
  };
  await waitFor(
    page,
    `${visible ? '' : 'not '}${operator} ${wanted} of ${selectorsText(selectors)}`,
    holds,
    page.waitMs,
  );
}
