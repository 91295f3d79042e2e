/** The tools that a model can be given. Paths start at Pagehand's package, or at the folder that holds the peers. */
export const TOOLS = {
  pagehand: { program: 'bin/pagehand', guide: 'skills/pagehand', close: ['close', '--all'] },
  'agent-browser': {
    program: `node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`,
    // Its SKILL.md only says to run `skills get core`, which prints this.
    guide: 'node_modules/agent-browser/skill-data/core',
    close: ['close', '--all'],
  },
  'playwright-cli': {
    program: 'node_modules/.bin/playwright-cli',
    guide: 'node_modules/@playwright/cli/skills/playwright-cli',
    close: ['close-all'],
  },
};

export type Tool = keyof typeof TOOLS;

export const isTool = (name: string): name is Tool => Object.hasOwn(TOOLS, name);
