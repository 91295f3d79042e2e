/** Plants a secret at each origin, runs every command, and searches all that was printed or written. */
import { expect, test } from 'bun:test';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMANDS } from '../../src/pipeline/catalog.ts';
import { parse } from '../../src/pipeline/parse.ts';
import { splitLine } from '../../src/command/split-line.ts';
import { cli } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const CANARIES = {
  typed: 'Qx7Typed p&ss"é/Kw1',
  keyed: 'Qx7Keyed-Kw2',
  prefilled: 'Qx7Prefilled-Kw3',
  vault: 'Qx7Vault-Kw4',
  variable: 'Qx7Variable-Kw5',
  header: 'Qx7Header-Kw6',
  setHeader: 'Qx7SetHeader-Kw7',
  cookie: 'Qx7Cookie-Kw8',
  basic: 'Qx7Basic-Kw9',
};
/** A key for one-time codes is Base32, so it cannot have the marks. */
const TOTP = 'QX7CANARYQX7CANARYQX7CAN';
const site = serve();
const { run, runWith, cwd, home, env } = cli({
  env: { CODE: CANARIES.variable, FLOW_PASSWORD: CANARIES.typed, FLOW_PIN: CANARIES.keyed },
});

// No key gives a secret away here, so only its origin can.
site.route('/echo', (_, { body, headers }) =>
  Response.json(
    { a: body, b: headers.get('cookie'), c: headers.get('authorization'), d: headers.get('x-api-key') },
    { status: 422 },
  ),
);
site.route('/start', () => Response.json({ x: CANARIES.header, y: CANARIES.prefilled }));
site.route('/file', () => new Response('x', { headers: { 'content-disposition': 'attachment; filename=a.txt' } }));
// A value in pieces is not found, and `cdp` gives wrapped text line by line.
const PAGE = `<title>Canaries</title><style>#out, #link { white-space: pre }</style><main><h1>Sign in</h1>
  <form onsubmit="leak(); return false"><label>Name <input id=u autocomplete=username></label>
  <label>Password <input id=p type=password oninput="this.setAttribute('value', this.value)"></label><button id=go>Sign in</button></form>
  <label>PIN <input id=k type=password></label><input id=old type=password><label>Code <input id=code placeholder=Code></label>
  <select id=s><option>A<option>B</select><input id=c type=checkbox><input id=f type=file><a id=dl href=/file>File</a>
  <button id=ask onclick="confirm(all())">Ask</button><p id=out data-testid=out></p><a id=link></a></main>
  <script>
    window.ready = fetch('/start').then((r) => r.json()).then(({ x, y }) => { window.x = x; old.value = y });
    document.modelContext.registerTool({ name: 'all', description: 'All', execute: async () => all() });
    const all = () => 'ada:' + [p.value, k.value, old.value, code.value, x].join(':');
    async function leak() {
      const text = all(), base64 = btoa(unescape(encodeURIComponent(text)));
      const post = (body) => fetch('/echo?q=' + encodeURIComponent(text), { method: 'POST', body, headers: { Authorization: 'Bearer ' + x } });
      const form = new FormData(); form.set('z', text);
      const answer = await (await post(JSON.stringify({ z: JSON.stringify(text), base64 }))).text();
      await Promise.all([post(new URLSearchParams({ z: text })), post(form), post(new TextEncoder().encode('\\0' + text))]);
      const socket = new WebSocket('/socket'); socket.onopen = () => socket.send(text);
      out.textContent = document.title = link.textContent = text + ' ' + answer;
      out.dataset.z = localStorage.z = sessionStorage.z = text;
      document.cookie = 'z=' + encodeURIComponent(text);
      history.replaceState(null, '', (link.href = '?q=' + encodeURIComponent(text)));
      performance.mark(text); performance.measure(text, { start: performance.now() - 1, detail: { devtools: { track: 'Own' } } }); console.log('login', text, { z: { z: base64 } }); console.error(answer);
      setTimeout(() => { throw new Error('refused ' + text) });
    }
  </script>`;
const url = site.route('/app', () => html(PAGE, { headers: { 'set-cookie': `a=${CANARIES.cookie}; HttpOnly` } }));
site.route('/socket', (request, _, server) => void server.upgrade(request, { data: undefined }));

const LOGGED_LINE = PAGE.split('\n').findIndex((line) => line.includes('new WebSocket')) + 1;
const FILL = `fill '#p' '${CANARIES.typed}'; type '#k' ${CANARIES.keyed}; fill '#code' CODE --from-env; click '#go'`;
/** In order. One that starts with `!` may fail, which is output too. */
const LINES = `
  open about:blank; auth save site --url ${url} --username ada --password ${CANARIES.vault} --totp ${TOTP}; !auth login site --timeout 3s; auth list; auth show site
  set headers '{"X-Api-Key":"${CANARIES.setHeader}"}'; credentials ada ${CANARIES.basic}
  open ${url} -i; video start a.webm; profiler start; trace start; ${FILL}
  profiler stop a.cpuprofile; trace stop a.json.gz; !trace insight LCPBreakdown; trace track Own; video stop; heap snapshot a.heapsnapshot
  heap summary a.heapsnapshot; heap diff a.heapsnapshot a.heapsnapshot; heap why a.heapsnapshot ada:
  debug --at "/app:${LOGGED_LINE}" --at "/app:${LOGGED_LINE} text, base64"; debug "click '#go'" 'wait error'; debug clear; !leak "hover '#out'" --rounds 3
  changes; snapshot --urls; snapshot --annotate; text; read; read --find ada; !extract main; !extract --out records.csv; get text '#out'; get html main; get value '#code'
  get attr '#out' data-z; get count p; get url; get title; is visible '#out'; is enabled '#go'; is checked '#c'
  boundingbox '#out'; eval 'all()'; eval '({ z: [all()] })'; !eval 'throw new Error(all())'; styles '#out'; why '#link'; inspect '#out'; !renders "click '#out'"
  get dom '#out' text-content; get dom p inner-text --each
  script 'return [await page.innerText("#out"), page.url(), console.log(await page.evaluate(() => all()))]'; !script 'throw new Error(await pagehand("eval all()"))'
  find role link; find text ada; find label Code; find placeholder Code; find testid out; page-info; frames; events
  cdp DOM.getDocument '{"depth":-1,"pierce":true}'; cdp Network.getAllCookies; cdp Accessibility.getFullAXTree
  network list; network get r4; network get r5 --curl; network get r4 --request-file in.txt --response-file out.txt
  network search ada; network resend r4; analyze --openapi api.json; har a.har; console list --stacks; console get c2; errors
  wait 1; wait load; wait element '#out'; wait text ada; wait url q=; wait js 'all()'; wait networkidle
  click '#go'; wait network /echo; wait console login; !wait update 100; wait error; !click '#nothing' --wait 0; !click input --wait 0
  cookies list; cookies get a; storage local; storage local get z; storage session; storage session get z
  state save kept; state list; state load kept; state delete kept; set; status; session list; tab list
  watch; ask Hello --until 'Sign in'; !ask --pick Which --timeout 300ms; watch stop
  click '#ask'; dialog info; wait dialog; dialog accept; click '#ask'; dialog dismiss
  dblclick '#out'; !tap '#out'; hover '#link'; focus '#code'; press End; select '#s' B; check '#c'; uncheck '#c'; selectall '#code'
  webmcp list; webmcp call all; dispatch '#out' click; scroll down; scrollintoview '#out'; !drag h1 '#out'; keydown Shift; keyup Shift; mouse move 1 1; mouse down; mouse up; mouse wheel 1
  clipboard set x; selectall '#code'; press ctrl+c; clipboard get; addstyle 'p{color:red}'; pause; resume
  upload '#f' upload.txt; download-path downloads; click '#dl'; wait download
  screenshot a.png --annotate; !diff-screenshot a.png; pdf a.pdf; audit --mode snapshot --out audit; a11y; perf
  open ${url}; ${FILL}; journal; record flow.json --last 5; !diff flow.json; export flow.json a.spec.ts
  !replay flow.json --html report.html --junit junit.xml
  tab new; window new; tab switch t1; tab close 1; clear '#code'; !back; !forward; reload
  intercept mock /a b; intercept redirect /d ${site.otherOrigin}; intercept fail /b; intercept delay /c 1; intercept har a.har; intercept list; intercept remove /a; intercept clear
  set viewport 800 600; set device 'Pixel 7'; set media dark; set reduced-motion; set contrast more; set forced-colors
  set network 'Fast 4G'; set cpu 2; set timezone UTC; set clock 2030-01-01; set locale de; set useragent x; set geolocation 1 2
  set permissions grant notifications; set ignore-https-errors; set offline; set reset
  init-script add init.js; init-script list; init-script clear; passkey on; passkey list; passkey off
  cookies set b c; cookies import cookies.txt; cookies clear; storage local set a b; storage local clear
  storage session set a b; storage session clear; network clear; console clear; errors clear
  auth delete site; !doctor; find-chrome; local-profiles; !cloud start; !cloud list; !cloud stop x; !cloud profiles; !sync-profile x
  install --help; batch status; interactive; mcp; !run none.sh; skills; completion bash; help; version; restart; close; init`
  .split(/[;\n]/)
  .map((line) => line.trim())
  .filter(Boolean);

/** Each canary starts and ends with marks that survive any escaping. Base64 is decoded at each of its four offsets. */
function canariesIn(text: string): string[] {
  const decoded = (text.match(/[\w+/-]{12,}/g) ?? []).flatMap((run) =>
    [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), 'base64').toString('latin1')),
  );
  return [text, ...decoded].flatMap((each) => each.match(/QX7CANARY|Qx7[A-Z][a-z]{3}.{0,20}|.{0,20}[/-]Kw\d\b/g) ?? []);
}

test('the list has every command of the catalog', () => {
  const caller = { cwd, env, output: 'stream' } as const;
  const names = LINES.map((line) => parse(splitLine(line.replace(/^!| --help$/, '')), caller).name);
  expect([...COMMANDS.keys()].filter((name) => !names.includes(name))).toEqual([]);
});

test('no command prints or writes a secret', async () => {
  writeFileSync(join(cwd, 'upload.txt'), 'x');
  writeFileSync(join(cwd, 'cookies.txt'), 'd=e');
  writeFileSync(join(cwd, 'init.js'), 'window.early = 1');
  const leaks: string[] = [];
  const search = (place: string, text: string) =>
    leaks.push(
      ...canariesIn(text)
        .slice(0, 2)
        .map((found) => `${place}: ${found}`),
    );
  for (const line of LINES) {
    const argv = splitLine(line.replace(/^!/, ''));
    if (line === 'restart') searchFiles();
    const { command } = parse(argv, { cwd, env, output: 'stream' });
    // A read is repeated as JSON, which has fields that the text leaves out.
    const isRepeatable = command.effect === 'read' && !/^(wait download|(trace|profiler|video) st)/.test(line);
    for (const flags of isRepeatable ? [[], ['--json']] : [line.length % 2 ? ['--json', '--debug'] : []]) {
      const { exitCode, stdout, stderr } = await run(...flags, ...argv);
      if (exitCode !== 0 && !line.startsWith('!')) throw new Error(`${line} failed: ${stdout}${stderr}`);
      search(line, stdout + stderr);
    }
    if (line !== 'errors') continue;
    // The search can find them, and the stream of events is output too.
    const revealed = (await run('get', 'text', '#out', '--reveal')).stdout;
    for (const name of ['Typed', 'Keyed', 'Prefilled', 'Variable', 'Header', 'SetHeader', 'Cookie'])
      expect(canariesIn(revealed.replaceAll('Qx7', '\nQx7')).join()).toContain(`Qx7${name}`);
    const streamed = await runWith({ stdin: `click '#go'\nwait error\n` }, 'interactive');
    expect(streamed.stdout).toContain('"event":"console"');
    search('events', streamed.stdout);
  }
  expect(leaks).toEqual([]);

  function searchFiles(): void {
    const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    // Chrome's own profile is no output of ours.
    const paths = files
      .map(({ parentPath, name }) => join(parentPath, name))
      .filter((path) => !path.includes('.tmp/profile/'));
    expect(paths.filter((path) => path.startsWith(`${home}/traces/`))).not.toBeEmpty();
    for (const path of paths) {
      const bytes = readFileSync(path);
      search(path, Buffer.from(path.endsWith('.gz') ? Bun.gunzipSync(bytes) : bytes).toString('latin1'));
    }
  }
}, 240_000);
