import { accessSync, constants, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { elementText } from '../../browser/frames/element.ts';
import { formatDuration } from '../../base/duration.ts';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { formatBytes, oneLine } from '../../base/text.ts';
import { Choosers } from './choosers.ts';
import { downloadData, Downloads, downloadText, type Download } from './downloads.ts';
import type { Uploaded } from './upload.ts';
import { readBack } from '../actions/commands.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Middleware } from '../../command/define.ts';

const MAX_NAMED_FILES = 10;
/** Kept back from the deadline, so that the error can say how far a download has come. */
const MARGIN_MS = 150;

function uploadedText({ element, files, dropped }: Uploaded): string {
  const named = files.slice(0, MAX_NAMED_FILES).map(({ name, size }) => `${oneLine(name)} (${formatBytes(size)})`);
  const rest = files.length > MAX_NAMED_FILES ? ` and ${files.length - MAX_NAMED_FILES} more` : '';
  return `uploaded ${named.join(', ')}${rest} to ${elementText(element)}${dropped ? ' by a drop' : ''}`;
}

/** An action or a script may open a file chooser. */
export const holdChoosers: Middleware = async (
  { command: { scope, effect, sideEffects } },
  { host, settings },
  next,
) => {
  const session = scope === 'tab' && (effect === 'act' || sideEffects) ? host?.current : undefined;
  const tab = settings.tab === undefined ? session?.browser.selected : session?.browser.tab(settings.tab);
  using _ = tab && session?.use(Choosers).hold(tab);
  return await next();
};

export const transfers = group({
  title: 'Act',
  features: [Downloads, Choosers],

  commands: {
    upload: command({
      summary: 'Give files to a file input, hidden or not, a button that opens a chooser, or a drop zone.',
      details:
        'The files must exist and fit the input, and the page must be seen to get them. An input with webkitdirectory takes one folder. A page that uses showOpenFilePicker cannot be answered.',
      scope: 'tab',
      effect: 'act',
      input: () => ({
        target: arg.target(),
        file: arg.inputFile().array(),
        force: arg.switch().describe("Give files that the input's accept list leaves out"),
      }),
      positional: ['target', 'file'],
      examples: ['e7 photo.png', '"text=Attach files" a.pdf b.pdf'],
      async run({ target, file, force }, context) {
        const { page, session, settle, files } = context;
        const { localFile, upload } = await import('./upload.ts');
        const local = file.map((path) => localFile(files.requireOnDisk(path)));
        return readBack(upload(page, session.use(Choosers), target, local, { force, settle }), context);
      },
      text: uploadedText,
      unverified: ({ unverified }) => unverified,
    }),
    'download-path': command({
      summary: 'Choose the folder for downloads, or show it.',
      details: 'The folder is made if need be. "off" goes back to the default.',
      scope: 'session',
      effect: 'act',
      input: () => ({ dir: arg.folder().optional() }),
      positional: ['dir'],
      examples: ['./downloads'],
      run({ dir }, { session, browser, caller }) {
        const downloads = session.use(Downloads);
        if (dir) downloads.chosenFolder = dir === resolve(caller.cwd, 'off') ? undefined : writableFolder(dir);
        const { attached, remote } = browser.endpoint;
        return { path: attached && !remote ? (downloads.chosenFolder ?? null) : downloads.folder };
      },
      text: ({ path }) => `downloads go to ${path ?? "the browser's own folder"}`,
    }),
    'wait download': command({
      summary: 'Wait for a download to end, and give its path.',
      details: 'One that ended since the last action began counts. Several are given in turn.',
      scope: 'session',
      effect: 'read',
      step: { kind: 'wait' },
      input: () => ({ ms: arg.duration().optional() }),
      positional: ['ms'],
      timeout: ({ ms }) => ms,
      async run(_, { session, browser, task, settings }) {
        const { all, changed } = session.use(Downloads);
        const { lastActionAt: since, contextId } = browser.tab(settings.tab);
        const ours = (): Download[] => all.filter(({ tab }) => tab.contextId === contextId);
        const running = (): Download[] => ours().filter(({ endedAt }) => endedAt === undefined);
        const next = (): Download | undefined => {
          const ended = ours().filter(({ endedAt = -1 }) => endedAt >= since);
          return ended.find(({ awaited }) => !awaited) ?? (running().length === 0 ? ended.at(-1) : undefined);
        };
        const waitMs = Math.max(0, task.remaining - MARGIN_MS);
        const download = await changed.until(next, task, waitMs);
        if (!download) {
          const what = running().map(downloadText).join(', ') || 'a download; none has begun';
          const waited = formatDuration(Math.floor(waitMs / 100) * 100);
          throw new PagehandError('timeout', `timed out after ${waited} waiting for ${what}`, 'pagehand events');
        }
        download.awaited = true;
        if (download.state !== 'completed') throw new PagehandError('download-failed', downloadText(download));
        return { download: downloadData(download), text: downloadText(download) };
      },
      text: ({ text }) => text,
      json: ({ download }) => ({ data: download }),
    }),
  },
});

function writableFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true });
    accessSync(path, constants.W_OK);
    return path;
  } catch (error) {
    throw new PagehandError(
      'write-failed',
      `cannot save files in ${path}: ${messageOf(error)}`,
      'choose another folder',
    );
  }
}
