/** What to do about a browser that stopped while it started. */
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { quote } from 'shlex';
import { OTHER_BROWSER } from './find-browser.ts';

const NO_SANDBOX =
  /No usable sandbox|SUID sandbox helper|Failed to move to new namespace|setuid sandbox is not running/;
const REMEDIES: [RegExp, string][] = [
  [/error while loading shared libraries/, 'pagehand install --with-deps'],
  [/Missing X server|cannot open display/i, 'leave out --headed, or run under a display such as xvfb-run'],
  [
    /non-default data directory/,
    'Chrome cannot be driven on its everyday profile: use --auto-connect, or --profile NAME',
  ],
  [
    /existing browser session|profile appears to be in use/i,
    'quit the browser that has the profile, or use another --profile',
  ],
  [
    /SingletonLock: Permission denied/,
    'this browser may not write to that folder: use another --profile, or run: pagehand install --browser',
  ],
];
const CAP_SYS_ADMIN = 1n << 21n;
const SETUID = 0o4000;

export function remedyFor(output: string, executable: string, canSetuid = setuidWorks()): string {
  if (NO_SANDBOX.test(output)) return sandboxRemedy(output, executable, canSetuid);
  return REMEDIES.find(([pattern]) => pattern.test(output))?.[1] ?? OTHER_BROWSER;
}

/** Where user namespaces are refused, as on Ubuntu from 23.10, Chrome uses a setuid `chrome-sandbox` beside itself. */
function sandboxRemedy(output: string, executable: string, canSetuid: boolean): string {
  const folder = dirname(realpathSync(executable));
  const [helper, shipped] = [`${folder}/chrome-sandbox`, `${folder}/chrome_sandbox`];
  const keep = 'give Chrome its sandbox helper, once:';
  if (canSetuid) {
    const present = statSync(helper, { throwIfNoEntry: false });
    if (present && (present.uid !== 0 || !(present.mode & SETUID)))
      return `${keep} sudo chown root ${quote(helper)} && sudo chmod 4755 ${quote(helper)}`;
    if (!present && existsSync(shipped)) return `${keep} sudo install -m 4755 ${quote(shipped)} ${quote(helper)}`;
    if (output.includes('chromium-sandbox')) return `${keep} sudo apt-get install chromium-sandbox`;
  }
  return "Chrome's sandbox cannot work here, as in most containers; for pages that you trust, add --chrome-arg=--no-sandbox";
}

/** A container takes these rights away from everything in it. */
function setuidWorks(): boolean {
  if (process.platform !== 'linux') return false;
  const status = readFileSync('/proc/self/status', 'utf8');
  const bounds = BigInt(`0x${/^CapBnd:\t(\w+)/m.exec(status)?.[1] ?? 0}`);
  return (bounds & CAP_SYS_ADMIN) !== 0n && !/^NoNewPrivs:\t1/m.test(status);
}
