/** The checks that stand before every command. */
import type { Allowlist } from '../../security/allowlist.ts';
import { PagehandError } from '../../base/errors.ts';
import type { Settings } from '../../config/flags.ts';
import { FolderGuard, localFileUrl } from '../../security/folder-guard.ts';
import type { SessionPaths } from '../../ipc/paths.ts';
import { DomainGuard } from './domain-guard.ts';
import { FileGuard } from './file-guard.ts';
import type { SessionHost } from '../../session/host.ts';
import { type Invocation, type Middleware } from '../../command/define.ts';
import { pathsOf, refusedMethod, urlsOf } from './resources.ts';
import { checkScripts } from './no-eval.ts';
import { forgetAllGuards, forgetGuards, type Guards, guardsInForce } from './session-guards.ts';

function checkFolders(invocation: Invocation, folders: FolderGuard): void {
  for (const path of pathsOf(invocation)) folders.requirePath(path);
  for (const url of urlsOf(invocation)) folders.requireUrl(url);
  const method = refusedMethod(invocation, 'folders');
  if (method)
    throw new PagehandError('blocked-path', `${method} could reach files outside the allowed folders`, 'pagehand help');
}

function checkDomains(invocation: Invocation, list: Allowlist): void {
  for (const url of urlsOf(invocation)) list.require(url);
  const method = refusedMethod(invocation, 'domains');
  if (method) throw new PagehandError('blocked-domain', `${method} could get round the allowed domains (${list.text})`);
}

/** For a first `open` the daemon launches ahead of every check. That browser is kept only if it has the right flags. */
async function settleGuards(host: SessionHost, paths: SessionPaths, settings: Settings): Promise<Guards> {
  let fits = false;
  try {
    const guards = guardsInForce(host, paths, settings);
    fits = !guards.list || host.early?.settings.allowedDomains !== undefined;
    return guards;
  } finally {
    if (host.early && !fits) {
      const { lost } = host;
      await host.stop();
      host.lost = lost;
    }
  }
}

export const enforceGuards: Middleware = async (invocation, context, next) => {
  const { host, caller, paths, settings, task } = context;
  const { command } = invocation;
  const folders = FolderGuard.of(caller);
  if (folders) checkFolders(invocation, folders);
  if (command.endsSession) return next().finally(() => (settings.all ? forgetAllGuards : forgetGuards)(paths));
  if (!host || command.scope === 'none' || command.scope === 'daemon') return next();

  const { list, noEval } = await settleGuards(host, paths, settings);
  if (noEval) settings.noEval = true;
  checkScripts(invocation, host, context.note);
  if (list) {
    // A browser that this command starts is bound from its launch.
    settings.allowedDomains = list.text;
    checkDomains(invocation, list);
  }
  const { current } = host;
  const files = current?.peek(FileGuard);
  using _ = folders ? undefined : files?.admit(urlsOf(invocation));
  const urls = folders ? [...urlsOf(invocation), ...(current?.browser.tabs.map(({ url }) => url) ?? [])] : [];
  // No web page can load a file, so a session that has had no local page needs no watching.
  const watchesFiles = folders && (files || urls.some(localFileUrl));
  if (command.restarts || !(list || watchesFiles)) return await next();

  const session = await host.ensure(invocation, context);
  if (list) await session.use(DomainGuard).restrict(list, task);
  if (watchesFiles) await session.use(FileGuard).confine(folders, task);
  return await next();
};
