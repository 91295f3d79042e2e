/** The checks of `doctor`. None of them changes anything or costs money. */
import { mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { Connection } from '../cdp/connection.ts';
import { tooOld } from '../cdp/versions.ts';
import { forbidsSockets, socketForbidden } from '../ipc/sandbox.ts';
import { askDaemon } from '../ipc/daemon-link.ts';
import { hasCode, ignore, PagehandError, toPagehandError } from '../base/errors.ts';
import { privateDir } from '../store/files.ts';
import { PACKAGE_ROOT } from '../ipc/runtime.ts';
import { isAlive, readRecord } from '../ipc/session-record.ts';
import { Task } from '../base/task.ts';
import { formatBytes } from '../base/text.ts';
import { VERSION } from '../base/version.ts';
import type { Caller } from '../ipc/wire.ts';
import { addressOf } from './attach.ts';
import { Cloud } from './cloud/cloud.ts';
import { keptLeases } from './cloud/leases.ts';
import { askJson, connect, hostOf } from './connect.ts';
import type { Endpoint, LaunchRequest } from './endpoint.ts';
import { chooseBrowser, OTHER_BROWSER, shouldFetch } from './local/find-browser.ts';
import { checkFlags, sourceOf } from './launch.ts';
import { launchLocal } from './local/local.ts';
import { sweep } from './local/sweep.ts';

export interface Finding {
  check: string;
  ok: boolean;
  detail: string;
  remedy?: string;
}

type Check = (request: LaunchRequest, caller: Caller) => string | Promise<string>;

const CHECK_TIMEOUT_MS = 20_000;
const MIN_SPACE = 100e6;

const CHECKS: Record<string, Check> = {
  async runtime() {
    const { optionalDependencies } = (await Bun.file(`${PACKAGE_ROOT}/package.json`).json()) as Record<string, object>;
    const [pinned] = Object.values(optionalDependencies ?? {}) as string[];
    if (pinned === Bun.version) return `Pagehand ${VERSION} on Bun ${Bun.version}, ${process.platform} ${process.arch}`;
    throw new PagehandError(
      'runtime',
      `this is Bun ${Bun.version}, and Pagehand needs ${pinned}`,
      'install pagehand again, without --omit=optional',
    );
  },

  folders({ paths }) {
    if (forbidsSockets()) throw socketForbidden(paths.socket);
    [paths.home, paths.runDir].forEach(privateDir);
    rmSync(mkdtempSync(`${paths.runDir}/doctor-`), { recursive: true });
    const { bavail, bsize } = statfsSync(paths.home);
    if (bavail * bsize >= MIN_SPACE) return `${paths.home} is private and writable`;
    throw new PagehandError(
      'disk-full',
      `${paths.home} has ${formatBytes(bavail * bsize)} free`,
      'make room, or set PAGEHAND_HOME',
    );
  },

  async browser(request) {
    const { settings, env, paths, task } = request;
    if (sourceOf(settings)) return 'none is needed on this machine';
    const executablePath = chooseBrowser(settings, env, paths.home);
    if (!executablePath) throw new PagehandError('no-browser', 'no browser was found', OTHER_BROWSER);
    const scratch = mkdtempSync(`${privateDir(paths.runDir)}/doctor-`);
    try {
      const endpoint = await launchLocal({
        ...request,
        settings: { ...settings, executablePath, profile: undefined },
        paths: { ...paths, scratch },
      });
      const sandbox = process.getuid?.() === 0 ? ', without its sandbox as this is root' : '';
      const fetches = shouldFetch(settings, env, paths.home)
        ? '; a session first tries to fetch Chrome for Testing'
        : '';
      return `${supported(await productOf(endpoint, task))} starts from ${endpoint.description}${sandbox}${fetches}`;
    } finally {
      sweep({ ...paths, scratch });
    }
  },

  async endpoint(request) {
    const { settings, env, task } = request;
    checkFlags(settings);
    const source = sourceOf(settings);
    if (!source) return 'none is set, so Pagehand starts a browser of its own';
    if (source === 'provider') {
      const cloud = new Cloud(settings.provider, env, task.signal);
      const running = await cloud.running();
      return running
        ? `${cloud.name} answers, with ${running.length} running`
        : `${cloud.name} is set up; only a session can try it`;
    }
    const address = await addressOf(request);
    const where = hostOf(address.url);
    // A socket would put Chrome's dialog before the user.
    const answer = address.url.protocol === 'http:' && (await askJson(address, 'version', task.signal).catch(ignore));
    const asks = answer && answer.status === 404 && (await answer.text()) === '';
    if (source === 'autoConnect' || asks)
      return `something listens at ${where}; Chrome may ask before it lets a session in`;
    const transport = await connect(
      address,
      task,
      'start the browser with --remote-debugging-port, or correct the address',
    );
    const { product } = await new Connection(transport).root
      .send('Browser.getVersion', {}, task)
      .finally(() => transport.close());
    return `${supported(product)} answers at ${where}`;
  },

  async daemon({ settings, paths, task }, caller) {
    const session = settings.session ?? 'default';
    const record = readRecord(paths.record);
    task.waitingFor = `the daemon with pid ${record?.pid} to answer; if it is stuck, end that process`;
    const reply = await task.race(askDaemon(paths, ['status', '--json', '--session', session], caller));
    if (!reply && record && !record.ended && isAlive(record.pid))
      throw new PagehandError(
        'daemon',
        `pid ${record.pid} does not answer at ${paths.socket}`,
        `pagehand close --session ${session}`,
      );
    if (!reply) return `none runs for the session ${session}; the first command starts one`;
    const { version = VERSION } = (JSON.parse(reply.stdout) as { data?: { version?: string } }).data ?? {};
    if (version === VERSION) return `pid ${record?.pid} serves the session ${session}`;
    throw new PagehandError(
      'version-mismatch',
      `the session's daemon is still ${version}`,
      `pagehand close --session ${session}`,
    );
  },

  cloud({ paths }) {
    const ids = keptLeases(paths.home).map(({ provider, id }) => `${id} on ${provider}`);
    return ids.length > 0 ? `started here and not stopped: ${ids.join(', ')}` : 'no browser was left running from here';
  },
};

function supported(product: string): string {
  const problem = tooOld(product);
  if (problem) throw new PagehandError('unsupported', problem, `update it, or ${OTHER_BROWSER}`);
  return product;
}

async function productOf(endpoint: Endpoint, task: Task): Promise<string> {
  try {
    task.waitingFor = `${endpoint.description} to start`;
    return (await new Connection(endpoint.transport).root.send('Browser.getVersion', {}, task)).product;
  } catch (error) {
    throw hasCode(error, 'browser-gone') ? await endpoint.explainFailure() : error;
  } finally {
    await endpoint.release();
  }
}

export function examine(request: LaunchRequest, caller: Caller): Promise<Finding[]> {
  const findings = Object.entries(CHECKS).map(async ([check, run]): Promise<Finding> => {
    using task = new Task(Math.min(CHECK_TIMEOUT_MS, request.task.remaining));
    try {
      return { check, ok: true, detail: await run({ ...request, task }, caller) };
    } catch (thrown) {
      const { message, next } = toPagehandError(thrown);
      return { check, ok: false, detail: message, remedy: next };
    }
  });
  return Promise.all(findings);
}
