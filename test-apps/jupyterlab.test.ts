import { beforeAll } from 'bun:test';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startJupyterLab } from './support/apps.ts';
import { jobs, PASSWORD } from './support/jobs.ts';
import { freePort, servers } from './support/servers.ts';

const { dir, start } = servers();
const port = freePort();
const url = `http://127.0.0.1:${port}`;
const work = join(dir, 'work');

beforeAll(() => startJupyterLab(start, dir, port, PASSWORD));

const api = (path: string, method = 'GET'): Promise<Response> =>
  fetch(`${url}/api/${path}`, { method, headers: { authorization: `token ${PASSWORD}` } });

const { job } = jobs(async () => {
  for (const [kind, key] of [
    ['sessions', 'id'],
    ['terminals', 'name'],
  ] as const)
    for (const each of (await (await api(kind)).json()) as Record<string, string>[])
      await api(`${kind}/${each[key]}`, 'DELETE');
  for (const file of new Bun.Glob('*').scanSync({ cwd: work, dot: true, onlyFiles: false }))
    rmSync(join(work, file), { recursive: true });
  rmSync(join(dir, '.jupyter/lab/workspaces'), { recursive: true, force: true });
});

const signIn = [`open ${url}/lab`, `fill "Password or token" ${PASSWORD} --submit --until Launcher`];
const read = (name: string): string | undefined =>
  existsSync(join(work, name)) ? readFileSync(join(work, name), 'utf8') : undefined;

const CODE = 'def total(n):\n    if n:\n        return n * 7000\n    return 0\ntotal(6)';

job('JupyterLab: run a cell and save the notebook', {
  steps: [
    ...signIn,
    'click "Python 3 (ipykernel)" --in Notebook --until Idle',
    ['fill', '.jp-Cell .cm-content', CODE],
    'press Shift+Enter --until 42000',
    'press Control+s',
    'fill "File name" totals.ipynb',
    'click "Rename and Save" --until "Saving completed"',
  ],
  result() {
    const [cell] = JSON.parse(read('totals.ipynb') ?? '{}').cells ?? [];
    return { source: cell?.source.join(''), output: cell?.outputs[0]?.data['text/plain'] };
  },
  expected: { source: CODE, output: ['42000'] },
});

job('JupyterLab: run a command in a terminal', {
  steps: [
    ...signIn,
    'click role=button:Terminal',
    `fill "Terminal input" 'echo $((6 * 7)) > answer.txt' --submit --until answer.txt`,
  ],
  result: () => read('answer.txt'),
  expected: '42\n',
});
