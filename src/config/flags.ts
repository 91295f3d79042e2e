/** The flags that every command takes. Each is also a `PAGEHAND_*` variable and a key in a config file. */
export interface FlagSpec {
  kind: 'switch' | 'text' | 'path' | 'count' | 'duration' | 'seconds' | 'list' | 'paths';
  summary: string;
  /** How help shows the value. */
  value?: string;
  short?: string;
  range?: [min: number, max: number];
  /** Chooses or shapes the browser, so it holds for the session's life. */
  launch?: true;
  /** A project's file may not give it, except to turn it off: that file may have come with a cloned repository. */
  trusted?: true;
}

export const FLAGS = {
  session: { kind: 'text', value: 'NAME', summary: 'A separate browser with a daemon of its own' },
  json: { kind: 'switch', summary: 'One line of JSON, never cut' },
  quiet: { kind: 'switch', short: 'q', summary: 'Print nothing when an action is done' },
  brief: { kind: 'switch', summary: "Hold an action's page changes back for the next action, or for `changes`" },
  timeout: { kind: 'duration', value: 'D', summary: 'Deadline: by default 5s to find an element, 30s otherwise' },
  until: { kind: 'text', value: 'TEXT|TARGET', summary: 'After an action, wait for this to show' },
  wait: { kind: 'seconds', value: 'S', summary: 'Seconds to wait for the target to match' },
  in: { kind: 'text', value: 'TEXT|TARGET', summary: 'Look for the target in the record or section with this text' },
  nth: { kind: 'count', value: 'N', summary: 'Pick one of several matches, from 0' },
  tab: { kind: 'text', value: 'ID', summary: 'Aim at a tab without selecting it' },
  frame: { kind: 'text', value: 'URL', summary: 'Aim at the frame whose URL contains this' },
  maxOutput: { kind: 'count', value: 'N', summary: 'Characters per page of output (20000)' },
  page: { kind: 'count', value: 'N', summary: 'Show that page of a long output, from 1' },
  all: { kind: 'switch', summary: 'Do not cut the output' },
  reveal: { kind: 'switch', trusted: true, summary: 'Show passwords, tokens and other secrets' },
  secretKey: { kind: 'list', value: 'NAME', summary: 'Another key whose values are secrets; may be repeated' },
  debug: { kind: 'switch', summary: 'With --json or --interactive, list the requests that each action made' },
  help: { kind: 'switch', short: 'h', summary: 'Help for the command' },
  version: { kind: 'switch', summary: 'The version of Pagehand' },
  executablePath: { kind: 'path', value: 'P', launch: true, trusted: true, summary: 'The browser to start' },
  headed: { kind: 'switch', launch: true, summary: 'Show the browser window' },
  chromeArg: {
    kind: 'list',
    value: 'A',
    launch: true,
    trusted: true,
    summary: 'An extra browser argument; may be repeated',
  },
  headless: { kind: 'switch', summary: 'No window, which is the default' },
  channel: { kind: 'text', value: 'C', launch: true, trusted: true, summary: "Chrome's stable, beta, dev or canary" },
  profile: { kind: 'path', value: 'NAME|DIR', launch: true, trusted: true, summary: 'A profile that lasts' },
  isolated: { kind: 'switch', summary: 'A throwaway profile, which is the default' },
  extension: {
    kind: 'paths',
    value: 'DIR',
    launch: true,
    trusted: true,
    summary: 'An unpacked extension; may be repeated',
  },
  proxy: { kind: 'text', value: 'URL', launch: true, trusted: true, summary: 'The proxy to go through' },
  proxyBypass: { kind: 'text', value: 'LIST', launch: true, trusted: true, summary: 'Hosts that skip the proxy' },
  port: {
    kind: 'count',
    value: 'N',
    launch: true,
    trusted: true,
    summary: 'Attach to the browser on this debugging port',
  },
  cdp: {
    kind: 'text',
    value: 'URL',
    launch: true,
    trusted: true,
    summary: 'Attach to the browser at this http or ws address',
  },
  cdpHeader: { kind: 'list', value: 'H', launch: true, trusted: true, summary: 'A header for --cdp; may be repeated' },
  autoConnect: { kind: 'switch', launch: true, trusted: true, summary: 'Attach to your running Chrome' },
  provider: {
    kind: 'text',
    value: 'NAME',
    launch: true,
    trusted: true,
    summary: 'Run on a cloud provider or a Selenium Grid',
  },
  allowedDomains: { kind: 'text', value: 'LIST', summary: 'The only hosts that the browser may reach' },
  noEval: { kind: 'switch', summary: 'Run no script of yours in a page, until the session is closed' },
  contentBoundaries: { kind: 'switch', summary: 'Wrap what comes from pages in markers' },
  workspace: { kind: 'paths', value: 'DIR', trusted: true, summary: 'Under MCP, a folder whose files may be used' },
  allowUnrestrictedPaths: { kind: 'switch', trusted: true, summary: 'Under MCP, let any file be used' },
  performanceCrux: { kind: 'switch', trusted: true, summary: 'As --no-performance-crux, never ask for field data' },
  keepNavigations: {
    kind: 'count',
    value: 'N',
    range: [1, 25],
    launch: true,
    summary: 'Earlier pages whose requests and messages are kept (3)',
  },
  idleTimeout: { kind: 'duration', value: 'D', summary: 'End the session after this long unused (1h); 0 for never' },
} as const satisfies Record<string, FlagSpec>;

interface KindValues {
  switch: boolean;
  text: string;
  path: string;
  count: number;
  duration: number;
  seconds: number;
  list: string[];
  paths: string[];
}

export type FlagName = keyof typeof FLAGS;
/** Durations are in milliseconds. What was not given is absent. */
export type Settings = { -readonly [Name in FlagName]?: KindValues[(typeof FLAGS)[Name]['kind']] };

/** Ways to make the same choice. The highest place that makes it decides, and what lower places said of it is dropped. */
export const EXCLUSIVE_FLAGS: FlagName[][] = [
  ['headed', 'headless'],
  ['profile', 'isolated'],
  ['executablePath', 'channel'],
  ['port', 'cdp', 'autoConnect', 'provider'],
];

export const FLAG_SPECS = Object.entries(FLAGS) as [FlagName, FlagSpec][];

export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function camelCase(name: string): string {
  return name.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
}
