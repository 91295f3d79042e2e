/** Names a source by a path that opens from the project's folder. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { oneLine, truncate } from '../../base/text.ts';
import { projectRoot } from '../../config/project.ts';
import type { Caller } from '../../ipc/wire.ts';

const MAX_NAME_LENGTH = 240;
/** How deep in a repository an app's own folder may be: `apps/web`. */
const MAX_APP_DEPTH = 2;
const MAX_FOLDERS = 500;
const MAX_FILE_BYTES = 2e6;
/** `webpack://shop/`, `turbopack:///` */
const BUNDLER_SCHEME = /^(?!https?:|file:)[\w-]{2,}:\/\/[^/]*\//;
/** Turbopack's `[project]/`, webpack's layer in `(app-pages-browser)/./`, and steps out of the build's folder. */
const BUNDLER_ROOT = /^(\[project\]\/|\([\w-]+\)\/(?=\.)|\.{0,2}\/)+/;
const ON_DISK = /^(file:\/\/\/?(?=[a-z]:)|file:\/\/|\/@fs\/(?=[a-z]:)|\/@fs(?=\/))/i;

/** The page's own script by its path, `/app.js`, and any other by its address. */
export function scriptName(url: string, pageUrl: string | undefined): string {
  return printable(withoutOrigin(url, pageUrl).replace(/^(data:[^,]*),.*/s, '$1'));
}

/** The folders of one caller. A name that matches no file there is given as the map has it. */
export class ProjectPaths {
  readonly #roots: string[];
  #appFolders?: string[];

  constructor(caller: Pick<Caller, 'cwd' | 'env'>) {
    this.#roots = [...new Set([caller.cwd, projectRoot(caller) ?? caller.cwd])];
  }

  /** `source` is as the map at `mapUrl` spells it. For a map inside a script, that is the script's address. */
  of(source: string, mapUrl: string): string {
    const resolved = URL.parse(source, mapUrl)?.href ?? source;
    const served = decoded(withoutOrigin(resolved, mapUrl).replace(/\?.*/s, ''));
    const spelled = source.replace(/\?.*/s, '').replaceAll('\\', '/');
    const absolute = [served.replace(ON_DISK, ''), spelled].filter((path) => /^([a-z]:)?\//i.test(path));
    const inProject = absolute.map((path) => this.#fromRoot(path)).find(Boolean);
    if (inProject) return printable(inProject);

    // The format resolves a source against its map, as Vite needs. Other tools spell it from the project's folder.
    const candidates = !spelled.includes('/')
      ? [served]
      : spelled.startsWith('../')
        ? [served, spelled]
        : [spelled, served];
    const names = candidates.map((path) => path.replace(BUNDLER_SCHEME, '').replace(BUNDLER_ROOT, ''));
    const onDisk = ON_DISK.test(served) ? served.replace(ON_DISK, '') : undefined;
    const outside = onDisk ?? (isAbsolute(spelled) && existsSync(spelled) ? spelled : undefined);
    return printable(outside ?? this.#find(names) ?? names[0] ?? source);
  }

  /** The text of a file that `of` named, if it is the project's. */
  async read(path: string): Promise<string | undefined> {
    const files = this.#roots.map((root) => resolve(root, path)).filter((file) => this.#fromRoot(file));
    const file = files.find((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
    return file && Bun.file(file).slice(0, MAX_FILE_BYTES).text();
  }

  #fromRoot(path: string): string | undefined {
    // Every served path would be inside the disk's root.
    const inside = this.#roots
      .filter((root) => root !== '/')
      .map((root) => relative(root, path))
      .find((each) => !/^\.\.|^([a-z]:)?[/\\]/i.test(each));
    return inside?.replaceAll('\\', '/');
  }

  #find(names: string[]): string | undefined {
    const paths = names.filter((name) => name !== '' && !name.split('/').includes('..'));
    const exists = (path: string): boolean => this.#roots.some((root) => existsSync(join(root, path)));
    // The server may put a prefix before the project's paths. What is left must still have a folder, or it could be any file.
    const unprefixed = paths.flatMap((path) => {
      const parts = path.split('/');
      if (parts.includes('node_modules')) return parts.slice(parts.indexOf('node_modules')).join('/');
      return parts.slice(2).map((_, index) => parts.slice(index + 1).join('/'));
    });
    const direct = [...paths, ...unprefixed].find(exists);
    if (direct) return direct;
    this.#appFolders ??= this.#roots.flatMap((root) => packagesIn(root));
    const inApps = new Set(
      paths.flatMap((path) => this.#appFolders?.map((app) => `${app}/${path}`) ?? []).filter(exists),
    );
    return inApps.size === 1 ? [...inApps][0] : undefined;
  }
}

/** The folders below `root` that have a package.json. */
function packagesIn(root: string): string[] {
  const found: string[] = [];
  let level = [''];
  for (let depth = 0; depth < MAX_APP_DEPTH; depth++) {
    level = level.flatMap((parent) => foldersIn(join(root, parent)).map((name) => `${parent}${name}/`));
    level = level.slice(0, MAX_FOLDERS);
    found.push(...level.filter((folder) => existsSync(join(root, folder, 'package.json'))));
  }
  return found.map((folder) => folder.slice(0, -1));
}

function foldersIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return entries.map(({ name }) => name).filter((name) => !/^(\.|node_modules$)/.test(name));
  } catch {
    // It may not be ours to read.
    return [];
  }
}

function withoutOrigin(url: string, other: string | undefined): string {
  const origin = URL.parse(other ?? '')?.origin;
  return url.startsWith(`${origin}/`) ? url.slice(origin?.length) : url;
}

function decoded(path: string): string {
  return path.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString());
}

function printable(name: string): string {
  return truncate(oneLine(name), MAX_NAME_LENGTH) || '(script)';
}
