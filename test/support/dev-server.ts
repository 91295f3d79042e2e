import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PACKAGES = ['react', 'react-dom', 'react-router', 'vue'];

export interface Served extends AsyncDisposable {
  /** `http://127.0.0.1:<port>` */
  origin: string;
}

/** Writes an app into `folder`, and edits it there. `app` is a folder to copy, or files by their paths. */
export function projectFiles(folder: string, app: string | Record<string, string>) {
  const read = (path: string): string => readFileSync(join(folder, path), 'utf8');
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  if (typeof app === 'string') cpSync(app, folder, { recursive: true });
  else for (const [path, text] of Object.entries(app)) write(path, text);
  return {
    read,
    write,
    /** Replaces the first `from` in a file, which a running dev server sends as a hot update. */
    edit(path: string, from: string, to: string): void {
      if (!read(path).includes(from)) throw new Error(`${path} has no ${from}`);
      write(
        path,
        read(path).replace(from, () => to),
      );
    },
    /** `src/cart.ts:17`, for the first line that has `text`. */
    place(path: string, text: string): string {
      const index = read(path)
        .split('\n')
        .findIndex((line) => line.includes(text));
      if (index < 0) throw new Error(`${path} has no ${text}`);
      return `${path}:${index + 1}`;
    },
  };
}

/**
 * Makes `folder` a Vite project, for React and Vue alike. Give the `cwd` of `cli()`, so that the paths in replies are the
 * project's. Requests for `/api` go on to `api`, an origin.
 */
export function viteProject(folder: string, app: string | Record<string, string>, { api = '' } = {}) {
  const files = projectFiles(folder, app);
  // A folder of its own, since Vite writes its cache there.
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  for (const name of PACKAGES) {
    const link = join(folder, 'node_modules', name);
    rmSync(link, { force: true });
    symlinkSync(join(import.meta.dir, '../../node_modules', name), link, 'junction');
  }

  /** The server also ends when this process does. */
  async function serve(mode: 'dev' | 'build'): Promise<Served> {
    const child = Bun.spawn(['node', join(import.meta.dir, 'vite.mjs'), mode, api], {
      cwd: folder,
      env: { ...process.env, NODE_ENV: undefined },
      stdin: 'pipe',
    });
    const { value } = await child.stdout.getReader().read();
    if (!value) throw new Error(`vite ${mode} exited ${await child.exited}`);
    return {
      origin: `http://127.0.0.1:${parseInt(Bun.stripANSI(Buffer.from(value).toString()))}`,
      [Symbol.asyncDispose]: async () => void (child.kill('SIGKILL'), await child.exited),
    };
  }

  return {
    ...files,
    /** Starts the dev server. */
    dev: (): Promise<Served> => serve('dev'),
    /** Builds the files as they now are, minified and with maps, and serves that. */
    build: (): Promise<Served> => serve('build'),
  };
}
