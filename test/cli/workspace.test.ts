import { describe, expect, test } from 'bun:test';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { cli, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, fails, cwd, home } = cli();
const page = site.page(`<script>console.log('hello'); fetch('/missing?token=s3cret')</script>`);
const skill = readFileSync(join(ROOT, 'skills/pagehand/SKILL.md'), 'utf8');
const FAILING = ['fill', '#nope', 'hunter2', '--wait=0'];

const tracePath = (output: string): string => /trace (\S+)/.exec(output)?.[1] as string;

describe('without a workspace', () => {
  test('a failure leaves a private trace in the home folder, with no secret in it', async () => {
    await ok('open', page);
    const path = tracePath(await fails('not-found', ...FAILING));
    expect(dirname(dirname(path))).toBe(join(home, 'traces'));
    expect(statSync(path).mode & 0o077).toBe(0);
    const text = readFileSync(path, 'utf8');
    expect(JSON.parse(text)).toMatchObject({
      error: { code: 'not-found' },
      url: page,
      events: expect.arrayContaining([expect.stringContaining('t1')]),
      requests: expect.arrayContaining([expect.stringContaining('/missing')]),
      console: expect.arrayContaining([expect.stringContaining('hello')]),
    });
    expect(text).not.toMatch(/hunter2|s3cret/);
  });

  test('bad usage and PAGEHAND_NO_TRACE leave none, and only the last 20 are kept', async () => {
    await run('click');
    await runWith({ env: { PAGEHAND_NO_TRACE: '1' } }, ...FAILING);
    expect(readdirSync(join(home, 'traces'))).toHaveLength(1);
    mkdirSync(join(home, 'traces/mine'));
    const { stderr } = await run('batch', '--keep-going', ...Array(25).fill('get attr body nope'));
    expect(readdirSync(join(home, 'traces'))).toHaveLength(21);
    expect(existsSync(tracePath(stderr.slice(stderr.lastIndexOf('note: trace'))))).toBe(true);
  });
});

describe('init', () => {
  test('installs the skill, has git ignore the traces, and keeps what the user changed', async () => {
    await ok('init');
    const installed = join(cwd, '.claude/skills/pagehand/SKILL.md');
    expect(readFileSync(join(cwd, '.agents/skills/pagehand/SKILL.md'), 'utf8')).toBe(skill);
    await Bun.$`git init -q`.cwd(cwd);
    const ignored = Bun.$`git check-ignore .pagehand/traces/a .pagehand/sites/a.md .pagehand/scripts/a.sh`;
    expect(await ignored.cwd(cwd).text()).toBe('.pagehand/traces/a\n');

    writeFileSync(installed, 'mine');
    expect(await ok('init')).toContain(`kept ${installed}`);
    expect(readFileSync(installed, 'utf8')).toBe('mine');
    await ok('init', '--force');
    expect(readFileSync(installed, 'utf8')).toBe(skill);
  });

  test('traces then go to the workspace, from any folder below it', async () => {
    const { stderr } = await runWith({ cwd: join(cwd, '.claude') }, ...FAILING);
    expect(tracePath(stderr)).toStartWith(join(cwd, '.pagehand/traces/'));
  });

  test("a site's notes are pointed to the first time that it is opened", async () => {
    const notes = join(cwd, '.pagehand/sites/127.0.0.1.md');
    writeFileSync(notes, 'The search box needs Enter.');
    expect(await ok('open', site.other(page))).toContain(notes);
    expect(await ok('open', site.other(page))).not.toContain(notes);
  });
});

describe('the skill', () => {
  test('is in the Agent Skills format and under 1,500 tokens', () => {
    const { name, description } = Bun.YAML.parse(skill.split('---\n')[1] as string) as Record<string, string>;
    expect(name).toBe('pagehand');
    expect(description?.length).toBeWithin(1, 1025);
    expect(countTokens(skill)).toBeLessThan(1500);
  });

  test('is printed, and so is each guide that it links to', async () => {
    expect(await ok('skills')).toBe(skill.trimEnd());
    const guides = [...skill.matchAll(/\(references\/(.+?)\.md\)/g)].map(([, name]) => name as string);
    expect(guides.toSorted()).toEqual((await ok('skills', 'list')).split('\n'));
    expect(await ok('skills', 'stale', 'refs')).toStartWith('# Stale refs');
    expect(await fails('usage', 'skills', '../SKILL')).toContain('debugging');
  });
});

test('bash completes commands, subcommands and flags', async () => {
  writeFileSync(join(cwd, 'completion.bash'), await ok('completion', 'bash'));
  const complete = (...words: string[]): Promise<string> => {
    const script = '. ./completion.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pagehand; echo "${COMPREPLY[*]}"';
    return Bun.$`bash -c ${script} bash pagehand ${words}`.cwd(cwd).text();
  };
  expect(await complete('snap')).toBe('snapshot\n');
  expect(await complete('--session', 'x', 'tab', 'sw')).toBe('switch\n');
  expect(await complete('click', 'e3', '--but')).toBe('--button\n');
  expect(await complete('completion', 'f')).toBe('fish\n');
  expect(await complete('get', 'url', '--js')).toBe('--json\n');
});
