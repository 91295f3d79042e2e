/** Help, written from the catalog. */
import { usageError } from '../../base/errors.ts';
import { FLAG_SPECS, kebabCase } from '../../config/flags.ts';
import { suggest } from '../../base/suggest.ts';
import { VERSION } from '../../base/version.ts';
import { ALIASES } from '../../command/aliases.ts';
import { arg } from '../../command/args.ts';
import { allowedOverMcp, command, type Command, group, type Group } from '../../command/define.ts';
import { flagUsage, listedFlags, usageOf } from '../../command/signature.ts';

const INTRO = `pagehand: browser DevTools for AI agents. Each action says what it caused.

  pagehand open localhost:3000 -i    load a page and list its controls
  pagehand fill e1 ada@example.com   act on a ref, then read the reply
  pagehand click e3 --until Saved    wait for a result
  pagehand snapshot                  the page's text and controls`;

const OUTRO = `Targets: a ref (e3), CSS, x,y, text=Save, label=Email, role=button:Save, testid=save
Flags: --json, --session NAME, --tab ID, --timeout D, --nth N, --all, -q; for the rest: help flags
Exit codes: 0 done, 1 failed, 2 bad usage
More: pagehand help <command>`;

/** Groups that share a title are listed as one. */
export function sections(catalog: Group[]): [title: string, commands: [string, Command][]][] {
  const byTitle = Map.groupBy(catalog, ({ title }) => title);
  return [...byTitle]
    .map(([title, groups]): [string, [string, Command][]] => [
      title,
      groups.flatMap(({ commands }) => Object.entries(commands)),
    ])
    .filter(([, commands]) => commands.length > 0);
}

function overview(catalog: Group[]): string {
  const lines = sections(catalog).map(([title, commands]) => {
    const families = Map.groupBy(commands, ([name]) => name.split(' ')[0]);
    const listed = [...families].map(([first, members]) => {
      const seconds = [...new Set(members.flatMap(([name]) => name.split(' ')[1] ?? []))];
      return seconds.length > 0 ? `${first} ${seconds.join('|')}` : first;
    });
    return `${title}: ${listed.join(', ')}`;
  });
  return [INTRO, lines.join('\n'), OUTRO].join('\n\n');
}

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd()).join('\n');
}

export function globalFlagRows(): [string, string][] {
  return FLAG_SPECS.map(([name, { short, value, summary }]) => [
    `${short ? `-${short}, ` : ''}--${kebabCase(name)}${value ? ` ${value}` : ''}`,
    summary,
  ]);
}

export function flagRows(definition: Command): [string, string][] {
  return listedFlags(definition).map(([key, shape]) => {
    const letter = Object.entries(definition.short ?? {}).find(([, long]) => long === key)?.[0];
    return [`${letter ? `-${letter}, ` : ''}${flagUsage(key, shape)}`, shape.summary ?? ''];
  });
}

function commandHelp(name: string, definition: Command): string {
  const flags = flagRows(definition);
  const examples = definition.examples?.map((example) => `  pagehand ${name} ${example}`.trimEnd()).join('\n');
  const about = [definition.summary, definition.details].filter(Boolean).join(' ');
  return [
    `pagehand ${usageOf(name, definition)}`,
    about,
    flags.length > 0 && columns(flags),
    examples && `Examples:\n${examples}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function topicHelp(typed: string, catalog: Group[]): string {
  if (typed === 'flags')
    return `Every command takes these. Each is also a variable, as PAGEHAND_SESSION is.\n\n${columns(globalFlagRows())}`;
  const all = sections(catalog).flatMap(([, commands]) => commands);
  const about = (topic: string): [string, Command][] =>
    all.filter(([name]) => name === topic || name.startsWith(`${topic} `));
  const alias = Object.hasOwn(ALIASES, typed) && ALIASES[typed];
  const found =
    about(typed).length > 0 || !alias
      ? about(typed)
      : about(typeof alias === 'string' ? (alias.split(' --')[0] as string) : alias([]).join(' '));
  const [only] = found;
  if (only && found.length === 1) return commandHelp(...only);
  if (only)
    return found
      .map(([name, definition]) => `pagehand ${usageOf(name, definition)}\n  ${definition.summary}`)
      .join('\n');
  const [near] = suggest(
    typed,
    all.map(([name]) => name),
  );
  throw usageError(`there is no help for "${typed}"`, `pagehand help${near ? ` ${near}` : ''}`);
}

export const help = group({
  title: 'Help',
  commands: {
    help: command({
      summary: 'List the commands, or explain one.',
      scope: 'none',
      effect: 'read',
      config: 'none',
      mcpRefusal: allowedOverMcp,
      input: () => ({ command: arg.text().array().optional() }),
      positional: ['command'],
      examples: ['click', 'flags'],
      run: ({ command: words }, { catalog }) => (words ? topicHelp(words.join(' '), catalog) : overview(catalog)),
    }),
    version: command({
      summary: 'The version of Pagehand.',
      scope: 'none',
      effect: 'read',
      config: 'none',
      mcpRefusal: allowedOverMcp,
      bare: true,
      run: () => VERSION,
    }),
  },
});
