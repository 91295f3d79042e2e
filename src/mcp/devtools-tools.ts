/** Looking, debugging and measuring, under chrome-devtools-mcp's names. */
import { z } from 'zod';
import { PagehandError } from '../base/errors.ts';
import { line } from '../base/command-line.ts';
import { pageTool, paging, pagingFlags, param } from './tool.ts';

const filePath = param.optionalText;
const RULES_PER_PAGE = 10;
const ENTRIES_PER_PAGE = 50;

export const DEVTOOLS_TOOLS = {
  take_snapshot: pageTool({
    description: "The page's text and controls. A ref such as e3 is a uid, and lasts as long as its element.",
    effect: 'mild',
    input: { verbose: param.switch.describe('With link URLs'), filePath },
    steps: ({ verbose }) => [line('snapshot', [], { urls: verbose })],
    saveTo: (input) => input.filePath,
  }),
  take_screenshot: pageTool({
    description: 'A picture of the viewport, the whole page or one element.',
    effect: 'mild',
    input: {
      format: param.choice('png', 'jpeg', 'webp'),
      quality: z.number().min(0).max(100).optional(),
      uid: param.optionalText,
      fullPage: param.switch,
      omitBackground: param.switch,
      filePath,
    },
    steps: ({ format, quality, uid, fullPage, omitBackground, filePath: path }) => [
      line('screenshot', [path], {
        format,
        quality: quality && Math.round(quality),
        selector: uid,
        full: fullPage,
        transparent: omitBackground,
      }),
    ],
  }),
  take_heapsnapshot: pageTool({
    description: 'Save a .heapsnapshot file.',
    effect: 'mild',
    input: { filePath: param.text },
    steps: (input) => [line('heap snapshot', [input.filePath])],
  }),
  set_logpoints: pageTool({
    description: 'Replace the logpoints. Later replies show their hits.',
    effect: 'act',
    checksFirst: true,
    input: { logpoints: z.array(param.text).describe('file:line[:column] [expressions]') },
    steps: ({ logpoints }) => [line('debug clear'), line('debug', [], { at: logpoints })],
  }),
  get_css_styles: pageTool({
    description: 'The CSS rules on an element, winners marked, with file and line.',
    effect: 'read',
    input: { uid: param.text, computedProperties: z.array(param.text).optional(), ...paging },
    steps: ({ uid, pageSize = RULES_PER_PAGE, pageIdx, computedProperties = [] }) => [
      line('styles', [uid], {
        ...pagingFlags({ pageSize, pageIdx }),
        computed: ['display', 'width', 'height', ...computedProperties],
      }),
    ],
  }),
  list_console_messages: pageTool({
    description: 'Console messages, errors and issues. The msgid of c4 is 4.',
    effect: 'read',
    input: {
      ...paging,
      types: z.array(param.text).optional().describe('Such as log, warn, error, issue'),
      includePreservedMessages: param.switch.describe('Earlier pages too'),
      includeStackTraces: param.switch,
      serviceWorkerId: param.optionalText.describe("Any value: only service workers' messages"),
    },
    steps: (input) => [
      line('console list', [], {
        ...pagingFlags(input),
        level: input.types,
        preserved: input.includePreservedMessages,
        stacks: input.includeStackTraces,
        worker: Boolean(input.serviceWorkerId),
      }),
    ],
  }),
  get_console_message: pageTool({
    description: "A message's arguments and source-mapped stack.",
    effect: 'read',
    input: { msgid: z.int() },
    steps: ({ msgid }) => [line('console get', [`c${msgid}`])],
  }),
  list_network_requests: pageTool({
    description: "The page's requests. The reqid of r12 is 12.",
    effect: 'read',
    input: {
      ...paging,
      resourceTypes: z.array(param.text).optional().describe('Such as document, fetch, xhr, script'),
      includePreservedRequests: param.switch.describe('Earlier pages too'),
    },
    steps: (input) => [
      line('network list', [], {
        ...pagingFlags(input),
        type: input.resourceTypes,
        preserved: input.includePreservedRequests,
      }),
    ],
  }),
  get_network_request: pageTool({
    description: "A request's headers, bodies, timing and initiator; the latest without reqid.",
    effect: 'mild',
    input: { reqid: z.int().optional(), requestFilePath: filePath, responseFilePath: filePath },
    steps: ({ reqid, requestFilePath, responseFilePath }) => [
      line('network get', [reqid && `r${reqid}`], {
        'request-file': requestFilePath,
        'response-file': responseFilePath,
      }),
    ],
  }),
  performance_start_trace: pageTool({
    description: 'Trace the page for Core Web Vitals and their causes. By default it reloads, then stops by itself.',
    effect: 'act',
    input: { reload: param.switch, autoStop: param.switch, ignoreCache: param.switch, filePath },
    steps: ({ reload = true, autoStop = true, ignoreCache, filePath: path }) => [
      line('trace start', [path], { reload, 'auto-stop': autoStop, hard: reload && ignoreCache }),
    ],
  }),
  performance_stop_trace: pageTool({
    description: 'Stop the trace and sum it up.',
    effect: 'mild',
    input: { filePath },
    steps: (input) => [line('trace stop', [input.filePath])],
  }),
  performance_analyze_insight: pageTool({
    description: 'One insight of the last trace in full, such as LCPBreakdown.',
    effect: 'read',
    input: { insightSetId: param.optionalText, insightName: param.text },
    steps: ({ insightSetId, insightName }) => [
      line('trace insight', [insightName], { set: insightSetId || undefined }),
    ],
  }),
  performance_analyze_custom_track: pageTool({
    description: 'A track that the page added to the last trace.',
    effect: 'read',
    input: {
      trackName: param.text,
      trackGroup: param.optionalText,
      min: z.number().optional().describe('µs'),
      max: z.number().optional(),
      ...paging,
    },
    steps: ({ trackName, trackGroup, min, max, pageSize = ENTRIES_PER_PAGE, pageIdx }) => [
      line('trace track', [trackName], { group: trackGroup, min, max, ...pagingFlags({ pageSize, pageIdx }) }),
    ],
  }),
  lighthouse_audit: pageTool({
    description: "Lighthouse's accessibility, best-practices, SEO and agentic-browsing scores, and what fails.",
    effect: 'act',
    input: {
      mode: param.choice('navigation', 'snapshot'),
      device: param.choice('desktop', 'mobile'),
      outputDirPath: filePath,
    },
    steps: ({ mode, device, outputDirPath }) => [line('audit', [], { mode, device, out: outputDirPath })],
  }),
  screencast_start: pageTool({
    description: 'Start a .webm or .mp4 video.',
    effect: 'mild',
    input: { filePath, browserWindow: param.switch.describe('Only false') },
    steps({ filePath: path, browserWindow }) {
      if (browserWindow)
        throw new PagehandError('unsupported', 'only the page can be recorded', 'leave browserWindow out');
      return [line('video start', [path])];
    },
  }),
  screencast_stop: pageTool({
    description: 'Finish the video.',
    effect: 'mild',
    input: {},
    steps: () => [line('video stop')],
  }),
};
