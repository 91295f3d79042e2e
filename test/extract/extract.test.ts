import { describe, expect, test } from 'bun:test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, cli, refOf, ROOT } from '../support/cli.ts';
import { mcpServers } from '../support/mcp.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, fails, json, seen, cwd, env } = cli();
const startMcp = mcpServers();
const agGrid = site.folder('/ag/', join(ROOT, 'node_modules/ag-grid-community/dist'));

const range = (length: number, from = 0) => Array.from({ length }, (_, at) => from + at);
const each = (length: number, markup: (at: number) => string, from = 0) => range(length, from).map(markup).join('');
const valuesOf = ({ records }: { records: object[] }) => records.map(Object.values);
async function extracted(markup: string, ...args: string[]) {
  await ok('open', site.page(markup));
  return (await json('extract', ...args)).data;
}

describe('what is drawn', () => {
  test('a table has its names, spans, links, fields and repeated rows', async () => {
    const data =
      await extracted(`<nav><ul>${each(30, (at) => `<li><a href=/n${at}>Menu ${at}</a>`)}</ul></nav><br><br><br><br><br><br><br><br><br><br>
      <table><thead><tr><th rowspan=2>Name<th colspan=2>Sales<tr><th>Q1<th>Q2</thead>
      <tr><th scope=row rowspan=2><a href=/ada>Ada</a><span hidden>unseen</span><td>1<td><input value=2>
      <tr><td colspan=2>none<tr><td>Bo<td>3<td><input type=password value=hunter2hunter2>
      <tr><td>Cy<td>4<td>5<tr><td>Cy<td>4<td>5</table>`);
    expect(data.columns).toEqual(['Name', 'Name link', 'Sales / Q1', 'Sales / Q2']);
    expect(valuesOf(data)).toEqual([
      ['Ada', `${site.origin}/ada`, '1', '2'],
      ['Ada', `${site.origin}/ada`, 'none', ''],
      ['Bo', '', '3', '[hidden]'],
      ['Cy', '', '4', '5'],
      ['Cy', '', '4', '5'],
    ]);
    expect(data.complete).toBe(true);
    const { stdout, stderr } = await run('extract', '--limit', '1');
    expect(stdout).toBe(
      `| Name | Name link | Sales / Q1 | Sales / Q2 |\n|---|---|---|---|\n| Ada | ${site.origin}/ada | 1 | 2 |\n`,
    );
    expect(stderr).toContain('1 record, 4 columns: the first; raise --limit');
  });

  test('rows of divs take the names drawn above them, and an unread first row stays a record', async () => {
    const row = (cells: string[], name = 'row') =>
      `<div class="${name}">${cells.map((cell) => `<div>${cell}</div>`).join('')}</div>`;
    const style = '<style>.row{display:grid;grid-template-columns:repeat(3,1fr)}.unread{font-weight:bold}</style>';
    const rows = row(['Ada', 'Hello', 'May 1'], 'row unread') + row(['Bo', '', 'May 2']) + row(['Cy', 'Bye', 'May 3']);
    const header = row(['From', 'Subject', 'Date'], 'row header');
    const records = [
      ['Ada', 'Hello', 'May 1'],
      ['Bo', '', 'May 2'],
      ['Cy', 'Bye', 'May 3'],
    ];
    for (const markup of [`<div>${header}${rows}</div>`, `${header}<section>${rows}</section>`]) {
      const data = await extracted(style + markup);
      expect([data.columns, ...valuesOf(data)]).toEqual([['From', 'Subject', 'Date'], ...records]);
    }
    expect(valuesOf(await extracted(style + rows))).toEqual(records);
  });

  test('cards keep their fields in line, across the groups that lay them out', async () => {
    const card = (
      at: number,
    ) => `<div class=card>${at === 1 ? '<div class=badge>Sale</div>' : ''}<h3><a href=/p${at}>Lamp ${at}</a></h3>
      <div class=price>$${at}</div><div class=${at % 2 ? 'in' : 'out'}>${at % 2 ? 'In stock' : 'Sold'}</div><button>Add</button></div>`;
    const data = await extracted(
      each(2, (group) => `<div class=line style="display:flex">${each(3, card, group * 3)}</div>`),
    );
    expect(valuesOf(data)).toEqual(
      range(6).map((at) => [
        at === 1 ? 'Sale' : '',
        `Lamp ${at}`,
        `${site.origin}/p${at}`,
        `$${at}`,
        at % 2 ? 'In stock' : 'Sold',
      ]),
    );
  });

  test('a target picks a smaller list, also in a frame; a page with none fails', async () => {
    const frame = site.page('<ul id=small><li>One<li>Two</ul>');
    const data = await extracted(
      `<table>${each(9, (at) => `<tr><td>a<td>${at}`)}</table><iframe src=${frame}></iframe>`,
      '#small',
    );
    expect(valuesOf(data)).toEqual([['One'], ['Two']]);
    await ok('open', site.page('<p>Only words</p>'));
    await fails('not-found', 'extract');
  });

  test('a file has no formula and no secret, and replaces nothing of another kind', async () => {
    await ok(
      'open',
      site.page(
        '<table><tr><th>=Name<th>Sum<th>Password<tr><td>=1+1<td>-5.5<td>opensesame1<tr><td>@x, "y"<td>-2+3<td></table>',
      ),
    );
    expect(await ok('extract', '--out', 'a.csv')).toMatch(/^saved .*a\.csv: 2 records, 3 columns: that is all$/);
    expect(readFileSync(join(cwd, 'a.csv'), 'utf8')).toBe(
      `'=Name,Sum,Password\n'=1+1,-5.5,[hidden]\n"'@x, ""y""",'-2+3,\n`,
    );
    writeFileSync(join(cwd, 'mine.csv'), 'mine');
    await fails('file-exists', 'extract', '--out', 'mine.csv');
  });
});

describe('scrolling', () => {
  test('an AG Grid gives all 2,000 rows and 18 columns', async () => {
    const data = await extracted(
      `<div id=grid style="height:650px"></div><script src=${agGrid}ag-grid-community.min.js></script><script>
      const fields = Array.from({ length: 18 }, (_, at) => 'c' + at);
      agGrid.createGrid(grid, {
        columnDefs: fields.map((field, at) => ({ field, headerName: 'Head ' + at, width: 140, pinned: at === 0 ? 'left' : undefined })),
        rowData: Array.from({ length: 2000 }, (_, row) => Object.fromEntries(fields.map((field) => [field, row + field]))),
      })</script>`,
      '--timeout',
      '5m',
    );
    expect(data.summary).toBe('2,000 records, 18 columns: that is all');
    expect(data.columns).toEqual(range(18).map((at) => `Head ${at}`));
    expect(valuesOf(data)).toEqual(range(2000).map((row) => range(18).map((at) => `${row}c${at}`)));
  }, 320_000);

  const recycled = (
    draw: string,
  ) => `<div id=pane style="height:300px;overflow:auto"><div id=all style="height:6000px;position:relative">
    ${each(12, () => '<div class=row style="position:absolute;height:30px"><b></b> <i></i></div>')}</div></div><script>
    const draw = (late) => { for (let first = Math.floor(pane.scrollTop / 30), at = first; at < Math.min(first + 12, 200); at++) {
      const row = all.children[at % 12]; row.style.top = at * 30 + 'px';
      row.firstChild.textContent = 'Item ' + Math.floor(at / 40); row.lastChild.textContent = late ? 'wait' + at : at % 40 < 30 ? 'same' : at;
    } }; let timer; pane.onscroll = () => { ${draw} }; pane.scrollTop = 900; draw()</script>`;
  test.each([
    ['at once', 'draw()'],
    ['after placeholders', 'draw(true); clearTimeout(timer); timer = setTimeout(draw, 80)'],
  ])('recycled rows with no index, drawn %s, keep the alike ones, and the pane goes back', async (_, draw) => {
    const data = await extracted(recycled(draw));
    expect(valuesOf(data)).toEqual(
      range(200).map((at) => [`Item ${Math.floor(at / 40)}`, at % 40 < 30 ? 'same' : `${at}`]),
    );
    expect(await seen('pane.scrollTop')).toBe(900);
  });

  site.route('/feed', async (request) => {
    const { from, end, breaks } = Object.fromEntries(new URL(request.url).searchParams);
    if (Number(from) >= Number(end)) return new Response('', { status: breaks ? 500 : 200 });
    await Bun.sleep(from === '100' ? 1200 : 0);
    return html(each(50, (at) => `<article><h2>Post ${at}</h2><p>Words</p></article>`, Number(from)));
  });
  const feed = (query: string) => `<main id=posts></main><div id=end style="height:9px"></div><script>
    new IntersectionObserver(async ([{ isIntersecting }]) => { if (!isIntersecting) return;
      const reply = await fetch('/feed?${query}&from=' + posts.children.length);
      if (reply.ok) posts.insertAdjacentHTML('beforeend', await reply.text()) }).observe(end)</script>`;
  const posts = (length: number) => range(length).map((at) => [`Post ${at}`, 'Words']);

  test('a feed is read to its end, through a slow answer', async () => {
    const data = await extracted(feed('end=400'));
    expect(valuesOf(data)).toEqual(posts(400));
    expect(data.complete).toBe(true);
  });

  test('an endless feed stops at the limit or the deadline, and a broken one is not called whole', async () => {
    const data = await extracted(feed('end=1e9'), '--limit', '70');
    expect([valuesOf(data), data.complete]).toEqual([posts(70), false]);
    const late = await json('extract', '--timeout', '4s', '--limit', '100000');
    expect(late).toMatchObject({ success: false, code: 'incomplete', data: { complete: false } });
    expect(valuesOf(late.data)).toEqual(posts(late.data.count));
    const broken = await extracted(feed('end=100&breaks=1'));
    expect(broken).toMatchObject({ count: 100, complete: false, summary: expect.stringContaining('500') });
  });

  test('a grid that draws less than it declares says so', async () => {
    const data = await extracted(
      `<table aria-rowcount=51><tr><th>A<th>B${each(5, (at) => `<tr><td>a<td>${at}`)}</table>`,
    );
    expect(data).toMatchObject({ count: 5, complete: false, summary: expect.stringContaining('has 50') });
    const holed = await extracted(
      `<table>${[1, 2, 5].map((index) => `<tr aria-rowindex=${index}><td>a<td>${index}`).join('')}</table>`,
    );
    expect(holed).toMatchObject({ count: 3, complete: false, summary: expect.stringContaining('2 rows') });
  });
});

describe('--next', () => {
  const list = site.route('/edit', (request) => {
    const { paged = '1', breaks } = Object.fromEntries(new URL(request.url).searchParams);
    const page = Number(paged);
    if (breaks && page === 2) return html('<h1>Error</h1>', { status: 500 });
    const head = '<tr><td><input type=checkbox><th>Title<th>Author';
    const row = (
      at: number,
    ) => `<tr><th scope=row><input type=checkbox><td><a href=/post${at}>${at === 6 ? 'Next page ideas' : `Post ${at}`}</a>
      <div style="position:relative;left:-9999em"><a href=/trash>Trash</a></div><td>admin`;
    const pager =
      page < 3
        ? `<a href="?paged=${page + 1}${breaks ? '&breaks=1' : ''}" aria-label="Next page">›</a>`
        : '<span>›</span>';
    const bar = `<div class=bar><button>Apply</button><span>7 items</span>${pager}</div>`;
    return html(
      `${bar}<table><thead>${head}<tbody>${each(page < 3 ? 3 : 1, row, page * 3 - 3)}<tfoot>${head}</table>${bar}<table hidden><tr><td>Quick<td>edit</table>`,
    );
  });
  const titles = ({ records }: { records: { Title: string }[] }) => records.map(({ Title }) => Title);

  test('without it a paged list is not called whole, and the ref that is offered goes through all pages', async () => {
    await ok('open', list);
    const { data: first } = await json('extract');
    expect(first).toMatchObject({ count: 3, complete: false, columns: ['Title', 'Title link', 'Author'] });
    const { data } = await json('extract', 'table', '--next', refOf(first.summary, 'Next page'));
    expect(titles(data)).toEqual([...range(6).map((at) => `Post ${at}`), 'Next page ideas']);
    expect(data).toMatchObject({ pages: 3, complete: true });
    expect(site.hitsOn('/post6')).toEqual([]);
  });

  test('a name is not taken for a title that has its words, and a page number is not taken for the end', async () => {
    await ok('open', list);
    expect((await json('extract', 'tbody tr:has(a)', '--next', 'Next page')).data).toMatchObject({
      count: 7,
      complete: true,
    });
    expect(site.hitsOn('/post6')).toEqual([]);
    await ok('open', list);
    expect((await json('extract', '--next', 'a[href$="=2"]')).data).toMatchObject({ count: 6, complete: false });
  });

  test('a page that fails, or a target that is not there, gives the records so far and exits 1', async () => {
    await ok('open', `${list}?breaks=1`);
    for (const next of ['#nothing', 'role=link:Next page'])
      expect(await json('extract', '--next', next, '--wait', '0')).toMatchObject({
        code: 'incomplete',
        data: { count: 3, complete: false },
      });
  });

  const app = (draw: string) => `<div id=list></div><button id=more>More</button><script>let page = 0;
    const rows = (from, to) => Array.from({ length: Math.min(to, 7) - from }, (_, at) => '<div class=row><b>Row ' + (from + at) + '</b> <i>x</i></div>').join('');
    list.innerHTML = rows(0, 3); more.onclick = () => setTimeout(() => { ${draw} }, 50)</script>`;
  test.each([
    ['replaces', 'page++; list.innerHTML = rows(page * 3, page * 3 + 3); more.disabled = page === 2', true],
    ['adds', 'page++; list.innerHTML = rows(0, page * 3 + 3); more.hidden = page === 2', true],
    ['wraps around', 'page = (page + 1) % 3; list.innerHTML = rows(page * 3, page * 3 + 3)', false],
  ])('a button that %s gives each record once', async (_, draw, complete) => {
    const data = await extracted(app(draw), '--next', '#more');
    expect(valuesOf(data)).toEqual(range(7).map((at) => [`Row ${at}`, 'x']));
    expect(data.complete).toBe(complete);
  });
});

test('MCP and the library give the records, and how the list ended', async () => {
  const url = site.page('<table><tr><th>Name<th>Sum<tr><td>Ada<td>1</table>');
  const mcp = await startMcp({ command: BIN, args: ['mcp'], cwd, env: env as Record<string, string> });
  expect(await mcp.ok('run', { commands: [`open ${url}`, 'extract'] })).toMatch(/\| Ada \| 1 \|.*that is all/s);
  const source = `const browser = await (await import(${JSON.stringify(join(ROOT, 'library/index.js'))})).connect();
    await browser.open(${JSON.stringify(url)});
    console.log(JSON.stringify((await browser.extract('table', { limit: 5 })).data)); await browser.disconnect()`;
  const { stdout } = await runWith({ bin: 'node' }, '--input-type=module', '-e', source);
  expect(JSON.parse(stdout)).toMatchObject({ records: [{ Name: 'Ada', Sum: '1' }], complete: true });
});
