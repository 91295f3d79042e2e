import { beforeAll, describe, expect, test } from 'bun:test';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { cli, refOf } from '../support/cli.ts';
import { serveNotes } from '../support/notes-app.ts';

const app = serveNotes();
const { ok, run, fails, json, seen, cwd } = cli();
const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
const HOSTILE = `<img src=x onerror="document.title='run'"> & 'Eggs'`;

async function useApp(): Promise<void> {
  const page = await ok('open', app.origin, '-i');
  await ok('fill', refOf(page, 'Title'), HOSTILE);
  await ok('click', refOf(page, 'Add'), '--until', 'Saved');
  await ok('click', '//li[span="Bread"]/button');
}

/** A copy of the recording that runs against the app with this fault. */
function aimedAt(fault: string): string {
  writeFileSync(join(cwd, `${fault}.json`), read('notes.json').replaceAll(app.origin, app.originOf(fault)));
  return `${fault}.json`;
}

beforeAll(async () => {
  await useApp();
  await ok('record', 'notes.json');
}, 60_000);

test('ids, tokens, clocks, order, polls and bundle hashes are no difference, and the same row is acted on', async () => {
  app.deleted.length = 0;
  const output = await ok('replay', ...Array(6).fill('notes.json'), '--jobs', '3');
  expect(output.match(/^ok.*/gm)).toEqual(Array(6).fill('ok notes: 4 steps, no differences'));
  expect(app.deleted).toEqual(Array(6).fill('Bread'));
});

test("a replay leaves the session's tabs and journal as they were", async () => {
  expect((await json('tab', 'list')).data).toMatchObject([{ id: 't1', selected: true }]);
  expect((await json('record', 'again.json')).data.steps).toBe(4);
  expect(JSON.parse(read('again.json')).steps.map((step: any) => step.args)).toEqual(
    JSON.parse(read('notes.json')).steps.map((step: any) => step.args),
  );
});

describe('a planted regression', () => {
  const PLANTED: [fault: string, step: number, text: string][] = [
    // First, so that the others run while it waits for its element.
    ['element', 3, 'failed: not-found: nothing matches button "Add"'],
    ['added', 3, 'request added: POST /api/track 200'],
    ['lost', 1, 'request removed: GET /api/tags'],
    ['refetch', 4, 'request removed: GET /api/notes'],
    ['twice', 3, 'POST /api/notes: sent 2 times, was once'],
    ['method', 4, 'request removed: DELETE /api/notes/{noteId}'],
    ['status', 3, 'POST /api/notes: status 500, was 201'],
    ['query', 1, 'GET /api/notes?_&sort=new: query field sort (string) dropped'],
    ['sent-dropped', 3, 'POST /api/notes: request body field meta.sentAt (number) dropped'],
    ['sent-added', 3, 'POST /api/notes: request body field debug (boolean) added'],
    ['sent-retyped', 3, 'POST /api/notes: request body field pinned is string, was boolean'],
    ['got-dropped', 1, 'GET /api/notes?_&sort=new: response body field notes[].at (string) dropped'],
    ['got-added', 1, 'GET /api/me: response body field isAdmin (boolean) added'],
    ['got-retyped', 1, 'GET /api/me: response body field id is string, was number'],
    ['exception', 3, "new error: TypeError: Cannot read properties of null (reading 'title')"],
    ['logged', 3, 'new error: Saving went wrong'],
    ['asset', 1, 'request added: GET /logo.png 404'],
    ['address', 4, 'ends at /trash/{trashId}?at=*, was /deleted/{deletedId}?at=*'],
  ];
  let result: any;
  beforeAll(async () => {
    const files = [...PLANTED.map(([fault]) => aimedAt(fault)), 'notes.json'];
    result = await json('replay', ...files, '--jobs', '4', '--junit', 'out/junit.xml', '--html', 'out/report.html');
  }, 300_000);

  test.each(PLANTED)('is caught at its step: %s', (fault, step, text) => {
    const { differences } = result.data.flows.find(({ name }: any) => name === fault);
    expect(differences).toContainEqual(expect.objectContaining({ step, text: expect.stringContaining(text) }));
  });

  test('fails the run, and only its own flow', () => {
    expect(result).toMatchObject({ success: false, error: `${PLANTED.length} of ${PLANTED.length + 1} flows failed` });
  });

  test('is in the JUnit report', () => {
    expect(XMLValidator.validate(read('out/junit.xml'))).toBe(true);
    const { testsuite } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(
      read('out/junit.xml'),
    ).testsuites;
    expect(testsuite).toMatchObject({ tests: `${PLANTED.length + 1}`, failures: `${PLANTED.length}` });
    const cases = Object.groupBy<string, any>(testsuite.testcase, ({ name }) => name);
    expect(cases.status?.[0].failure.message).toBe('step 3: POST /api/notes: status 500, was 201');
    expect(cases.notes?.[0].failure).toBeUndefined();
  });

  test('is in the HTML report, which has a picture of each step and keeps page text as text', async () => {
    await ok('--session', 'report', 'open', `file://${cwd}/out/report.html`);
    const look = (js: string) => seen(js, '--session', 'report');
    expect(await look('document.title')).toContain(`${PLANTED.length} of`);
    await look('Promise.all([...document.images].map((image) => image.decode())).then(() => true)');
    // The flow with the missing element never got to its last step.
    expect(await look('[...document.images].map((image) => image.naturalWidth > 500)')).toEqual(
      Array(PLANTED.length * 4 + 3).fill(true),
    );
    const text = await look('document.body.innerText');
    expect(text).toContain('<img src=x onerror=');
    expect(text).toContain('request body field meta.sentAt (number) dropped');
    expect(await look('performance.getEntriesByType("resource").length')).toBe(0);
    await ok('--session', 'report', 'close');
  });
});

test('--base-url runs against another deployment, and --update accepts its change', async () => {
  writeFileSync(join(cwd, 'copy.json'), read('notes.json'));
  const other = ['copy.json', '--base-url', app.originOf('sent-added')];
  expect(await fails('different', 'replay', ...other)).toMatch(
    /step 3: click button "Add" --until Saved\n.*field debug/,
  );
  expect(await ok('replay', ...other, '--update')).toContain('1 difference; the file is updated');
  expect(JSON.parse(read('copy.json')).baseUrl).toBe(app.origin);
  expect(await ok('replay', ...other)).toContain('no differences');
});

test('--update leaves the file alone when a step fails', async () => {
  const before = read(aimedAt('text')).replace('"until": "Saved"', '"until": "Saved", "timeout": "2s"');
  writeFileSync(join(cwd, 'text.json'), before);
  expect(await fails('step-failed', 'replay', 'text.json', '--update')).toContain('failed at step 3 of 4');
  expect(read('text.json')).toBe(before);
  expect(readdirSync(cwd).filter((name) => name.includes('partial'))).toEqual([]);
});

test('diff looks at the latest run, so the recorded one hides nothing', async () => {
  expect(await ok('diff', 'notes.json')).toContain('no differences');
  await useApp();
  expect(await ok('diff', 'notes.json')).toContain('no differences');
  app.state.fault = 'lost';
  await useApp();
  const { exitCode, stdout } = await run('diff', 'notes.json');
  expect(stdout).toContain(`step 1: open ${app.origin}/\n  request removed: GET /api/tags`);
  expect(exitCode).toBe(1);
});

test('diff counts a step that failed in the session', async () => {
  app.state.fault = '';
  await ok('open', app.origin);
  await run('fill', 'label=Heading', 'x', '--wait', '0');
  expect(await fails('different', 'diff', 'notes.json')).toMatch(
    /step 2: fill textbox "Title".*\n  failed in this session/,
  );
});
