import { isCallerStream } from './command-files.ts';
import { existsSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { hasCode, PagehandError, usageError } from '../base/errors.ts';
import { privateDir, writeWhole } from './files.ts';
import { MAX_FILE_BYTES } from './json-file.ts';
import { listNames, namedPath, namesFile } from './stored-names.ts';
import { formatBytes } from '../base/text.ts';

export { checkName } from './stored-names.ts';

/** A folder under the home folder that keeps JSON files by name, for their owner's eyes only. */
export class NamedStore {
  readonly folder: string;

  /** `what` is the kind of thing kept, such as `state`. */
  constructor(
    private readonly home: string,
    folder: string,
    private readonly what: string,
  ) {
    this.folder = `${home}/${folder}`;
  }

  get names(): string[] {
    return listNames(this.folder);
  }

  pathOf(name: string): string {
    return namedPath(this.folder, name, this.what);
  }

  /** The path for a `<name|file>`. */
  locate(word: string, cwd: string): string {
    if (word === '-') return word;
    if (namesFile(word)) return resolve(cwd, word);
    try {
      return this.pathOf(word);
    } catch (error) {
      throw hasCode(error, 'usage') ? usageError(error.message, `${error.next}; a file's name ends in .json`) : error;
    }
  }

  /** Returns `path`, which must exist. A miss in the store lists what is there. */
  require(path: string): string {
    if (isCallerStream(path) || existsSync(path)) return path;
    const { what, folder } = this;
    if (dirname(path) !== folder) throw new PagehandError('not-found', `there is no file ${path}`, 'check the path');
    const name = path.slice(folder.length + 1, -'.json'.length);
    const saved = this.names.slice(0, 20).join(', ');
    throw new PagehandError(
      'not-found',
      `there is no ${what} named ${name}; ${saved ? `there are: ${saved}` : 'none is saved'}`,
    );
  }

  /** The content for `path`, with the store made ready to hold it. */
  prepare(path: string, value: unknown): Buffer {
    const content = Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
    if (content.length > MAX_FILE_BYTES) {
      const sizes = `${formatBytes(content.length)}, and one over ${formatBytes(MAX_FILE_BYTES)} cannot be read again`;
      throw new PagehandError('too-large', `the ${this.what} would take ${sizes}`);
    }
    if (dirname(path) === this.folder) [this.home, this.folder].forEach(privateDir);
    return content;
  }

  write(path: string, value: unknown): void {
    writeWhole(path, this.prepare(path, value), 0o600);
  }

  delete(name: string): void {
    rmSync(this.require(this.pathOf(name)));
  }
}
