/** The names of things that Pagehand keeps in a folder of its own. */
import { readdirSync } from 'node:fs';
import { hasCode, usageError } from '../base/errors.ts';
import { printable, truncate } from '../base/text.ts';

/** In bytes, of which a file name may have 255. */
const MAX_NAME_LENGTH = 200;
/** What every file system takes as one plain file name. */
const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_@+=,. -]*$/u;

/** Returns `name`, which cannot lead out of a folder. `what` is its kind, such as `state`. */
export function checkName(name: string, what: string): string {
  if (NAME.test(name) && Buffer.byteLength(name.normalize()) <= MAX_NAME_LENGTH) return name;
  throw usageError(
    `${JSON.stringify(truncate(printable(name), 80))} is not a name for a ${what}`,
    `use letters, digits and _ - . @, up to ${MAX_NAME_LENGTH} bytes and starting with a letter or digit`,
  );
}

export function namedPath(folder: string, name: string, what: string): string {
  return `${folder}/${checkName(name, what).normalize()}.json`;
}

/** A `<name|file>` is a file when it ends in `.json`, starts with `/` or `./`, or has a folder and an extension. */
export function namesFile(word: string): boolean {
  return /\.json$|^(\.|[a-z]:)?[/\\]|[/\\][^/\\.][^/\\]*\.\w+$/i.test(word);
}

export function listNames(folder: string): string[] {
  try {
    const names = readdirSync(folder).flatMap((file) => (file.endsWith('.json') ? file.slice(0, -'.json'.length) : []));
    return names.filter((name) => NAME.test(name)).toSorted();
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return [];
    throw error;
  }
}
