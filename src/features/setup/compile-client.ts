import { accessSync, constants, existsSync, renameSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { PACKAGE_ROOT } from '../../ipc/runtime.ts';

/** Compiles the client into the package's `bin` folder, where it knows the way to the source. Returns its path. */
export async function compileClient(name: string): Promise<string> {
  const path = join(PACKAGE_ROOT, 'bin', name);
  const partial = `${PACKAGE_ROOT}/bin/.${process.pid}.exe`;
  try {
    accessSync(`${PACKAGE_ROOT}/bin`, constants.W_OK);
    await Bun.build({
      entrypoints: [`${PACKAGE_ROOT}/src/cli/native.ts`],
      compile: {
        outfile: partial,
        executablePath: process.execPath,
        autoloadDotenv: false,
        autoloadBunfig: false,
        autoloadPackageJson: true,
      },
      define: { BUN_FROM_ROOT: JSON.stringify(relative(PACKAGE_ROOT, process.execPath)) },
      bytecode: true,
      // So that a command loads only the code that it runs.
      format: 'esm',
      splitting: true,
      minify: true,
    });
    // The one that it replaces may be running. Windows then lets it be moved, but not replaced.
    if (process.platform === 'win32' && existsSync(path)) renameSync(path, `${PACKAGE_ROOT}/bin/.replaced.exe`);
    renameSync(partial, path);
    return path;
  } catch (error) {
    rmSync(partial, { force: true });
    const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new PagehandError(
      'write-failed',
      `cannot write ${path}: ${cause}`,
      'run it as the user who installed pagehand',
    );
  }
}
