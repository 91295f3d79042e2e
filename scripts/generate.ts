/** Writes the files that derive from the catalog. A test fails when one is stale. */
import { CATALOG } from '../src/commands/catalog.ts';
import { flagRows, globalFlagRows, sections } from '../src/commands/help.ts';
import { usageOf } from '../src/commands/signature.ts';
import { writeWhole } from '../src/core/files.ts';
import { PACKAGE_ROOT } from '../src/core/runtime.ts';

const bullets = (rows: [string, string][]): string =>
  rows.map(([flag, summary]) => `- \`${flag}\`${summary && `: ${summary}`}`).join('\n');

function reference(): string {
  const parts = sections(CATALOG).flatMap(([title, commands]) => [
    `## ${title}`,
    ...commands.flatMap(([name, command]) => [
      `### \`${usageOf(name, command)}\``,
      [command.summary, command.details].filter(Boolean).join(' '),
      bullets(flagRows(command).filter(([, summary]) => summary)),
    ]),
  ]);
  const intro =
    'Generated from the catalog by `npm run generate`. `pagehand help <command>` says the same, with examples.';
  return `${['# Commands', intro, ...parts, '## Flags of every command', bullets(globalFlagRows())].filter(Boolean).join('\n\n')}\n`;
}

/** Each file's content, by its path in the package. */
export async function generated(): Promise<Record<string, string>> {
  return { 'docs/commands.md': reference() };
}

if (import.meta.main)
  for (const [path, content] of Object.entries(await generated())) writeWhole(`${PACKAGE_ROOT}/${path}`, content);
