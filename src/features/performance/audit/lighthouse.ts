/** Runs Lighthouse, in a child process. Its protocol calls go through the daemon, so no port is opened. */
import { EventEmitter } from 'node:events';
import { desktopConfig, generateReport, navigation, snapshot, type Flags } from 'lighthouse';
import { messageOf, PagehandError } from '../../../base/errors.ts';
import { serveJob, type Parent } from '../../shared/child-process.ts';
import { digest } from './digest.ts';
import type { AuditJob } from './report.ts';

type LighthousePage = Parameters<typeof snapshot>[0];

const CATEGORIES = ['accessibility', 'best-practices', 'seo', 'agentic-browsing'];

/** As much of Puppeteer's session as Lighthouse uses. */
class RelayedSession extends EventEmitter {
  constructor(
    private readonly sessionId: string,
    private readonly parent: Parent<AuditJob>,
  ) {
    super();
    this.setMaxListeners(0);
  }

  id(): string {
    return this.sessionId;
  }

  send(method: string, params?: object): Promise<unknown> {
    return this.parent.ask({ sessionId: this.sessionId, method, params });
  }

  /** The daemon does that, however the run ends. */
  async detach(): Promise<void> {}
}

function pageOver(parent: Parent<AuditJob>, rootId: string): LighthousePage {
  const sessions = new Map<string, RelayedSession>();
  const sessionOf = (id: string): RelayedSession =>
    sessions.getOrInsertComputed(id, () => new RelayedSession(id, parent));
  parent.onPageEvent(({ sessionId, method, params }) => {
    const session = sessionOf(sessionId);
    if (method === 'Target.attachedToTarget')
      session.emit('sessionattached', sessionOf((params as { sessionId: string }).sessionId));
    session.emit(method, params);
    session.emit('*', method, params);
  });
  const page = {
    url: () => parent.ask({ url: true }),
    target: () => ({ createCDPSession: async () => sessionOf(rootId) }),
  };
  return page as unknown as LighthousePage;
}

// Lighthouse leaves calls to frames that have gone unhandled, and takes no harm from their failure.
process.on('unhandledRejection', () => {});

serveJob<AuditJob>(async ({ mode, device, performance, url, sessionId }, parent) => {
  const flags: Flags = {
    onlyCategories: performance ? ['performance', ...CATEGORIES] : CATEGORIES,
    logLevel: 'silent',
    // It would delete the site's service workers, caches and files.
    disableStorageReset: true,
    disableFullPageScreenshot: true,
  };
  const options = { flags, config: device === 'desktop' ? desktopConfig : undefined };
  const page = pageOver(parent, sessionId);
  const failed = (cause: string): PagehandError => new PagehandError('audit-failed', `Lighthouse: ${cause}`);
  const run = await (mode === 'snapshot' ? snapshot(page, options) : navigation(page, url, options)).catch(
    (error: { friendlyMessage?: string }) => {
      throw failed(error.friendlyMessage ?? messageOf(error));
    },
  );
  if (!run || run.lhr.runtimeError) throw failed(run?.lhr.runtimeError?.message ?? 'it gave no result');
  parent.progress('writing the reports');
  return { ...digest(run.lhr), html: generateReport(run.lhr, 'html'), json: generateReport(run.lhr, 'json') };
});
