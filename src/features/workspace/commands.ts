/** A project's `.pagehand` folder, and the skill that teaches an agent to use Pagehand. */
import { WORKSPACE } from '../../config/project.ts';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { usageError } from '../../base/errors.ts';
import { privateDir, writeWhole } from '../../store/files.ts';
import { PACKAGE_ROOT } from '../../ipc/runtime.ts';
import { arg } from '../../command/args.ts';
import { allowedOverMcp, command } from '../../command/define.ts';

const SKILL = join(PACKAGE_ROOT, 'skills/pagehand');
/** Claude Code reads the first; Codex, Cursor and Gemini CLI the second. */
const SKILL_PLACES = ['.claude/skills/pagehand', '.agents/skills/pagehand'];
const GITIGNORE = '# Failure traces can hold private data. Scripts and site notes are for sharing.\ntraces/\n';

const guides = (): string[] =>
  readdirSync(join(SKILL, 'references'))
    .map((file) => basename(file, '.md'))
    .toSorted();

export const workspaceCommands = {
  init: command({
    summary: 'Make .pagehand/ for scripts, site notes and failure traces, and install the agent skill.',
    details: 'A file that is already there stays as it is.',
    scope: 'none',
    inClient: true,
    effect: 'act',
    input: () => ({ force: arg.switch().describe('Replace skill files that differ from this version') }),
    run({ force }, { caller: { cwd } }) {
      const workspace = join(cwd, WORKSPACE);
      for (const folder of ['scripts', 'sites']) mkdirSync(join(workspace, folder), { recursive: true });
      privateDir(join(workspace, 'traces'));
      if (!existsSync(join(workspace, '.gitignore'))) writeWhole(join(workspace, '.gitignore'), GITIGNORE);

      const skills = SKILL_PLACES.map((place) => join(cwd, place));
      const kept: string[] = [];
      for (const file of ['SKILL.md', ...guides().map((guide) => `references/${guide}.md`)]) {
        const content = readFileSync(join(SKILL, file), 'utf8');
        for (const path of skills.map((skill) => join(skill, file))) {
          if (force || !existsSync(path)) writeWhole(path, content);
          else if (readFileSync(path, 'utf8') !== content) kept.push(path);
        }
      }
      return { workspace, skills, kept };
    },
    text: ({ workspace, skills, kept }) =>
      [
        `workspace ${workspace}`,
        ...skills.map((skill) => `skill ${skill}`),
        ...kept.map((path) => `kept ${path}, which differs from this version's; --force replaces it`),
      ].join('\n'),
  }),
  skills: command({
    summary: 'Print the agent skill, or one of its guides.',
    details: 'The guides are connecting, stale-refs, evidence, debugging, dev-servers and commands.',
    scope: 'none',
    effect: 'read',
    mcpRefusal: allowedOverMcp,
    whole: true,
    input: () => ({ name: arg.text().array().optional() }),
    positional: ['name'],
    usage: '[name]',
    examples: ['debugging'],
    run({ name: words = ['pagehand'] }) {
      const name = words.join('-').toLowerCase().replaceAll(' ', '-');
      if (name === 'list') return guides().join('\n');
      if (name !== 'pagehand' && !guides().includes(name))
        throw usageError(`there is no guide "${name}"; there are: ${guides().join(', ')}`, 'pagehand skills');
      return readFileSync(join(SKILL, name === 'pagehand' ? 'SKILL.md' : `references/${name}.md`), 'utf8').trimEnd();
    },
  }),
};
