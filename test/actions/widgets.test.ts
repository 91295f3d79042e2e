/** Real widgets from npm, each asked for its own idea of its state. */
import { describe, expect, test } from 'bun:test';
import { cli, refOf, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, seen } = cli();
const npm = site.folder('/npm/', `${ROOT}/node_modules`);

async function app(name, body = '<div id=app></div>') {
  const define = { 'process.env.NODE_ENV': '"production"' };
  const { outputs } = await Bun.build({ entrypoints: [`${import.meta.dir}/widgets/${name}.js`], define });
  const script = site.route(`/${name}.js`, () => new Response(outputs[0]));
  const url = site.page(`${body}<script type=module src="${script}"></script>`);
  return () => ok('open', url);
}

const list = (id) =>
  `<ul id=${id}>${['One', 'Two', 'Three'].map((name) => `<li id=${id}${name} style="height:30px">${name}`).join('')}</ul>`;
const openReact = await app('react');
const openVue = await app('vue');
const openPlain = await app(
  'plain',
  `<link rel=stylesheet href="${npm}flatpickr/dist/flatpickr.css"><link rel=stylesheet href="${npm}quill/dist/quill.snow.css">
  <input id=day aria-label=Day><input id=phone><input id=blanks><div id=code></div><div id=rich><p>Old <b>text</b></p><p>More</p></div>${list('pointer')}${list('native')}`,
);

describe('React', () => {
  test('controlled fields take values, and one that refuses fails', async () => {
    await openReact();
    await ok('fill', 'label=name', '日本 😀', 'label=day', '2024-12-31', 'label=volume', '70');
    await ok('select', 'label=size', 'M');
    await ok('check', 'label=agreed');
    await ok('check', 'role=switch:Alerts');
    expect(await seen('state')).toMatchObject({
      name: '日本 😀',
      day: '2024-12-31',
      volume: '70',
      size: 'M',
      agreed: true,
      alerts: true,
    });
    await ok('clear', 'label=name');
    expect(await seen('state.name')).toBe('');
    expect((await run('fill', 'label=frozen', 'new')).exitCode).toBe(1);
  });

  test("Headless UI's combobox and listbox take a choice", async () => {
    await openReact();
    await ok('select', 'label=person', 'Alan');
    await ok('select', '#owner', 'Grace');
    expect(await seen('state')).toMatchObject({ person: 'Alan', owner: 'Grace' });
    await ok('click', refOf(await ok('fill', 'label=person', 'gr'), 'option "Grace"'));
    expect(await seen('state.person')).toBe('Grace');
  });

  test('keys reach a controlled field and boxes for a code, and a multiple choice is replaced', async () => {
    await openReact();
    await ok('select', '#team', 'Alan', 'Grace');
    await ok('type', 'label=name', ' and New');
    await ok('type', '#box0', 'A1b2');
    expect(await seen('state')).toMatchObject({ team: ['Alan', 'Grace'], name: 'old and New', code: 'A1b2' });
  });

  test("Headless UI's modal comes first and blocks the rest", async () => {
    await openReact();
    const reply = await ok('click', 'text=Deactivate');
    expect(await ok('snapshot')).toStartWith('- dialog "Are you sure?"');
    await fails('covered', 'click', 'label=agreed', '--wait', '0.2');
    await ok('click', refOf(reply, 'Confirm'));
    expect(await seen('state')).toMatchObject({ confirmed: true, agreed: false });
  });

  test('a recycled row of a virtual list is not taken for the one it was', async () => {
    await openReact();
    const old = refOf(
      (await ok('snapshot', '-i')).split('\n').find((line) => line.includes('Invoice 2')),
      'Pay',
    );
    await ok('scroll', '--at', '#pane', '3000');
    await fails('stale', 'click', old);
    await ok(
      'click',
      refOf(
        (await ok('snapshot', '-i')).split('\n').find((line) => line.includes('Invoice 102')),
        'Pay',
      ),
    );
    expect(await seen('state.paid')).toBe(102);
  });
});

test('Vue sees what is filled, in a lazy model too', async () => {
  await openVue();
  expect(await ok('fill', 'label=Name', 'Ada')).toContain('Hello Ada');
  await ok('fill', 'label=Note', 'late');
  await ok('select', 'label=Size', 'M');
  await ok('check', 'label=Agreed');
  expect(await seen('state')).toEqual({ name: 'Ada', note: 'late', size: 'M', agreed: true });
});

test("Shoelace's components take input through their shadow roots", async () => {
  const cdn = `${npm}@shoelace-style/shoelace/cdn`;
  const body = `<link rel=stylesheet href="${cdn}/themes/light.css"><script type=module src="${cdn}/shoelace.js"></script>
    <form id=form onsubmit="window.sent = Object.fromEntries(new FormData(this)); return false">
    <sl-input name=who label=Name value=old></sl-input><sl-checkbox name=agreed>Agree</sl-checkbox><sl-switch name=alerts>Alerts</sl-switch>
    <sl-select id=size name=size label=Size><sl-option value=s>Small</sl-option><sl-option value=l>Large</sl-option></sl-select>
    <sl-radio-group name=plan label=Plan><sl-radio value=free>Free</sl-radio><sl-radio value=pro>Pro</sl-radio></sl-radio-group>
    <sl-select id=many multiple value=a><sl-option value=a>Fig</sl-option><sl-option value=b>Pear</sl-option><sl-option value=c>Plum</sl-option></sl-select>
    <sl-button type=submit>Send</sl-button></form>`;
  await ok('open', site.page(body));
  const outline = await ok('snapshot', '-i');
  await ok('fill', refOf(outline, 'textbox "Name"'), 'Ada');
  await ok('check', refOf(outline, 'checkbox "Agree"'));
  await ok('check', 'sl-switch');
  await ok('select', refOf(outline, 'combobox "Size"'), 'Large');
  await ok('check', refOf(outline, 'radio "Pro"'));
  await ok('click', refOf(outline, 'button "Send"'));
  expect(await seen('sent')).toEqual({ who: 'Ada', agreed: 'on', alerts: 'on', size: 'l', plan: 'pro' });
  await ok('select', '#many', 'Pear', 'Plum');
  await ok('select', '#size', 'Small');
  expect(await seen('new FormData(form).get("size")')).toBe('s');
  expect(await ok('get', 'value', '#many')).toBe('b\nc');
  expect(await ok('get', 'value', 'sl-radio-group')).toBe('pro');
});

test('Quill and CodeMirror have their old text replaced', async () => {
  await openPlain();
  const program = 'if (a) {\n  b("c");\n}';
  await ok('fill', '#rich', 'First\nSecond', '#code', program);
  expect(await seen('[quill.getText(), code.state.doc.toString()]')).toEqual(['First\nSecond\n', program]);
  const long = Array.from({ length: 400 }, (_, line) => `line(${line});`).join('\n');
  await ok('fill', '#code', long);
  expect(await seen('code.state.doc.toString()')).toBe(long);
  expect(await ok('get', 'value', '.cm-content')).toBe(long);
  await ok('fill', '#code', 'short', '#rich', '');
  expect(await seen('[quill.getText(), code.state.doc.toString()]')).toEqual(['\n', 'short']);
  await ok('type', '.ql-editor', '- item');
  expect(await seen('[quill.getText(), quill.getFormat(0)]')).toEqual(['item\n', { list: 'bullet' }]);
  await ok('select', '.ql-picker', 'Heading 1');
  expect(await seen('quill.getFormat(0).header')).toBe(1);
});

test('a mask formats, and a date picker is worked by its days', async () => {
  await openPlain();
  expect(await ok('fill', '#phone', '5551234567')).toContain('(555) 123-4567');
  expect(await seen('mask.unmaskedValue')).toBe('5551234567');
  await ok('type', '#blanks', '415');
  await ok('focus', '#phone');
  await ok('type', '#blanks', '5550123');
  expect(await seen('blanks.unmaskedValue')).toBe('14155550123');
  await ok('clear', '#blanks');
  expect(await seen('blanks.value')).toBe('+1 (___) ___-____');
  await fails('readonly', 'fill', '#day', '2030-05-20', '--wait', '0.1');
  await ok('click', '#day');
  await ok('click', refOf(await ok('snapshot', '-i'), 'May 20, 2030'));
  expect(await seen('picker.input.value')).toBe('2030-05-20');
});

test.each(['pointer', 'native'])('a %s sortable list is reordered', async (id) => {
  await openPlain();
  expect(await ok('drag', `#${id}One`, `#${id}Three`)).not.toContain('unverified');
  expect(await seen(`document.querySelector('#${id}').innerText.split('\\n')`)).toEqual(['Two', 'Three', 'One']);
});
