/** `npm start`: serves the example shop and works it with real Pagehand commands, printing each. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { join as quoted } from 'shlex';
import { ensureBrowser } from '../scripts/setup.ts';
import { bunCommand } from '../src/ipc/runtime.ts';
import { ACCOUNT, serveShop } from './shop/server.ts';

const home = mkdtempSync(join(tmpdir(), 'pagehand-tour-'));
const env = { ...process.env, PAGEHAND_HOME: home, PAGEHAND_EXECUTABLE_PATH: await ensureBrowser() };

async function pagehand(...argv: string[]): Promise<string> {
  console.log(`$ pagehand ${quoted(argv)}`);
  const child = Bun.spawn({ ...bunCommand('src/cli/main.ts', argv, env), stderr: 'inherit' });
  const output = await child.stdout.text();
  process.stdout.write(output);
  if ((await child.exited) !== 0) throw new Error(`pagehand ${argv[0]} failed`);
  return output;
}

/** The first ref after `text`, as an agent would read it from the reply. */
function ref(reply: string, text: string): string {
  const found = /(?:ref=|@)(e\d+)/.exec(reply.slice(reply.indexOf(text)))?.[1];
  if (!found || !reply.includes(text)) throw new Error(`the reply shows no ${text}`);
  return found;
}

await using shop = await serveShop();
try {
  console.log('\n# Sign in');
  const login = await pagehand('open', `${shop.origin.replace('http://', '')}/orders`, '-i');
  await pagehand('fill', ref(login, 'Email'), ACCOUNT.email, ref(login, 'Password'), ACCOUNT.password, '--submit');
  const orders = await pagehand('snapshot');

  console.log('\n# Each action says what it caused, so no snapshot is needed in between');
  const editor = await pagehand('click', ref(orders, 'Grace'));
  await pagehand('fill', ref(editor, 'Quantity'), '3', '--submit');

  console.log('\n# Find a bug: one reply has the request, its error and the original source line');
  const second = await pagehand('click', ref(orders, 'Alan'));
  await pagehand('fill', ref(second, 'Quantity'), '500');
  await pagehand('click', ref(second, 'Save'));

  console.log('\n# From an element to its code: the listeners, and in React or Vue the components with their state');
  await pagehand('inspect', 'Cancel');

  console.log("\n# Work out the site's API");
  await pagehand('analyze');
} finally {
  await pagehand('close');
  rmSync(home, { recursive: true, force: true });
}
