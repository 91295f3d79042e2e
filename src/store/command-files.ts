/** The one way in which a command reads and writes the caller's files. */
import { accessSync, constants, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CallerStreams } from '../ipc/caller-streams.ts';
import { PagehandError, usageError } from '../base/errors.ts';
import { decodeText, FileReplacement, privateDir, unreadable, unwritable } from './files.ts';
import type { SessionPaths } from '../ipc/paths.ts';
import { formatBytes } from '../base/text.ts';
import type { Caller } from '../ipc/wire.ts';
import type { Redactor } from '../security/redactor.ts';
import { isOfKind, markAsOurs } from './existing-files.ts';
import { FILE_KINDS, type FileKind, type FileKindSpec } from './file-kinds.ts';

const MAX_INPUT_BYTES = 200e6;
const NOTE_EVERY_CAPTURES = 500;
const LINE_FEED = 0x0a;
const DESCRIPTOR = /^(-|\/dev\/(std(in|out|err)|fd\/\d+|tty)|\/proc\/self\/.*)$/;
const STDOUT = /^(-|\/dev\/(stdout|fd\/1)|\/proc\/self\/fd\/1)$/;

type Piece = string | Uint8Array;
type Content = Piece | Iterable<Piece> | AsyncIterable<Piece>;

declare const CHECKED: unique symbol;
/** A place that may be written to. Only `CommandFiles` makes one, so no write gets past its checks. */
export interface Output {
  path: string;
  kind: FileKind;
  [CHECKED]: true;
}

interface Options {
  caller: Caller;
  paths: SessionPaths;
  redactor: Redactor;
  streams: CallerStreams;
  force: boolean;
  note(text: string): void;
}

/** A descriptor means another file in each process, and a pipe may block for good. So the client opens these. */
export function isCallerStream(path: string): boolean {
  return DESCRIPTOR.test(path) || (existsSync(path) && !statSync(path).isFile() && !statSync(path).isDirectory());
}

export function isFolder(path: string): boolean {
  return /[/\\]$/.test(path) || (existsSync(path) && statSync(path).isDirectory());
}

/** The same for every name of one file. */
function identityOf(path: string): string {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return stats ? `${stats.dev}:${stats.ino}` : path;
}

export class CommandFiles {
  /** A file went to the caller's standard output, so the reply must not. */
  usedStdout = false;
  #notedCount = 0;
  readonly #inputs = new Set<string>();
  readonly #outputs = new Set<string>();

  constructor(private readonly options: Options) {}

  get force(): boolean {
    return this.options.force;
  }

  addInput(path: string): void {
    if (!isCallerStream(path)) this.#inputs.add(identityOf(path));
  }

  /** For a file that the browser or a child process opens by its path. */
  requireOnDisk(path: string): string {
    if (isCallerStream(path)) throw unreadable(path, 'it is not a regular file');
    return path;
  }

  async read(path: string, limit = MAX_INPUT_BYTES): Promise<Uint8Array> {
    this.addInput(path);
    const tooLarge = (): PagehandError =>
      new PagehandError('too-large', `${path} is past the limit of ${formatBytes(limit)}`);
    const isStream = isCallerStream(path);
    if (!isStream && Bun.file(path).size > limit) throw tooLarge();
    const bytes = await (isStream ? this.options.streams.read(path, limit + 1) : Bun.file(path).bytes()).catch(
      (error: unknown) => Promise.reject(unreadable(path, error)),
    );
    if (bytes.length > limit) throw tooLarge();
    if (isStream && bytes.length === 0) throw usageError(`nothing came from ${path === '-' ? 'standard input' : path}`);
    return bytes;
  }

  async readText(path: string, limit?: number): Promise<string> {
    return decodeText(await this.read(path, limit), path);
  }

  /** The path given, or a new name such as `trace-<time>.json` in that folder or in our own. */
  capturePath(given: string | undefined, name: string, extension = ''): string {
    if (given !== undefined && !isFolder(given)) return given;
    const time = new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
    const folder = given ?? privateDir(join(privateDir(this.options.paths.home), 'captures'));
    const count = given === undefined ? readdirSync(folder).length + 1 : 1;
    if (count % NOTE_EVERY_CAPTURES === 0) this.options.note(`${folder} has ${count} files, and only you can empty it`);
    return join(folder, `${name}-${time}${extension}`);
  }

  /** Ask before the work begins, so that a refusal costs nothing. */
  output(path: string, kind: FileKind): Output {
    const { caller, force, paths } = this.options;
    if (isCallerStream(path)) {
      if (STDOUT.test(path) && !caller.streamsOutput)
        throw usageError(`${path} is standard output, which carries the replies here`, 'name a file');
      return { path, kind } as Output;
    }
    const identity = identityOf(path);
    const refusal = (why: string): PagehandError =>
      new PagehandError('file-exists', `${path} ${why}`, 'choose another path, or add --force to replace it');
    if (this.#outputs.has(identity))
      throw usageError(`${path} is named for two outputs`, 'give each a path of its own');
    this.#outputs.add(identity);
    if (!force && this.#inputs.has(identity)) throw refusal('is an input of this command');
    try {
      if (!force && existsSync(path) && !isOfKind(path, kind, paths.home))
        throw refusal(`exists, and is not ${FILE_KINDS[kind].label}`);
      mkdirSync(dirname(path), { recursive: true });
      accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
    } catch (error) {
      throw unwritable(path, error);
    }
    return { path, kind } as Output;
  }

  /** As `output`, for an input that the user asked to have rewritten. */
  rewrite(path: string, kind: FileKind): Output {
    return { path: this.requireOnDisk(path), kind } as Output;
  }

  /** Writes the file whole or not at all, without its secrets, and returns its size. */
  async write({ path, kind }: Output, content: Content): Promise<number> {
    const { redactor, streams, paths, note } = this.options;
    const spec: FileKindSpec = FILE_KINDS[kind];

    let pieces = spec.verbatim ? piecesOf(content) : redacted(content, redactor, spec.binary);
    if (kind === 'trace' && /\.gz$/i.test(path)) pieces = compressed(pieces);
    let size = 0;
    try {
      using file = isCallerStream(path) ? undefined : new FileReplacement(path, spec.private && 0o600);
      for await (const piece of pieces) {
        size += Buffer.byteLength(piece);
        if (file) file.write(piece);
        else await streams.write(STDOUT.test(path) ? '-' : path, Buffer.from(piece));
      }
      file?.commit();
      if (file && !spec.signature) markAsOurs(path, paths.home);
    } catch (error) {
      throw unwritable(path, error);
    }
    this.usedStdout ||= STDOUT.test(path);
    if (!spec.verbatim && redactor.count > this.#notedCount && !path.startsWith(paths.scratch)) {
      note(`secrets in ${path} are hidden; --reveal saves them as they were`);
      this.#notedCount = redactor.count;
    }
    return size;
  }
}

const isPiece = (content: Content): content is Piece => typeof content === 'string' || content instanceof Uint8Array;

async function* piecesOf(content: Content): AsyncGenerator<Piece> {
  yield* isPiece(content) ? [content] : content;
}

/** A stream is redacted by whole lines, since a piece may end inside a secret. */
async function* redacted(content: Content, redactor: Redactor, isBinary?: true): AsyncGenerator<Piece> {
  if (isPiece(content)) return yield typeof content === 'string' ? redactor.text(content) : redactor.bytes(content);
  const held: Uint8Array[] = [];
  for await (const piece of content) {
    const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
    const end = bytes.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) yield redactor.bytes(Buffer.concat([...held.splice(0), bytes.subarray(0, end)]), isBinary);
    held.push(bytes.subarray(end));
  }
  yield redactor.bytes(Buffer.concat(held), isBinary);
}

async function* compressed(pieces: AsyncIterable<Piece>): AsyncGenerator<Piece> {
  const [{ pipeline }, { createGzip }] = await Promise.all([import('node:stream'), import('node:zlib')]);
  yield* pipeline(pieces, createGzip({ level: 1 }), () => {});
}
