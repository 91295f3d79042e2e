/** `fill` in what keeps its value to itself: code editors and terminals from npm, sliders, and fields that the page rewrites. */
import { describe, expect, test } from 'bun:test';
import { cli, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, json, fails, seen } = cli();
const npm = site.folder('/npm/', `${ROOT}/node_modules`);
const pages = site.folder('/pages/', `${import.meta.dir}/pages`);
const open = (name: string) => ok('open', `${pages}${name}.html`);

const PYTHON = 'def f(x):\n    if x:\n        return [1, "(é"]\n\n\treturn 2\nprint(f(0))\n';
const LONG = Array.from({ length: 300 }, (_, line) => `${' '.repeat(line % 5)}if (a${line}) {`).join('\n');

async function expectExact(target: string, text: string): Promise<void> {
  for (const wanted of [PYTHON, LONG, 'f("', '']) {
    expect(await ok('fill', target, wanted)).not.toContain('unverified');
    expect(await seen(text)).toBe(wanted);
  }
}

describe('code editors', () => {
  test('Monaco gets exact text, by an edit context and by a textarea, and a read-only one fails', async () => {
    const vs = `${npm}monaco-editor/min/vs`;
    const page = `<div id=a style="height:150px"></div><div id=b style="height:150px"></div><script src="${vs}/loader.js"></script><script>
      require.config({ paths: { vs: '${vs}' } });
      require(['vs/editor/editor.main'], () => {
        const make = (host, editContext) => monaco.editor.create(host, { value: 'old\\ntext', language: 'python', editContext, ariaLabel: 'Code ' + host.id });
        window.editors = [make(a, true), make(b, false)];
      })</script>`;
    await ok('open', site.page(page));
    await ok('wait', 'js', 'Boolean(window.editors)');
    await expectExact('Code a', 'editors[0].getValue()');
    await expectExact('#b', 'editors[1].getValue()');
    await seen('editors[0].setValue("kept"), editors[0].updateOptions({ readOnly: true })');
    expect(await fails('value-mismatch', 'fill', '#a', 'new')).toContain('"kept"');
  }, 60_000);

  test('CodeMirror 5 and 6 get exact text, and xterm.js gets just the keys', async () => {
    const { outputs } = await Bun.build({ entrypoints: [`${import.meta.dir}/widgets/editors.js`] });
    const page = `<link rel=stylesheet href="${npm}codemirror5/lib/codemirror.css"><link rel=stylesheet href="${npm}@xterm/xterm/css/xterm.css">
      <style>.CodeMirror, .cm-editor { height: 120px }</style><div id=cm5></div><div id=cm6></div><div id=shell></div>
      ${['lib/codemirror', 'mode/python/python', 'addon/edit/closebrackets'].map((name) => `<script src="${npm}codemirror5/${name}.js"></script>`).join('')}
      <script src="${npm}@xterm/xterm/lib/xterm.js"></script><script type=module src="${site.route('/six.js', () => new Response(outputs[0]))}"></script>
      <script>five = CodeMirror(cm5, { value: 'old\\ntext', mode: 'python', autoCloseBrackets: true });
      sent = ''; term = new Terminal({ rows: 5 }); term.open(shell); term.onData((data) => { sent += data; term.write(data) })</script>`;
    await ok('open', site.page(page));
    await expectExact('#cm5', 'five.getValue()');
    await expectExact('#cm6', 'six.state.doc.toString()');
    expect(await json('fill', 'Terminal input', 'echo Hi é', '--submit')).toMatchObject({ verified: false });
    await ok('type', '#shell', 'ls -A');
    expect(await seen('sent')).toBe('echo Hi é\rls -A');
  }, 60_000);

  test('editors of no known make', async () => {
    await open('editor-auto-indent');
    await ok('fill', 'label=Code', PYTHON);
    expect(await seen('t.value')).toBe(PYTHON);
    await open('editor-edit-context');
    expect(await ok('fill', 'role=textbox:Code', 'new')).not.toContain('unverified');
    expect(await seen('ed.textContent')).toBe('new');
    await open('editor-proxy-not-cleared');
    await ok('fill', 'label=Code', 'new');
    expect(await seen('text')).toBe('new');
    await open('terminal-type');
    expect(await ok('type', 'echo hi there')).toContain('unverified');
    await ok('fill', 'textarea', ' now');
    expect(await seen('line')).toBe('echo hi there now');
  });

  test('a lost line break or indentation fails, and the clipboard is left alone', async () => {
    await ok(
      'open',
      site.page(`<textarea id=a oninput="value = value.replaceAll('\\n', ' ')"></textarea>
      <textarea id=b oninput="value = value.replace(/^ +/gm, '')"></textarea>`),
    );
    await ok('clipboard', 'set', 'mine');
    expect(await fails('value-mismatch', 'fill', '#a', 'one\ntwo')).toContain('line 1 is "one two"');
    expect(await fails('value-mismatch', 'fill', '#b', 'if a:\n  b')).toContain('line 2 is "b"');
    expect(await ok('clipboard', 'get')).toBe('mine');
  });
});

test('sliders and spinbuttons are stepped, or set through their hidden input', async () => {
  await open('aria-slider');
  await ok('fill', 'role=slider', '200', 'role=spinbutton', '2020');
  const values = '[...document.querySelectorAll("[role]")].map((each) => each.ariaValueNow)';
  expect(await seen(values)).toEqual(['200', '2020']);
  expect(await fails('invalid-value', 'fill', 'Volume', '300')).toContain('from 0 up to 255');
  expect(await fails('value-mismatch', 'fill', 'Volume', '197.2')).toContain('it holds "197"');
  await open('slider-hidden-input');
  await ok('fill', 'label=Level', '65');
  await ok('focus', 'label=Level');
  expect(await seen('thumb.style.left')).toBe('65%');
});

test('a slider that commits only what a key has ended on gets its last step by one', async () => {
  await ok(
    'open',
    site.page(`<input type=range aria-label=Up max=5000 step=5 value=0 onkeyup="saved.up = value">
      <input type=range aria-label=Down dir=rtl onkeyup="saved.down = value">
      <input type=range aria-label=Deaf onkeydown="return false" onchange="saved.deaf = value"><script>saved = {}</script>`),
  );
  await ok('fill', 'Up', '4000', 'Down', '0', 'Deaf', '70');
  expect(await seen('saved')).toEqual({ up: '4000', down: '0', deaf: '70' });
});

test('suggestions that wait for a key open', async () => {
  await open('keyup-combobox');
  expect(await ok('fill', 'role=combobox', 'Nev')).toContain('Nevada');
  expect(await seen('i.value')).toBe('Nev');
});

test('the action that leaves a field says what the page made of its value', async () => {
  for (const flags of [[], ['--brief']]) {
    await open('fill-changed-at-blur');
    await ok('click', 'text=New');
    await ok('fill', 'label=Amount', '9999');
    expect(await ok('click', 'text=OK', ...flags)).toContain('from "9999" to "5000"');
  }
  await ok('click', 'text=New');
  await ok('fill', 'label=Amount', '12');
  expect(await ok('click', 'text=OK')).not.toContain('as it was left');
});

test("a picker's preview of the day under the pointer is not taken for the value", async () => {
  await open('fill-hover-preview');
  await ok('click', 'text=Other');
  await ok('fill', 'label=Date', '15.03.2027');
  await ok('press', 'Tab');
  expect(await seen('d.value')).toBe('15.03.2027');
});
