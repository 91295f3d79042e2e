import { expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, json, run, seen } = cli();

const page = (body: string): string =>
  site.page(`<html lang=en><title>Form</title><style>button,a,input{margin:12px;min-height:24px}</style><main>${body}`);

async function findings(...args: string[]): Promise<Record<string, string[]>> {
  const { data } = await json('a11y', ...args);
  type Finding = { rule: string; elements: { ref: string }[] };
  const ids = async ({ rule, elements }: Finding) => [
    rule,
    await Promise.all(elements.map(({ ref }) => ok('get', 'attr', ref, 'id'))),
  ];
  return Object.fromEntries(await Promise.all((data.findings as Finding[]).map(ids)));
}

test('each fault has a ref, also past a trap and in a frame of another site', async () => {
  const frame = site.other(site.page('<input id=inner><span id=fake role=button>Fake</span>'));
  await ok(
    'open',
    page(`<input id=bare><p id=faint style="color:#bbb">Terms</p>
      <section><div id=pay onclick="1">Pay</div><div id=roleless tabindex=0 onclick="1">Go</div></section>
      <button id=first>One</button>
      <button onkeydown="if (event.key == 'Tab') { event.preventDefault(); first.focus() }">Two</button>
      <button id=plain style="outline:none">Plain</button><iframe title=Inner src="${frame}"></iframe><a href=/end>End</a>`),
  );
  expect(await findings()).toEqual({
    'focus-trap': ['first'],
    label: ['bare', 'inner'],
    'color-contrast': ['faint'],
    unreachable: ['pay', 'fake'],
    'no-role': ['roleless'],
    'unseen-focus': ['plain'],
  });
  expect(await findings('section')).toEqual({ unreachable: ['pay'], 'no-role': ['roleless'] });
  const text = await ok('a11y', '--axe-only');
  expect(text).toMatch(/contrast of 1\.9/);
  expect(text).not.toContain('focus-trap');
  expect(await ok('get', 'attr', refOf(text, 'Terms'), 'id')).toBe('faint');
});

test('a sound page has no findings, and is left as it was', async () => {
  await ok(
    'open',
    page(`<style>.ring{outline:none}.ring:focus{box-shadow:0 0 0 2px blue}
        .box{opacity:0;position:absolute}.box:focus+span{outline:2px solid}</style>
      <label>Name <input id=who value=Ada></label><label>Day <input type=date></label>
      <button class=ring>Ring</button><button disabled>Off</button>
      <label><input type=checkbox class=box><span>Agree</span></label>
      <label><input type=radio name=size checked>S</label><label><input type=radio name=size>M</label>
      <div role=tablist><button role=tab>A</button><button role=tab tabindex=-1>B</button></div>
      <div onclick="1" style="cursor:pointer">A card <a href=/card>Open</a></div>
      <details><summary>More</summary><button>Inside</button></details>
      <textarea id=code aria-label=Code onkeydown="if (event.key == 'Tab') { event.preventDefault(); value += '\\t' }">x</textarea>
      <div style="height:3000px"></div><a href=/end>End</a>
      <dialog id=box aria-label=Sure><button>Yes</button><button>No</button></dialog>`),
  );
  await seen('who.focus(), who.setSelectionRange(1, 1)');
  const { stdout, stderr } = await run('a11y');
  expect(stdout).toMatch(/^no findings \(axe-core, and 10 stops by Tab\)\n$/);
  expect(stderr).toContain('a trap there is not seen');
  expect(await seen('[document.activeElement.id, who.selectionEnd, scrollY, code.value]')).toEqual(['who', 1, 0, 'x']);
  await seen('box.showModal()');
  expect(await findings()).toEqual({});
});

test('a dialog may keep the focus, and a single field may not', async () => {
  const keep = `onkeydown="if (event.key == 'Tab') { event.preventDefault(); document.querySelector('#yes, #stuck').focus() }"`;
  await ok(
    'open',
    page(`<button>Behind</button><div role=dialog aria-label=Sure>
      <button id=yes>Yes</button><button ${keep}>No</button></div>`),
  );
  expect((await run('a11y')).stderr).toContain('an open dialog keeps the focus');
  expect(await findings()).toEqual({});
  await ok('open', page(`<input id=stuck aria-label=Code ${keep}><button>After</button>`));
  expect(await findings()).toEqual({ 'focus-trap': ['stuck'] });
});
