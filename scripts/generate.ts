/** Writes the files that derive from the catalog. A test fails when one is stale. */
import { writeWhole } from '../src/store/files.ts';
import { PACKAGE_ROOT } from '../src/ipc/runtime.ts';
import { libraryCode, libraryTypes } from './generate/library.ts';

import { reference, skillReference } from './generate/reference.ts';

/** Each file's content, by its path in the package. */
export async function generated(): Promise<Record<string, string>> {
  return {
    'docs/commands.md': reference(),
    'skills/pagehand/references/commands.md': skillReference(),

    'library/index.js': await libraryCode(),
    'library/index.d.ts': await libraryTypes(),
  };
}

if (import.meta.main)
  for (const [path, content] of Object.entries(await generated())) writeWhole(`${PACKAGE_ROOT}/${path}`, content);
