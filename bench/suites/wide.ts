/** Every command, through each way in, on a small and a large page that nothing was tuned to, beside agent-browser. */
import { readFileSync, writeFileSync } from 'node:fs';
import { split } from 'shlex';
import { PYTHON_DOCS } from '../../scripts/setup.ts';
import { COMMANDS } from '../../src/pipeline/catalog.ts';
import { median, ROOT, type Bench, type Row, type Suite } from '../harness.ts';
import { openWays, type Way } from '../ways.ts';

const ROUNDS = 3;
const PAGES = { small: 'about.html', large: 'library/os.html' };
/** These need a live service, change the installation, or are ways in themselves. */
const UNTIMED = /^(cloud .*|sync-profile|install|mcp|interactive)$/;
/** MCP starts no local program and manages no session, so it refuses some commands. */
const REFUSED = /not-allowed/;

const CONTROLS = `<div><label>Nickname <input id=who name=nick placeholder=Who value=Ada></label>
  <select id=size><option>Small<option>Large</select><input id=agree type=checkbox><input id=file type=file>
  <button id=add class=thing data-testid=add onclick="count.textContent = ++this.value + ' clicks'">Add one</button>
  <button id=ask class=thing onclick="confirm('Sure?')">Ask</button>
  <button id=call onclick="fetch('/api').then(() => { console.log('called'); throw new Error('planted') })">Call</button>
  <a id=download download=note.txt href=/api>Download</a> <span id=count>no clicks</span> <span id=card draggable=true>Card</span>
  <span id=zone ondragover="event.preventDefault()" ondrop="this.append('.')">Drop zone</span></div>
  <script>document.modelContext?.registerTool({ name: 'count', description: 'Count', execute: async () => count.textContent })</script>`;

const SCRIPT = readFileSync(`${ROOT}/bench/every-command.txt`, 'utf8')
  .split('\n')
  .filter((line) => line && !line.startsWith('#'))
  .map((line) => {
    const [, marks = '', rest = ''] = /^([~!]*)(.*)/.exec(line) ?? [];
    const [ours = '', theirs = '', holds = ''] = rest.split('|').map((part) => part.trim());
    const name = [...COMMANDS.keys()]
      .filter((each) => `${ours} `.startsWith(`${each} `))
      .toSorted((a, b) => b.length - a.length)[0];
    return {
      name: marks.includes('~') ? undefined : name,
      once: marks.includes('!'),
      ours,
      theirs: theirs === '=' ? ours : theirs,
      holds,
    };
  });

/** The samples of each command. A wrong result is `NaN`. */
async function play(
  bench: Bench,
  column: string,
  way: Way,
  values: Record<string, string>,
): Promise<Map<string, number[]>> {
  const samples = new Map<string, number[]>();
  const isPeer = column === 'agent-browser';
  const fill = (text: string): string => text.replace(/\$([A-Z]+)/g, (_, name: string) => values[name] ?? '');
  for (let round = 1; round <= ROUNDS; round++) {
    for (const { name, once, ours, theirs, holds } of SCRIPT) {
      const line = isPeer ? theirs : ours;
      if (!line || (once && (round < ROUNDS || !(isPeer || column === 'pagehand')))) continue;
      if (line.includes('$REQUEST'))
        values.REQUEST =
          /r\d+/.exec((await bench.run('pagehand', 'network', 'list', '/api', '--type', 'fetch')).output)?.[0] ?? '';
      if (line.includes('$MESSAGE'))
        values.MESSAGE = /c\d+/.exec((await bench.run('pagehand', 'errors')).output)?.[0] ?? '';
      const { ms, ok, output } = await way(split(fill(line)));
      if (!name || (column.endsWith('MCP') && !ok && REFUSED.test(output))) continue;
      const right = ok && output.includes(fill(holds));
      if (!right) console.error(`${column}: ${line}: ${output.slice(0, 200)}`);
      samples.set(name, [...(samples.get(name) ?? []), right ? ms : NaN]);
    }
  }
  return samples;
}

export const suite: Suite = async (bench) => {
  const missing = [...COMMANDS.keys()].filter(
    (name) => !UNTIMED.test(name) && !SCRIPT.some((line) => line.name === name),
  );
  if (missing.length > 0) throw new Error(`every-command.txt lacks: ${missing.join(', ')}`);
  const files = {
    'note.txt': 'A note',
    'cookies.txt': 'Cookie: a=1',
    'init.js': 'window.early = 1',
    'script.sh': '"$PAGEHAND_BIN" get title',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(`${bench.dir}/${name}`, text);
  bench.route('/api', () => Response.json({ total: 4821350 }));
  bench.route('/home', '<title>Home</title><h1>Welcome</h1><a href=/login>Sign out</a>');
  const LOGIN = bench.route(
    '/login',
    `<form onsubmit="document.cookie = 'in=1'; location = '/home'; return false"><input name=username><input name=password type=password><button type=submit>Sign in</button></form>`,
  );
  const OTHER = bench.route('/other', '<title>Other</title>');

  const rows = new Map<string, Row>();
  for (const [size, file] of Object.entries(PAGES)) {
    const markup = readFileSync(`${PYTHON_DOCS}/${file}`, 'utf8').replace(/<body[^>]*>/, `$&${CONTROLS}`);
    const values = {
      PAGE: bench.route(`/python/${file.replace(/[^/]*$/, 'wide.html')}`, markup),
      OTHER,
      LOGIN,
      DIR: bench.dir,
    };
    await using stack = new AsyncDisposableStack();
    const others = Object.entries(await openWays(bench, stack)).map(([name, way]): [string, Way] => [
      `pagehand ${name}`,
      way,
    ]);
    const columns: [string, Way][] = [
      ['pagehand', (argv) => bench.run('pagehand', ...argv)],
      ...others,
      ['agent-browser', (argv) => bench.run('agent-browser', ...argv)],
    ];
    for (const [column, way] of columns) {
      await bench.close('pagehand');
      for (const [command, samples] of await play(bench, column, way, values)) {
        const name = `${command}, ${size}`;
        const row = rows.getOrInsert(name, { name, unit: 'ms', values: {} });
        row.values[column] = samples.some(Number.isNaN) ? undefined : median(samples);
      }
    }
  }
  return [...rows.values()];
};
