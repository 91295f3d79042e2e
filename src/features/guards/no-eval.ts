/** `--no-eval`. Steps of scripts and flows and MCP's tools are all commands, so each of them comes by here. */
import { PagehandError } from '../../base/errors.ts';
import type { Invocation } from '../../command/define.ts';
import type { SessionHost } from '../../session/host.ts';
import { urlsOf } from './resources.ts';

/** Any other address holds its own markup, names a file that the caller can write, or is one of the browser's consoles. */
const SERVED = /^(https?:|about:blank$)/;

/** Browsers that were given a script before the guard was on. It may have left a timer, a rule or an init script. */
const scripted = new WeakSet<object>();

export function checkScripts(invocation: Invocation, host: SessionHost, note: (text: string) => void): void {
  const script = scriptIn(invocation);
  if (invocation.command.restarts) scripted.delete(host);
  if (!invocation.settings.noEval) return void (script && scripted.add(host));
  if (script)
    throw new PagehandError(
      'blocked-script',
      `--no-eval forbids ${script}, which could run a script of yours in a page`,
      'read with snapshot, get or extract, and act with click, fill and the like',
    );
  if (scripted.delete(host) && host.current)
    note('a script that was given before --no-eval may still run; pagehand restart ends it');
}

function scriptIn(invocation: Invocation): string | undefined {
  const { name, command, input } = invocation;
  const declared = command.runsScript === true ? name : command.runsScript?.(input);
  const address = urlsOf(invocation).find((url) => !SERVED.test(url));
  return declared ?? (address && `a ${address.split(':')[0]}: address`);
}
