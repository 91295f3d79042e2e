import { Mouse } from '../../browser/input/mouse.ts';
import { Keyboard } from '../../browser/input/keyboard.ts';
import { parseChord } from '../../browser/input/keys.ts';
import { useClipboard } from './clipboard.ts';
import { drag, parsePlace } from './drag.ts';
import { elementText, pointInTab } from '../../browser/frames/element.ts';
import { pause, resume } from '../../browser/tabs/pause.ts';
import { SCREEN_SHARE, scroll, scrollUntil } from './scroll.ts';
import { PagehandError, usageError } from '../../base/errors.ts';
import type { Point } from '../../protocol/page-api.ts';
import type { Scrolled } from '../../protocol/pointer-api.ts';
import { plural } from '../../base/text.ts';
import { elementCommand, readBack } from './commands.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';

const DIRECTIONS: Record<string, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};
const MAX_SCREENS = 10;
const AMOUNT = /^([+-]?(?:\d+\.?\d*|\.\d+))(px)?$/i;

function scrollAmount([first = '', second, ...more]: string[]): { by: Point; unit: 'px' | 'screens' } {
  const direction = Object.hasOwn(DIRECTIONS, first.toLowerCase()) ? DIRECTIONS[first.toLowerCase()] : undefined;
  const [, down] = AMOUNT.exec(first) ?? [];
  const [, digits, px] = AMOUNT.exec(second ?? (direction ? String(SCREEN_SHARE) : '0')) ?? [];
  const amount = Number(digits);
  const inPixels = px || more.join().toLowerCase() === 'px';
  if (!(direction || down) || !digits || (more.length > 0 && !inPixels) || (direction && amount < 0))
    throw usageError('scroll takes up, down, left or right and an amount, or two numbers', 'pagehand scroll down 2');
  if (!direction) return { by: { x: amount, y: Number(down) }, unit: 'px' };
  const unit = inPixels || amount > MAX_SCREENS ? 'px' : 'screens';
  return { by: { x: direction.x * amount, y: direction.y * amount }, unit };
}

function scrolledText({ moved, at, max, within, wheel, found }: Scrolled, { x, y }: Point): string {
  if (wheel) return 'did not scroll: nothing there has a scroll bar; turned the wheel over it instead';
  const axes = [
    { wanted: y, by: moved.y, at: at.y, max: max.y, ways: ['up', 'down'], ends: ['top', 'bottom'] },
    { wanted: x, by: moved.x, at: at.x, max: max.x, ways: ['left', 'right'], ends: ['left end', 'right end'] },
  ];
  const told = axes.filter(({ wanted }, index) => wanted !== 0 || (index === 0 && x === 0));
  const parts = told.map((axis) => {
    const side = Number(axis.wanted >= 0);
    const atEnd = side ? axis.at >= axis.max - 1 : axis.at === 0;
    const place = `${axis.at} of ${axis.max}${atEnd ? `, the ${axis.ends[side]}` : ''}`;
    return axis.by === 0
      ? `did not scroll: at ${place}`
      : `scrolled ${axis.ways[Number(axis.by > 0)]} ${Math.abs(axis.by)}px to ${place}`;
  });
  return parts.join('; ') + (within ? ` in ${within}` : '') + (found ? `; ${found} is in sight` : '');
}

function buttonCommand(summary: string, way: 'down' | 'up') {
  return command({
    summary,
    scope: 'tab',
    effect: 'act',
    input: () => ({ button: arg.choice('left', 'right', 'middle').default('left') }),
    positional: ['button'],
    async run({ button }, { tab, task }) {
      await tab.arm(task);
      await tab.use(Mouse)[way](button, task);
      return tab.use(Mouse).at;
    },
    text: ({ x, y }, { button }) => `${button} button ${way} at ${x},${y}`,
  });
}

function keyCommand(summary: string, way: 'down' | 'up') {
  return command({
    summary,
    scope: 'tab',
    effect: 'act',
    wordKind: ({ value }) => (String(value).length === 1 ? 'secret' : undefined),
    input: () => ({ key: arg.text() }),
    positional: ['key'],
    examples: ['Shift'],
    check: ({ key }) => void parseChord(key, false),
    async run({ key }, { tab, task }) {
      const keyboard = tab.use(Keyboard);
      await tab.arm(task);
      await keyboard[way](parseChord(key, keyboard.mac), task);
      return { held: [...keyboard.held.keys()] };
    },
    text: ({ held }, { key }) =>
      `${key} is ${way}${held.length > Number(way === 'down') ? `; held: ${held.join(', ')}` : ''}`,
    step: { secretLabel: () => undefined },
  });
}

export const gestures = group({
  title: 'Act',
  commands: {
    scroll: command({
      summary: 'Scroll the page, or the pane at a place, and say how far it moved.',
      details:
        'After a direction, a number up to 10 counts screens; a larger one, or one with px, counts pixels. With --until it goes on until that is in sight. It moves an open modal, else the page, else the largest pane. Where nothing has a scroll bar, as on a map, it turns the wheel.',
      scope: 'tab',
      effect: 'act',
      input: () => ({ how: arg.text().array(), at: arg.target().optional().describe('A place in the pane') }),
      positional: ['how'],
      usage: 'up|down|left|right [n] | <dy> [dx]',
      examples: ['down', 'up 300px', '--at e7 -300 0', 'down --until "Invoice 240"'],
      check: ({ how }) => void scrollAmount(how),
      run({ how, at }, { page, settings, settle }) {
        const { by, unit } = scrollAmount(how);
        const { until } = settings;
        return until === undefined
          ? scroll(page, at, { by, unit })
          : scrollUntil(page, at, { by, unit }, until, settle);
      },
      text: (scrolled, { how }) => scrolledText(scrolled, scrollAmount(how).by),
    }),
    scrollintoview: elementCommand('Scroll until an element is in sight.', 'scrolled to', (page, target) =>
      page.actOn(target, async (document, locator) => {
        const { element, point } = await document.call('scrollTo', [locator], page.task);
        await pointInTab(document, point, elementText(element), page.task);
        return { element };
      }),
    ),
    drag: command({
      summary: 'Drag one element or point onto another.',
      details:
        'It is unverified when the DOM shows no effect of it, as on a canvas. It fails when the page refuses a native drop or the item lands on the wrong side of --to. To drop on a covered zone, give a point.',
      scope: 'tab',
      effect: 'act',
      input: () => ({
        from: arg.target(),
        onto: arg.target(),
        to: arg.text().optional().describe("before, after, or x,y from the target's top left corner"),
      }),
      positional: ['from', 'onto'],
      examples: ['e4 e9', 'e4 600,200', 'e4 e9 --to before'],
      check({ onto, to }) {
        if (parsePlace(to) && onto.by === 'point')
          throw usageError('--to is relative to an element, and the target is a point');
      },
      run: ({ from, onto, to }, context) => readBack(drag(context.page, from, onto, parsePlace(to)), context),
      text: ({ element, to }, { to: place }) =>
        `dragged ${elementText(element)} ${place?.includes(',') ? `to ${place} in` : (place ?? 'to')} ${elementText(to)}`,
      unverified: ({ unverified }) => unverified,
    }),
    keydown: keyCommand('Press a key, and hold it for the keys and clicks that follow.', 'down'),
    keyup: keyCommand('Release a key.', 'up'),
    'mouse move': command({
      summary: 'Move the pointer to a point of the viewport.',
      scope: 'tab',
      effect: 'act',
      input: () => ({ x: arg.number(), y: arg.number() }),
      positional: ['x', 'y'],
      async run(point, { tab, task }) {
        await tab.arm(task);
        await tab.use(Mouse).move(point, task);
        return point;
      },
      text: ({ x, y }) => `pointer at ${x},${y}`,
    }),
    'mouse down': buttonCommand('Press a mouse button, and hold it.', 'down'),
    'mouse up': buttonCommand('Release a mouse button.', 'up'),
    'mouse wheel': command({
      summary: 'Turn the wheel where the pointer is.',
      scope: 'tab',
      effect: 'act',
      input: () => ({ dy: arg.number(), dx: arg.number().default(0) }),
      positional: ['dy', 'dx'],
      async run({ dy, dx }, { tab, task }) {
        await tab.arm(task);
        await tab.use(Mouse).wheel({ x: dx, y: dy }, task);
        return tab.use(Mouse).at;
      },
      text: ({ x, y }) => `turned the wheel at ${x},${y}`,
    }),
    'clipboard get': command({
      summary: "The text on the browser's clipboard.",
      scope: 'tab',
      effect: 'read',
      bare: true,
      run: (_, { page }) => useClipboard(page),
    }),
    'clipboard set': command({
      summary: "Put text on the browser's clipboard.",
      scope: 'tab',
      effect: 'act',
      step: { typesText: true, secretLabel: () => undefined },
      input: () => ({ text: arg.secret() }),
      positional: ['text'],
      run: async ({ text }, { page }) => ({ characters: (await useClipboard(page, text)).length }),
      text: ({ characters }) => `copied ${plural(characters, 'character')}`,
    }),
    addstyle: command({
      summary: 'Add CSS to the page, until it is left.',
      scope: 'tab',
      effect: 'act',
      input: () => ({ css: arg.text() }),
      positional: ['css'],
      examples: ['".banner { display: none }"'],
      run: ({ css }, { page, tab, task }) =>
        page.inDocument(async (document) => {
          tab.armOthers(document);
          return { rules: await document.call('addStyle', [css], task) };
        }),
      text: ({ rules }) => `added ${plural(rules, 'rule')}`,
    }),
    pause: command({
      summary: "Stop the page's JavaScript. The page can still be read, and takes no input.",
      scope: 'tab',
      effect: 'act',
      step: false,
      async run(_, { tab, task }) {
        if (!tab.paused) await pause(tab, task);
        return 'paused';
      },
    }),
    resume: command({
      summary: "Restart the page's JavaScript.",
      scope: 'tab',
      effect: 'act',
      step: false,
      immediate: true,
      async run(_, { tab, task }) {
        if (!tab.paused) throw new PagehandError('not-paused', `the JavaScript of ${tab.id} is not paused`);
        await resume(tab, task);
        return 'resumed';
      },
    }),
  },
});
