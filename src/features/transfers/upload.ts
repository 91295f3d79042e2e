/** Giving files to an input, to whatever opens a chooser, or to a drop zone. */
import { accessSync, constants, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { PageDocument } from '../../browser/frames/document.ts';
import { elementText, pin, type Pinned } from '../../browser/frames/element.ts';
import { tryCall, whyUnread, type Acted, type ReadBack } from '../actions/outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { click } from '../actions/pointer.ts';
import { GONE } from '../../cdp/errors.ts';
import { hasCode, ignoring, messageOf, PagehandError } from '../../base/errors.ts';
import type { FileInfo, FileInput } from '../../protocol/inspect-api.ts';
import type { Target } from '../../protocol/target.ts';
import type { Task } from '../../base/task.ts';
import { formatBytes, plural } from '../../base/text.ts';
import { accepts, typeOf } from './accept.ts';
import { browserSees } from './browser-files.ts';
import { dropFiles } from './drop.ts';
import { inputOf, type Chooser, type Choosers } from './choosers.ts';

const CHUNK = 3 * 1024 * 1024;
/** Bytes that are sent stay in the browser's memory. */
const MAX_SENT_BYTES = 500e6;

export interface LocalFile extends FileInfo {
  path: string;
  lastModified: number;
  directory: boolean;
}

export interface Uploaded extends Acted {
  files: FileInfo[];
  /** The target opened no chooser, and took the files by a drop. */
  dropped?: true;
}

interface Input {
  document: PageDocument;
  id: number;
}

/** Chrome would turn a path that it cannot read into an empty file. */
export function localFile(path: string): LocalFile {
  try {
    accessSync(path, constants.R_OK);
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) throw new Error('it is not a regular file');
    return {
      path,
      name: basename(path),
      size: stats.size,
      lastModified: stats.mtimeMs,
      directory: stats.isDirectory(),
    };
  } catch (error) {
    const cause = hasCode(error, 'ENOENT') ? `there is no file ${path}` : `cannot read ${path}: ${messageOf(error)}`;
    throw new PagehandError('read-failed', cause, 'check the path');
  }
}

export async function upload(
  page: TabScope,
  choosers: Choosers,
  target: Target,
  files: LocalFile[],
  { force = false, settle }: { force?: boolean; settle: () => Promise<void> },
): Promise<ReadBack<Uploaded>> {
  const { task } = page;
  const { document, ...found } = await page.actOn(target, async (holder, locator) => ({
    document: holder,
    ...(await holder.call('uploadState', [locator], task)),
  }));
  const input = found.input
    ? { document, id: found.input.id }
    : await openChooser(page, choosers, pin(document, found), files, settle);
  const { element } = found;
  if (Array.isArray(input)) {
    const unverified = 'the page read the dropped files, and has no input to read back';
    return async () => ({ element, files: input, dropped: true, unverified });
  }
  const wanted = await input.document.call('fileInput', [input.id], task);
  const subject = `${elementText(element)}${found.input ? '' : ' was clicked, and its chooser'}`;
  requireFit(subject, force ? { ...wanted, accept: '' } : wanted, files);
  const received = await giveFiles(input, files, task);
  const got = received ? requireAll(received.files ?? [], files) : files.map(({ name, size }) => ({ name, size }));
  return async () => {
    if (!received) return { element, files: got, unverified: whyUnread(page) };
    if (received.kept && (await tryCall(page, input.document, 'fieldValue', input.id))?.value !== '')
      return { element, files: got };
    return {
      element,
      files: got,
      unverified: 'the page emptied the input, as one does that keeps its own list or refuses the files',
    };
  };
}

export async function giveFiles(input: Input, files: LocalFile[], task: Task): ReturnType<typeof deliver> {
  const [byPath, inputHandle] = await Promise.all([
    canSee(input.document, files, task),
    input.document.element(input.id, task),
  ]);
  using handle = inputHandle;
  if (!byPath) await sendBytes(input, files, task);
  return await deliver(input, files, byPath ? handle.objectId : undefined, task);
}

/** The input behind the chooser that a click opens. Failing that, the files that the target took by a drop. */
async function openChooser(
  page: TabScope,
  choosers: Choosers,
  button: Pinned,
  files: LocalFile[],
  settle: () => Promise<void>,
): Promise<Input | FileInfo[]> {
  const { tab, task } = page;
  let opened: Chooser | undefined;
  using _ = choosers.opened.on((chooser) => {
    if (chooser.tab === tab && !opened) opened = Object.assign(chooser, { answered: true });
  });
  await click(page, button);
  const arrived = (): Chooser | undefined => {
    tab.requireResponsive();
    return opened;
  };
  // What the click started may yet open one.
  if (!arrived()) await settle();
  const mayDrop = !arrived() && !button.document.gone && (await canSee(button.document, files, task));
  const taken = mayDrop
    ? await dropFiles(page.with({ wait: 0 }), button, files).catch(ignoring('stale', 'hidden', 'covered'))
    : undefined;
  if (taken) return requireAll(taken, files);
  const chooser = await tab.browser.activity.changed.until(arrived, task, page.waitMs);
  if (chooser) return { document: chooser.document, id: await inputOf(chooser, task) };
  throw new PagehandError(
    'no-chooser',
    `${button.typed} is not a file input; it was clicked, and no file chooser opened${mayDrop ? ', nor did it take the files by a drop' : ''}`,
    'aim at the input itself, hidden or not: pagehand upload "input[type=file]" <file>',
  );
}

function requireFit(subject: string, { multiple, accept, directory }: FileInput, files: LocalFile[]): void {
  const misfit = (cause: string, next?: string): PagehandError => new PagehandError('wrong-files', cause, next);
  const odd = files.find((file) => file.directory !== directory);
  if (odd) throw misfit(`${subject} takes ${directory ? 'a folder' : 'files'}, and ${odd.path} is not one`);
  if (files.length > 1 && (!multiple || directory))
    throw misfit(`${subject} takes one ${directory ? 'folder' : 'file'}, and ${files.length} were given`);
  const refused = directory ? undefined : files.find(({ name }) => !accepts(accept, name));
  if (refused) throw misfit(`${subject} accepts ${accept}, and not ${refused.name}`, 'add --force to give it anyway');
}

/** By their paths when the input's `objectId` is given, and otherwise from the bytes that were sent. */
async function deliver(
  { document, id }: Input,
  files: LocalFile[],
  objectId: string | undefined,
  task: Task,
): Promise<{ files?: FileInfo[]; kept: boolean } | undefined> {
  const give = (): Promise<unknown> => {
    const paths = files.map(({ path }) => path);
    if (objectId)
      return document.frame.tab.send(document.cdp, 'DOM.setFileInputFiles', { objectId, files: paths }, task);
    const described = files.map(({ name, lastModified }) => ({ name, lastModified, type: typeOf(name) }));
    return document.call('giveFiles', [id, described], task);
  };
  // Calls run in the order sent. A page that answers with a dialog or by leaving has had its event.
  const [, , received] = await Promise.all([
    document.call('expectFiles', [id], task),
    give().catch(ignoring('dialog')),
    document.call('receivedFiles', [id], task).catch(ignoring('dialog', ...GONE)),
  ]);
  return received;
}

function requireAll(got: FileInfo[], files: LocalFile[]): FileInfo[] {
  if (
    files.some(({ directory }) => directory) ? got.length === 0 : !Bun.deepEquals(got.map(sizeOf), files.map(sizeOf))
  ) {
    const instead = got.map(({ name, size }) => `${name} (${formatBytes(size)})`).join(', ') || 'no file';
    throw new PagehandError('not-uploaded', `the page got ${instead} in place of ${plural(files.length, 'file')}`);
  }
  return got;
}

const sizeOf = ({ size }: FileInfo): number => size;

/** A browser on a local port may be in a container, and a confined one may be kept out of some folders. */
async function canSee(document: PageDocument, files: LocalFile[], task: Task): Promise<boolean> {
  const { remote, attached, confinedTo } = document.frame.tab.browser.endpoint;
  if (remote || !(attached || confinedTo)) return !remote;
  const seen = files.map(async ({ path, size, directory }) => directory || browserSees(document, path, size, task));
  return (await Promise.all(seen)).every(Boolean);
}

async function sendBytes({ document, id }: Input, files: LocalFile[], task: Task): Promise<void> {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const excess = files[0]?.directory
    ? 'a folder'
    : total > MAX_SENT_BYTES && `more than ${formatBytes(MAX_SENT_BYTES)}`;
  if (excess) throw new PagehandError('unsupported', `the browser is on another machine, and cannot be sent ${excess}`);
  for (const [index, { path, name, size }] of files.entries()) {
    task.waitingFor = `${name} to reach the browser`;
    for (let offset = 0; offset === 0 || offset < size; offset += CHUNK) {
      const chunk = Bun.file(path).slice(offset, offset + CHUNK);
      await document.call('addBytes', [id, index, offset, (await chunk.bytes()).toBase64()], task);
    }
  }
}
