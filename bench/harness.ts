/** What every suite of the benchmark shares: the tools, the pages, and the way to time and to tabulate. */
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { PYTHON_DOCS } from '../scripts/setup.ts';
import { isolate } from './isolate.ts';

export const ROOT = resolve(import.meta.dir, '..');

export type ToolName = 'pagehand' | 'compiled' | 'agent-browser' | 'chrome-devtools' | 'playwright-cli';

export interface Timed {
  ms: number;
  /** Both streams, as an agent would get them. */
  output: string;
  ok: boolean;
}

export interface Row {
  name: string;
  unit: 'ms' | 'tokens' | 'MB' | 'chars' | 'round trips' | '%' | 'x';
  /** By tool or interface. A wrong result is `undefined`, and does not count. */
  values: Record<string, number | undefined>;
  /** At most this times the best peer. */
  ratio?: number;
  /** Or at most this, in the row's unit. */
  limit?: number;
}

export type Suite = (bench: Bench) => Promise<Row[]>;

export const tokens = (text: string): number => countTokens(text);

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number;
}

/** The median of `runs` samples, or nothing if any of them was wrong. */
export async function sample(
  runs: number,
  once: (run: number) => Promise<number | undefined>,
): Promise<number | undefined> {
  const values: number[] = [];
  for (let run = 0; run < runs; run++) {
    const value = await once(run);
    if (value === undefined) return undefined;
    values.push(value);
  }
  return median(values);
}

/** Proportional set size, in MB, of these processes and all that descend from them. */
export function memoryOf(...pids: number[]): number {
  const all = new Set(pids);
  const parents = Bun.spawnSync(['ps', '-eo', 'pid=,ppid=']).stdout.toString().trim().split('\n');
  for (let size = 0; size !== all.size;) {
    size = all.size;
    for (const line of parents) {
      const [pid, parent] = line.trim().split(/\s+/).map(Number) as [number, number];
      if (all.has(parent)) all.add(pid);
    }
  }
  return [...all].reduce((sum, pid) => sum + ownMemoryOf(pid), 0);
}

/** The same for one process alone. */
export function ownMemoryOf(pid: number): number {
  try {
    return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

export class Bench implements AsyncDisposable {
  /** The working folder, and every tool's home. */
  readonly dir = mkdtempSync(join(tmpdir(), 'phb-'));
  /** The one Chromium that every tool runs, with outside hosts unresolvable. */
  readonly browser = join(this.dir, 'chrome');
  readonly env: Record<string, string | undefined>;
  readonly programs: Record<ToolName, string>;
  /** Serves `/python/`, `/todomvc/` and `/admin/` from packages, and whatever `route` adds. */
  readonly origin: string;

  readonly #routes = new Map<string, (request: Request) => Response | Promise<Response>>();
  readonly #server: Bun.Server<undefined>;

  constructor(executable: string, compiledClient: string) {
    this.env = isolate(executable, this.dir, this.dir);
    const agentBrowser = `${ROOT}/bench/node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`;
    chmodSync(agentBrowser, 0o755);
    this.programs = {
      pagehand: `${ROOT}/bin/pagehand`,
      compiled: compiledClient,
      'agent-browser': agentBrowser,
      'chrome-devtools': `${ROOT}/node_modules/.bin/chrome-devtools`,
      'playwright-cli': `${ROOT}/bench/node_modules/.bin/playwright-cli`,
    };
    const folders = {
      python: PYTHON_DOCS,
      todomvc: `${ROOT}/node_modules/todomvc/examples`,
      admin: `${ROOT}/node_modules/admin-lte`,
    };
    this.#server = Bun.serve({
      hostname: '127.0.0.1',
      port: 0,
      idleTimeout: 0,
      fetch: async (request) => {
        const { pathname } = new URL(request.url);
        const handler = this.#routes.get(pathname);
        if (handler) return handler(request);
        const [, first = '', rest = ''] = /^\/([^/]*)(.*)/.exec(pathname) ?? [];
        const file = Bun.file(`${folders[first as keyof typeof folders]}${rest.replace(/\/$/, '/index.html')}`);
        return (await file.exists()) ? new Response(file) : new Response('not found', { status: 404 });
      },
    });
    this.origin = `http://localhost:${this.#server.port}`;
  }

  /** Returns the address. A string is served as HTML. */
  route(path: string, answer: string | ((request: Request) => Response | Promise<Response>)): string {
    const headers = { 'content-type': 'text/html; charset=utf-8' };
    this.#routes.set(path, typeof answer === 'string' ? () => new Response(answer, { headers }) : answer);
    return this.origin + path;
  }

  /** One process, timed from its start until its output has been read. */
  async run(tool: ToolName, ...argv: string[]): Promise<Timed> {
    const start = performance.now();
    const child = Bun.spawn([this.programs[tool], ...argv], {
      cwd: this.dir,
      env: this.env,
      stdin: 'ignore',
      stderr: 'pipe',
      timeout: 180_000,
    });
    const [stdout, stderr, exitCode] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return { ms: performance.now() - start, output: stdout + stderr, ok: exitCode === 0 };
  }

  /** Loads a page, starting the tool's browser if `cold`. */
  async open(tool: ToolName, url: string, cold = false): Promise<Timed> {
    if (tool === 'playwright-cli') return this.run(tool, cold ? 'open' : 'goto', url);
    if (tool !== 'chrome-devtools') return this.run(tool, 'open', url);
    const flags = [
      '--headless',
      '--isolated',
      '--executablePath',
      this.browser,
      '--no-usage-statistics',
      '--no-performance-crux',
    ];
    const started = cold ? await this.run(tool, 'start', ...flags) : undefined;
    const opened = await this.run(tool, 'navigate_page', '1', '--url', url);
    return { ...opened, ms: opened.ms + (started?.ms ?? 0) };
  }

  /** The process id of Pagehand's daemon. */
  async daemon(): Promise<number> {
    return (JSON.parse((await this.run('pagehand', 'status', '--json')).output) as { data: { pid: number } }).data.pid;
  }

  async close(tool: ToolName): Promise<void> {
    await this.run(tool, tool === 'chrome-devtools' ? 'stop' : 'close');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const tool of Object.keys(this.programs) as ToolName[]) await this.close(tool);
    await this.#server.stop(true);
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}
