/** The obvious command on each kind of widget that is made of ARIA roles alone. */
import { beforeAll, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();

const choose = `onclick="for (const each of children) each.ariaSelected = each.contains(event.target)"`;
const WIDGETS = `<label>City <input id=city role=combobox aria-expanded=false aria-controls=cities></label><ul id=cities role=listbox hidden></ul>
  <ul id=extras role=listbox aria-label=Extras aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
    <li role=option aria-selected=true>Roof</li><li role=option aria-selected=false>Seats</li></ul>
  <style>#goals [aria-selected=false] button { display: none }</style>
  <ul id=goals role=listbox aria-label=Goals ${choose}><li role=option aria-selected=false>Swim <button>delete</button></li></ul>
  <div id=tabs role=tablist aria-label=Views ${choose}><button role=tab aria-selected=true>Day</button><button role=tab aria-selected=false>Week</button></div>
  <div role=menubar><span role=menuitem aria-haspopup=true aria-expanded=false onclick="menu.hidden = false; ariaExpanded = true">Align</span>
    <div id=menu role=menu hidden onclick="event.target.ariaChecked = hidden = true; previousElementSibling.ariaExpanded = false">
      <p role=menuitemradio aria-checked=false>Center</p></div></div>
  <div role=radiogroup aria-label=Rating><svg height=30><rect id=star role=radio aria-checked=false aria-label="one star" width=20 height=20 onclick="this.ariaChecked = true" /></svg></div>
  <div id=month role=spinbutton tabindex=0 aria-label=Month aria-valuenow=1 aria-valuetext=Feb>Feb</div>
  <div id=caption onclick="fruit.focus()">Fruit</div><div id=fruit role=combobox tabindex=0 aria-labelledby=caption onclick="this.ariaExpanded = true">Any</div>
  <pre>${'source of the page '.repeat(40)} Lübeck</pre>
  <p>You may add it with <b>Create page</b> at the side.</p><button title="Create page [e]" onclick="created = true" style="padding:9px"></button>
  <script>
    let typed = '';
    city.addEventListener('keyup', ({ key }) => {
      typed = typed.length < city.value.length && key.length === 1 ? typed + key : city.value;
      const names = ['Bonn', 'Kiel', 'Lahr'].filter((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
      cities.innerHTML = names.map((name) => '<li role=option>' + name).join('');
      city.ariaExpanded = !(cities.hidden = false);
    });
    cities.onclick = ({ target }) => ((typed = city.value = target.textContent), (city.ariaExpanded = !(cities.hidden = true)));
    month.onkeydown = ({ key }) => {
      month.ariaValueNow = Math.min(3, Math.max(0, +month.ariaValueNow + ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0)));
      month.textContent = month.ariaValueText = ['Jan', 'Feb', 'Mar', 'Apr'][month.ariaValueNow];
    };
  </script>`;

beforeAll(() => ok('open', site.page(WIDGETS)), 30_000);

test('a combobox that counts keys to know its text gets each of them', async () => {
  expect(await ok('fill', 'City', 'kiel')).toContain('option "Kiel"');
  await ok('click', 'Kiel');
  await ok('select', 'City', 'Bonn');
  expect(await seen('city.value')).toBe('Bonn');
});

test('the options of a multiple choice are checked and unchecked', async () => {
  await ok('check', 'Seats');
  await ok('uncheck', 'Roof');
  expect(await seen('[...extras.children].map((each) => each.ariaSelected)')).toEqual(['false', 'true']);
  expect(await ok('is', 'checked', 'Seats')).toBe('true');
});

test('select works a tab list, a menu of a menu bar, drawn radios, and an option that gains buttons', async () => {
  await ok('select', 'Views', 'Week');
  await ok('select', 'Align', 'Center');
  await ok('select', 'Rating', 'one star');
  await ok('select', 'Goals', 'Swim');
  const states =
    'tabs.children[1].ariaSelected, menu.children[0].ariaChecked, star.ariaChecked, goals.children[0].ariaSelected';
  expect(await seen(`[${states}]`)).toEqual(Array(4).fill('true'));
});

test('a spinbutton is stepped to a stop by its name, and a miss leaves it', async () => {
  for (const name of ['Apr', 'jan']) {
    await ok('fill', 'Month', name);
    expect((await seen('month.ariaValueText')).toLowerCase()).toBe(name.toLowerCase());
  }
  expect(await fails('value-mismatch', 'fill', 'Month', 'Smarch')).toContain('it holds "Jan"');
});

test('a click by name is not for words that only stand in a text', async () => {
  await fails('not-found', 'click', 'Lübeck', '--wait', '0');
  await ok('click', 'Create page');
  expect(await seen('created')).toBe(true);
});

test('a label with a listener is not a rival of its control', async () => {
  await ok('click', 'Fruit');
  expect(await seen('fruit.ariaExpanded')).toBe('true');
});
