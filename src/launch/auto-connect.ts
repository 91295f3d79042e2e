import { readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { hasCode, messageOf, PagehandError, usageError } from '../base/errors.ts';
import type { Settings } from '../config/flags.ts';
import type { Environment } from '../ipc/wire.ts';
import { dataFolders, KNOWN_BROWSERS, knownBrowser } from './local/known-browsers.ts';

const PORT_FILE = 'DevToolsActivePort';

/** The socket of the user's running browser, from the file that it writes when debugging is on. */
export async function runningBrowser({ channel, profile }: Settings, env: Environment): Promise<URL> {
  if (profile && !isAbsolute(profile))
    throw usageError("with --auto-connect, --profile is the path of the browser's data folder");
  const browsers = channel ? [knownBrowser(channel)] : KNOWN_BROWSERS;
  const folders = profile ? [profile] : browsers.flatMap((browser) => dataFolders(browser, env));
  const findings: string[] = [];
  for (const file of folders.map((folder) => `${folder}/${PORT_FILE}`)) {
    try {
      const { port, path } = parsePortFile(readFileSync(file, 'utf8'));
      for (const host of ['127.0.0.1', '::1'])
        if (await listens(host, port)) return new URL(`ws://${host === '::1' ? '[::1]' : host}:${port}${path}`);
      findings.push(`${file} names port ${port}, where nothing listens now`);
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) findings.push(`cannot read ${file}: ${messageOf(error)}`);
    }
  }
  throw new PagehandError(
    'attach-failed',
    ['found no running browser with remote debugging on', ...findings].join('; '),
    'in Chrome 144 or later, turn it on at chrome://inspect/#remote-debugging; for a browser started with --remote-debugging-port=N, use --port N',
  );
}

export function parsePortFile(text: string): { port: number; path: string } {
  const [port = '', path = '/devtools/browser'] = text.trim().split(/\s+/);
  if (!/^[1-9]\d{0,4}$/.test(port) || Number(port) > 65_535 || !path.startsWith('/'))
    throw new Error('it holds no port and path');
  return { port: Number(port), path };
}

/** A bare connection, which unlike a WebSocket puts no dialog before the user. */
async function listens(hostname: string, port: number): Promise<boolean> {
  try {
    (await Bun.connect({ hostname, port, socket: { data() {} } })).terminate();
    return true;
  } catch {
    return false;
  }
}
