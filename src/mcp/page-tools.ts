/** Input, tabs, navigation and emulation, under chrome-devtools-mcp's names. */
import { z } from 'zod';
import { usageError } from '../base/errors.ts';
import { line } from '../base/command-line.ts';
import { pageTool, param, tool } from './tool.ts';

const uid = param.text;
const includeSnapshot = param.switch;

export const PAGE_TOOLS = {
  click: pageTool({
    description:
      'Click an element. Like every action, it replies with the requests, errors and page changes it caused.',
    effect: 'act',
    input: {
      uid: uid.describe('A ref such as e3, a CSS selector, text=Save or label=Email'),
      dblClick: param.switch,
      includeSnapshot,
    },
    steps: (input) => [line(input.dblClick ? 'dblclick' : 'click', [input.uid])],
  }),
  drag: pageTool({
    description: 'Drag one element onto another.',
    effect: 'act',
    input: { from_uid: uid, to_uid: uid, includeSnapshot },
    steps: (input) => [line('drag', [input.from_uid, input.to_uid])],
  }),
  fill: pageTool({
    description: "Replace a field's value or choose an option.",
    effect: 'act',
    input: { uid, value: param.text.describe('true or false for a checkbox'), includeSnapshot },
    steps: (input) => [line('fill', [input.uid, input.value])],
  }),
  fill_form: pageTool({
    description: 'Fill several fields in one call.',
    effect: 'act',
    input: { elements: z.array(z.object({ uid, value: param.text })).min(1), includeSnapshot },
    steps: ({ elements }) => [
      line(
        'fill',
        elements.flatMap((element) => [element.uid, element.value]),
      ),
    ],
  }),
  hover: pageTool({
    description: 'Move the pointer onto an element.',
    effect: 'act',
    input: { uid, includeSnapshot },
    steps: (input) => [line('hover', [input.uid])],
  }),
  press_key: pageTool({
    description: 'Press a key such as Enter or Control+a.',
    effect: 'act',
    input: { key: param.text, includeSnapshot },
    steps: ({ key }) => [line('press', [key])],
  }),
  type_text: pageTool({
    description: 'Type into the focused element, then press submitKey if given.',
    effect: 'act',
    input: { text: param.text, submitKey: param.optionalText },
    steps: ({ text, submitKey }) => [line('type', [text]), ...(submitKey ? [line('press', [submitKey])] : [])],
  }),
  upload_file: pageTool({
    description: 'Give files to a file input, or to a button that opens a chooser.',
    effect: 'act',
    input: { uid, filePaths: z.array(param.text).min(1), includeSnapshot },
    steps: (input) => [line('upload', [input.uid, ...input.filePaths])],
  }),
  handle_dialog: pageTool({
    description: 'Answer an open alert, confirm or prompt.',
    effect: 'act',
    input: { action: z.enum(['accept', 'dismiss']), promptText: param.optionalText },
    steps: ({ action, promptText }) => [line(`dialog ${action}`, action === 'accept' ? [promptText] : [])],
  }),
  list_pages: tool({
    description: 'List the tabs. The pageId of t2 is 2; without one, tools use the selected tab.',
    effect: 'read',
    input: {},
    steps: () => [line('tab list')],
  }),
  new_page: tool({
    description: 'Open a URL in a new tab.',
    effect: 'act',
    input: {
      url: param.text,
      background: param.switch,
      isolatedContext: param.optionalText.describe('Name of a context with cookies of its own'),
      timeout: param.timeout,
    },
    steps: ({ url, background, isolatedContext, timeout }) => [
      line('tab new', [url], { background, context: isolatedContext || undefined, timeout: timeout || undefined }),
    ],
  }),
  select_page: tool({
    description: 'Select a tab.',
    effect: 'mild',
    input: { pageId: z.int(), bringToFront: param.switch },
    steps: ({ pageId, bringToFront }) => [line('tab switch', [`t${pageId}`], { background: !bringToFront })],
  }),
  close_page: pageTool({
    description: 'Close a tab.',
    effect: 'act',
    input: {},
    steps: () => [line('tab close')],
  }),
  navigate_page: pageTool({
    description: 'Load a URL, go back or forward, or reload.',
    effect: 'act',
    input: {
      type: param.choice('url', 'back', 'forward', 'reload'),
      url: param.optionalText,
      ignoreCache: param.switch,
      handleBeforeUnload: param.choice('accept', 'dismiss'),
      initScript: param.optionalText.describe("Runs before the page's scripts"),
      timeout: param.timeout,
    },
    steps({ type = 'url', url, ignoreCache, handleBeforeUnload = 'accept', initScript, timeout }) {
      const flags = { 'on-beforeunload': handleBeforeUnload, 'init-script': initScript, timeout: timeout || undefined };
      if (type === 'url') return [line('open', [url], flags)];
      return [line(type, [], { ...flags, hard: type === 'reload' && ignoreCache })];
    },
  }),
  wait_for: pageTool({
    description: 'Wait until the page shows any of these texts.',
    effect: 'read',
    input: {
      text: z.array(param.text).min(1),
      timeout: param.timeout,
      visible: param.switch.describe('false: hidden text too'),
    },
    steps: ({ text: [first, ...or], timeout, visible }) => [
      line('wait text', [first], { or, hidden: visible === false, timeout: timeout || undefined }),
    ],
  }),
  emulate: pageTool({
    description: 'Replace all emulation. What is left out is reset, except the headers.',
    effect: 'mild',
    checksFirst: true,
    input: {
      networkConditions: param.choice('Offline', 'Slow 3G', 'Fast 3G', 'Slow 4G', 'Fast 4G'),
      cpuThrottlingRate: z.number().min(1).max(20).optional(),
      geolocation: param.optionalText.describe('latitude,longitude'),
      userAgent: param.optionalText,
      colorScheme: param.choice('dark', 'light', 'auto'),
      forcedColors: param.choice('active', 'none', 'auto'),
      prefersContrast: param.choice('more', 'less', 'custom', 'no-preference', 'auto'),
      prefersReducedMotion: param.choice('reduce', 'no-preference', 'auto'),
      viewport: param.optionalText.describe('Such as 390x844x3,mobile,touch,landscape'),
      extraHttpHeaders: param.optionalText.describe("JSON, for the page's origin; empty clears"),
    },
    steps({ extraHttpHeaders, ...input }) {
      const settings = {
        network: input.networkConditions,
        cpu: input.cpuThrottlingRate,
        useragent: input.userAgent,
        media: input.colorScheme,
        'forced-colors': input.forcedColors,
        contrast: input.prefersContrast,
        'reduced-motion': input.prefersReducedMotion,
        viewport: input.viewport,
      };
      const given = Object.entries(settings).filter(([, value]) => value && value !== 'auto');
      const forHeaders = { 'this-tab': 'pageId' in input };
      return [
        line('set reset', [], { 'keep-headers': true }),
        ...given.map(([name, value]) => line(`set ${name}`, [value])),
        ...(input.geolocation ? [line('set geolocation', input.geolocation.trim().split(/\s*,\s*/))] : []),
        ...(extraHttpHeaders === undefined ? [] : [line('set headers', [extraHttpHeaders || 'off'], forHeaders)]),
      ];
    },
  }),
  resize_page: pageTool({
    description: 'Set the size of the viewport.',
    effect: 'mild',
    input: { width: z.int(), height: z.int() },
    steps: ({ width, height }) => [line('set viewport', [width, height])],
  }),
  evaluate_script: pageTool({
    description: 'Run JavaScript in the page and return its value.',
    effect: 'act',
    input: {
      function: param.optionalText.describe('Such as (el) => el.id, or statements'),
      sourcePath: param.optionalText.describe('A file, in place of function'),
      format: param.choice('function', 'script'),
      args: z.array(uid).optional().describe('Elements, by uid'),
      filePath: param.optionalText.describe('Save the value here'),
      dialogAction: param.optionalText.describe("accept (default), dismiss, or a prompt's answer"),
      waitForStableDom: param.switch.describe('false if it only reads'),
    },
    steps({ function: source, sourcePath, format, args = [], dialogAction = 'accept', waitForStableDom = true }) {
      if ((source === undefined) === (sourcePath === undefined)) throw usageError('give function or sourcePath');
      return [
        line('eval', [source, ...args], {
          file: sourcePath,
          format,
          'on-dialog': dialogAction,
          settle: waitForStableDom,
        }),
      ];
    },
    saveTo: ({ filePath }) => filePath,
  }),
};
