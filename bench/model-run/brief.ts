import type { Run } from './run.ts';

/** All that the model is told. The words are the same for every tool. */
export function brief(dir: string, { tool, tasks }: Run, origins: string[]): string {
  const list = tasks.map(({ number, instruction }, index) => `${number}. ${origins[index]}/\n   ${instruction}`);
  return `# Do these tasks in a browser, with \`${tool}\`

First read the tool's guide, ${dir}/guide/SKILL.md. Reading it, and the files beside it, is not counted.
The tool is installed, and set up with a headless Chromium.

## Turns

Do everything else through \`turn\`. Each turn is ONE shell call of exactly this form, with nothing before or after it:

\`\`\`
${dir}/turn <task number> <<'EOF'
any shell commands that use ${tool}
EOF
\`\`\`

- The commands run in bash, in a working folder of your own. The browser and your files last between turns; shell variables do not. A here-document inside a turn needs an end word other than EOF.
- No page is open for you. Open the task's URL in its first turn, along with whatever else you want to do in that turn.
- Read any file that the tool writes inside a turn too. To look at a picture, list it (\`ls\`) in a turn of its own, then open it with your image viewer.
- Make one call at a time. A turn is stopped after 180 seconds, and output past 28,000 characters is cut.

## Rules

- Aim first for correctness, then for few turns, then for little output.
- You may chain commands and use any feature of the tool.
- Work through the user interface only. You may read the page by script, but you may not call the app's API or its functions, touch its state objects or storage, or read the app's source, the verifiers, this run's records or other runs.
- Do one task at a time, in order. Each has its own URL and its own fresh copy of the app, and is judged by the state in which you leave that copy. If you cannot finish one, go on to the next.
- Start no helpers. Others share this machine: do not kill processes, by the shell or by a command of the tool. The browser is closed for you at the end.
- Your last message is at most 120 words, on what cost you turns.

## Tasks

${list.join('\n')}
`;
}
