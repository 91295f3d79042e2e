import { describe, expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, fails, seen } = cli();
const open = (body) => ok('open', site.page(body));

describe('fill', () => {
  test.each([
    ['text', 'old', '00123'],
    ['text', 'old', `it's "a.b" <c> 日本語 👩‍👩‍👧`],
    ['text', 'old', ''],
    ['email', 'a@b.c', 'ada.l@example.com'],
    ['number', '5', '-1.5'],
    ['date', '2020-01-01', '2024-12-31'],
    ['time', '', '23:59'],
    ['datetime-local', '', '2024-12-31T23:59'],
    ['range', '10', '70'],
    ['color', '#000000', '#ff8800'],
  ])('replaces a %s value %j with %j, and the page hears of it', async (type, old, text) => {
    await open(`<input id=f type=${type} value="${old}" oninput="window.heard = this.value">`);
    await ok('fill', '#f', text);
    expect(await seen('[f.value, heard]')).toEqual([text, text]);
  });

  test.each([
    ['readonly', '<input id=f readonly value=old>', 'new'],
    ['disabled', '<input id=f disabled value=old>', 'new'],
    ['too-long', '<input id=f maxlength=3 value=old>', '0123456789'],
    ['invalid-value', '<input id=f type=number value=5>', 'five'],
    ['invalid-value', '<input id=f type=date value=2020-01-01>', '31/12/2024'],
    ['invalid-value', '<input id=f type=range value=50>', '500'],
    ['hidden', '<input id=f value=old hidden>', 'new'],
    ['covered', '<input id=f value=old><div role=dialog style="position:fixed;inset:0"></div>', 'new'],
    ['not-editable', '<button id=f value=old>Go</button>', 'new'],
  ])('fails as %s, and leaves %s alone', async (code, field, text) => {
    await open(field);
    await fails(code, 'fill', '#f', text, '--wait', '0.1');
    expect(await seen('f.value === f.getAttribute("value")')).toBe(true);
  });

  test.each([
    ['blocks input', `onbeforeinput="event.preventDefault()" onkeydown="event.preventDefault()"`],
    ['puts the old value back', `oninput="this.value = 'old'"`],
    ['puts it back a moment later', `oninput="setTimeout(() => (this.value = 'old'), 100)"`],
    ['cuts the text', `oninput="this.value = this.value.slice(0, 3)"`],
    ['drops the letters', `oninput="this.value = this.value.replace(/\\D/g, '')"`],
  ])('fails when the page %s', async (_, handler) => {
    await open(`<input id=f value=old ${handler}>`);
    const { exitCode, stderr } = await run('fill', '#f', 'abc123');
    expect(exitCode).toBe(1);
    expect(stderr).toContain(JSON.stringify(await seen('f.value')));
  });

  test('lets a mask format the text, and says what it holds', async () => {
    await open(
      `<input id=f oninput="this.value = this.value.replace(/\\D/g, '').replace(/(\\d{3})(\\d{3})(\\d+)/, '($1) $2-$3')">`,
    );
    expect(await ok('fill', '#f', '5551234567')).toContain('"(555) 123-4567"');
  });

  test('replaces the old text of an editor', async () => {
    await open('<div id=f contenteditable><p>Old <b>text</b><p>More</div><textarea id=t>old</textarea>');
    await ok('fill', '#f', 'New text', '#t', 'one\ntwo');
    expect(await seen('[f.innerText.trim(), t.value]')).toEqual(['New text', 'one\ntwo']);
    expect(await ok('get', 'value', '#f')).toBe('New text');
  });

  test('takes text that looks like flags after --, and text from variables', async () => {
    await open('<form action=/sent><input name=a id=a><input name=b id=b><button>Send</button></form>');
    await ok('fill', '#a', '--', '--json');
    const { stdout } = await runWith({ env: { WORD: 'hush' } }, 'fill', '#b', 'WORD', '--from-env');
    expect(stdout).not.toContain('hush');
    await ok('press', 'Enter');
    expect(site.hitsOn('/sent')[0].path).toBe('/sent?a=--json&b=hush');
  });

  test('says why a form did not submit', async () => {
    await open('<form><input id=f type=email aria-label=Email></form>');
    expect(await ok('fill', '#f', 'nope', '--submit')).toMatch(/"Email" is invalid: .*@/);
  });
});

describe('keys', () => {
  test('type sends each key, after what is there', async () => {
    await open('<input id=f value=to: onkeydown="keys.push(event.key)"><script>keys = []</script>');
    await ok('type', '#f', "a.B'@");
    await ok('type', '語😀');
    expect(await seen('f.value')).toBe("to:a.B'@語😀");
    expect((await seen('keys')).filter((key) => key !== 'Shift')).toEqual(['a', '.', 'B', "'", '@', '語', '😀']);
  });

  test('type follows a code across fields that pass the focus on', async () => {
    await open(
      '<p oninput="event.target.nextSibling?.focus()"><input id=f maxlength=1><input maxlength=1><input maxlength=1></p>',
    );
    await ok('type', '#f', '471');
    expect(await seen('[...document.querySelectorAll("input")].map((i) => i.value).join("")')).toBe('471');
  });

  test('type fails when the field takes less than was typed, or nothing has the focus', async () => {
    await open('<input id=f maxlength=3>');
    expect((await run('type', 'hello')).stdout).not.toContain('typed into textbox');
    expect((await run('type', '#f', 'abcdef')).exitCode).toBe(1);
  });

  test('editing shortcuts work, and a bad chord leaves no key held', async () => {
    await open('<input id=a value=copied><input id=b>');
    await ok('focus', '#a');
    await fails('usage', 'press', 'ctrl+nokey');
    expect(await ok('press', 'ctrl+a', 'Control+x', 'Tab')).toContain('focus is on textbox');
    await ok('press', 'ctrl+v', 'x');
    expect(await seen('[a.value, b.value]')).toEqual(['', 'copiedx']);
    await ok('selectall', '#b');
    await ok('press', 'Backspace');
    expect(await seen('b.value')).toBe('');
  });

  test.each(['<input id=f>', '<input id=f type=password>'])('the clipboard works unseen beside %s', async (field) => {
    await open(
      `${field}<script>log = []; for (const type of ['keydown', 'paste', 'copy']) addEventListener(type, () => log.push(type), true)</script>`,
    );
    await ok('focus', '#f');
    await ok('clipboard', 'set', field);
    expect(await ok('clipboard', 'get')).toBe(field);
    expect(await seen('[f.value, log]')).toEqual(['', []]);
    await ok('press', 'ctrl+v');
    expect(await seen('f.value')).toBe(field);
  });

  test('clipboard get reads what the page copied', async () => {
    await open(`<button onclick="navigator.clipboard.writeText('from the page')">Copy</button>`);
    await ok('click', 'button');
    expect(await ok('clipboard', 'get')).toBe('from the page');
  });
});

describe('check', () => {
  test.each([
    ['a checkbox', '<input id=f type=checkbox>', 'f.checked'],
    ['a hidden one in its label', '<label>Agree <input id=f type=checkbox style="display:none"></label>', 'f.checked'],
    [
      'one whose label is mostly a link',
      '<input id=f type=checkbox hidden><label for=f>I <a href=/terms>agree to all of the terms</a></label>',
      'f.checked',
    ],
    [
      'an ARIA one',
      `<div id=f role=checkbox aria-checked=false onclick="this.ariaChecked = this.ariaChecked !== 'true'">A</div>`,
      'f.ariaChecked === "true"',
    ],
    [
      'a slow switch',
      `<button id=f role=switch aria-checked=false onclick="setTimeout(() => (this.ariaChecked = this.ariaChecked !== 'true'), 200)">A</button>`,
      'f.ariaChecked === "true"',
    ],
  ])('sets %s, once', async (_, body, state) => {
    await open(body);
    await ok('check', '#f');
    expect(await ok('check', '#f')).toContain('already');
    expect(await seen(state)).toBe(true);
    await ok('uncheck', '#f');
    expect(await seen(state)).toBe(false);
  });

  test.each([
    ['check', '<div id=f>Text</div>'],
    ['check', '<input id=f type=checkbox disabled>'],
    ['check', '<input id=f type=checkbox onclick="return false">'],
    ['check', '<input id=f type=checkbox onchange="setTimeout(() => (this.checked = false), 100)">'],
    ['uncheck', '<input id=f type=radio checked>'],
  ])('%s fails on %s', async (verb, body) => {
    await open(body);
    expect((await run(verb, '#f', '--wait', '0.2')).exitCode).toBe(1);
  });
});

describe('select', () => {
  const LIST = `<select id=f onchange="window.heard = this.value"><option value="">None<option value=fr selected>France<option value=de>Germany<option disabled>Italy</select>`;
  const COMBO = `<div id=f role=combobox tabindex=0 aria-label=Fruit aria-expanded=false>Choose</div><script>
    f.onclick = () => setTimeout(() => {
      f.ariaExpanded = true;
      document.body.insertAdjacentHTML('beforeend', '<ul id=list role=listbox><li role=option>Apple pie<li role=option>Apple<li role=option>Stuck</ul>');
      list.onclick = ({ target }) => { if (target.textContent !== 'Stuck') f.textContent = target.textContent; f.ariaExpanded = false; list.remove() };
    }, 150)</script>`;

  test('goes by label or value, the empty one too', async () => {
    await open(LIST);
    await ok('select', '#f', 'de');
    expect(await seen('heard')).toBe('de');
    await ok('select', '#f', 'None');
    expect(await seen('heard')).toBe('');
    await ok('click', 'option[value=fr]');
    expect(await seen('heard')).toBe('fr');
  });

  test('lists the options on a miss, and refuses a disabled one', async () => {
    await open(LIST);
    expect((await run('select', '#f', 'Spain', '--wait', '0.1')).stderr).toMatch(/France.*Germany/s);
    expect((await run('select', '#f', 'Italy', '--wait', '0.1')).exitCode).toBe(1);
    expect(await seen('f.value')).toBe('fr');
  });

  test('takes several options', async () => {
    await open('<select id=f multiple><option selected>A<option>B<option>C</select>');
    await ok('select', '#f', 'B', 'C');
    expect(await seen('[...f.selectedOptions].map((o) => o.value)')).toEqual(['B', 'C']);
  });

  test('works a custom list, and checks that the choice took', async () => {
    await open(COMBO);
    await ok('select', refOf(await ok('snapshot'), 'Fruit'), 'Apple');
    expect(await seen('f.textContent')).toBe('Apple');
    expect((await run('select', '#f', 'Stuck', '--wait', '0.6')).exitCode).toBe(1);
    expect((await run('select', '#f', 'Pear', '--wait', '0.6')).stderr).toContain('Apple pie');
  });
});

test('passwords are in no output, and masking harms no other text', async () => {
  await open(`<label>Code e2 <input id=a type=password></label><input id=b autocomplete=new-password aria-label=New>
    <input id=c type=password value=s3cret-three><button onclick="c.type = 'text'">Show</button>`);
  const commands = [
    ['fill', '#a', 's3cret-one'],
    ['type', '#b', 's3cret-two'],
    ['click', 'button'],
    ['snapshot'],
    ['--json', 'snapshot', '-i'],
    ['get', 'value', '#a'],
    ['get', 'attr', '#c', 'value'],
    ['get', 'html', 'body'],
  ];
  for (const argv of commands) expect(await ok(...argv)).not.toContain('s3cret');
  expect(await ok('get', 'value', '#a', '--reveal')).toBe('s3cret-one');
  await ok('fill', '#a', 'e2');
  expect(await ok('snapshot')).toContain('"Code e2"');
});
