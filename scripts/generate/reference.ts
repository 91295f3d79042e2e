import { CATALOG } from '../../src/pipeline/catalog.ts';
import { flagRows, globalFlagRows, sections } from '../../src/features/help/commands.ts';
import { ERROR_CODES } from '../../src/base/error-codes.ts';
import { usageOf } from '../../src/command/signature.ts';

const bullets = (rows: [string, string][]): string =>
  rows.map(([flag, summary]) => `- \`${flag}\`${summary && `: ${summary}`}`).join('\n');

function page(intro: string, parts: string[], appendix: string[] = []): string {
  const all = ['# Commands', intro, ...parts, '## Flags of every command', bullets(globalFlagRows()), ...appendix];
  return `${all.filter(Boolean).join('\n\n')}\n`;
}

export function reference(): string {
  return page(
    'Generated from the catalog by `npm run generate`. `pagehand help <command>` says the same, with examples.',
    sections(CATALOG).flatMap(([title, commands]) => [
      `## ${title}`,
      ...commands.flatMap(([name, command]) => [
        `### \`${usageOf(name, command)}\``,
        [command.summary, command.details].filter(Boolean).join(' '),
        bullets(flagRows(command).filter(([, summary]) => summary)),
      ]),
    ]),
    ['## Error codes', bullets(Object.entries(ERROR_CODES))],
  );
}

/** A line a command, since an agent pays for each token. */
export function skillReference(): string {
  return page(
    'Generated from the catalog. `pagehand help <command>` adds details and examples.',
    sections(CATALOG).flatMap(([title, commands]) => [
      `## ${title}`,
      bullets(commands.map(([name, command]) => [usageOf(name, command), command.summary])),
    ]),
  );
}
