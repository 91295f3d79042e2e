import { beforeAll } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exec, fromConda } from './support/install.ts';
import { jobs, PASSWORD } from './support/jobs.ts';
import { freePort, servers } from './support/servers.ts';

const { dir, start } = servers();
const port = freePort();
const url = `http://127.0.0.1:${port}`;

beforeAll(async () => {
  const bin = join(await fromConda('gitea=1.25.5', 'git'), 'bin');
  const config = join(dir, 'app.ini');
  writeFileSync(
    config,
    `WORK_PATH = ${dir}
; Containers run their tests as root.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`,
  );
  const gitea = [join(bin, 'gitea'), '--config', config];
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: dir };
  await start([...gitea, 'web'], { ready: url, env });
  const user = ['--username=ada', `--password=${PASSWORD}`, '--email=ada@example.test', '--must-change-password=false'];
  await exec([...gitea, 'admin', 'user', 'create', ...user], { env });
});

function api(path: string, method = 'GET', body?: object): Promise<Response> {
  const headers = { authorization: `Basic ${btoa(`ada:${PASSWORD}`)}`, 'content-type': 'application/json' };
  return fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
}
const REPO = '/repos/ada/engine';
const get = async (path: string): Promise<any> => (await api(REPO + path)).json();

async function reset(): Promise<void> {
  await api(REPO, 'DELETE');
  await api('/user/repos', 'POST', { name: 'engine', auto_init: true, readme: 'Default', issue_labels: 'Default' });
  await api(`${REPO}/milestones`, 'POST', { title: 'First run' });
}

// Gitea logs an error when its start takes over half a second, as it does on a busy machine.
const { job } = jobs(reset, ['--ignore', 'slow init functions']);

const signIn = (path: string): string[] => [
  `open ${url}/user/login?redirect_to=${path}`,
  `fill "Username or Email Address" ada Password ${PASSWORD} --submit`,
];

job('Gitea: file an issue and close it', {
  steps: [
    ...signIn('/ada/engine/issues'),
    'click "New Issue"',
    'fill Title "Mill jams" "Leave a comment" "It stops at card 7."',
    'select Labels bug "help wanted"',
    'select Milestone "First run"',
    'select Assignees ada',
    'click "Create Issue"',
    'fill "Leave a comment" "Mended with oil."',
    'click "Close with Comment"',
  ],
  async result() {
    const [issue] = await get('/issues?state=all');
    if (!issue) return undefined;
    const { title, body, state, labels, milestone, assignee } = issue;
    const comments = (await get('/issues/1/comments')).map((comment: any) => comment.body);
    return [title, body, state, labels.map(({ name }: any) => name), milestone?.title, assignee?.login, comments];
  },
  expected: [
    'Mill jams',
    'It stops at card 7.',
    'closed',
    ['bug', 'help wanted'],
    'First run',
    'ada',
    ['Mended with oil.'],
  ],
});

const CODE =
  'def total(items):\n    if not items:\n        return 0\n    return sum(item["price"] for item in items)\n';

job('Gitea: commit a file from its editor', {
  steps: [
    ...signIn('/ada/engine'),
    'click "Add File"',
    'click "New File"',
    ['fill', 'Name your file', 'total.py', 'Editor content', CODE],
    'click "Commit Changes" --until Permalink',
  ],
  result: async () => (await api(`${REPO}/raw/total.py`)).text(),
  expected: CODE,
});
