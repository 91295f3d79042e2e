/** Chrome's own accessibility tree is the oracle for the in-page walk, on pages that we did not write. */
import { expect, test } from 'bun:test';
import { PYTHON_DOCS } from '../../scripts/setup.ts';
import { cli, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, json } = cli();
const python = site.folder('/python/', PYTHON_DOCS);
const admin = site.folder('/admin/', `${ROOT}/node_modules/admin-lte`);
const todo = site.folder('/todo/', `${ROOT}/node_modules/todomvc/examples`);

const CONTROL =
  /^(button|link|checkbox|radio|switch|textbox|searchbox|combobox|listbox|slider|spinbutton|tab|menuitem\w*|treeitem)$/;
/** Subclasses of `link` in the ARIA module for publishing. */
const KIND_OF_LINK = /^doc-(noteref|backlink|biblioref|glossref)$/;
/** Icon fonts' private characters are left out of our names on purpose. */
const tidy = (name) =>
  name
    .replace(/[\ue000-\uf8ff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

test.each(
  [
    `${python}index.html`,
    `${python}library/functions.html`,
    `${python}library/stdtypes.html`,
    `${python}genindex-A.html`,
    `${admin}index.html`,
    `${admin}pages/forms/general.html`,
    `${admin}pages/forms/advanced.html`,
    `${admin}pages/tables/data.html`,
    `${admin}pages/mailbox/mailbox.html`,
    `${admin}pages/UI/buttons.html`,
    `${todo}react/`,
    `${todo}vue/`,
  ].map((url) => [url.slice(site.origin.length), url]),
)('at least 99%% of the controls of %s have their role and name, and at most 1%% are invented', async (_, url) => {
  await ok('open', url);
  await ok('wait', 'load');
  const { nodes } = (await json('cdp', 'Accessibility.getFullAXTree', '--reveal')).data;
  const { refs } = await json('snapshot', '-i');
  const ours = Object.values(refs).map(({ role, name }) => ({ role, name: tidy(name) }));
  const theirs = nodes
    .filter(({ ignored }) => !ignored)
    .map(({ role, name }) => ({ role: role?.value.replace(KIND_OF_LINK, 'link'), name: tidy(name?.value ?? '') }))
    .filter(({ role }) => CONTROL.test(role));

  const { missing, invented } = compare(ours, theirs);
  expect(theirs.length).toBeGreaterThan(2);
  expect(missing.length / theirs.length, JSON.stringify(missing.slice(0, 12))).toBeLessThanOrEqual(0.01);
  expect(invented.length / theirs.length, JSON.stringify(invented.slice(0, 12))).toBeLessThanOrEqual(0.01);
});

function compare(ours, theirs) {
  const unmatched = Map.groupBy(ours, ({ role, name }) => `${role} ${name}`);
  const missing = theirs.filter(({ role, name }) => name && !unmatched.get(`${role} ${name}`)?.pop());
  // A nameless control may have any name that we gave it.
  const spare = Map.groupBy([...unmatched.values()].flat(), ({ role }) => role);
  missing.push(...theirs.filter(({ role, name }) => !name && !spare.get(role)?.pop()));
  return { missing, invented: [...spare.values()].flat().filter(({ role }) => CONTROL.test(role)) };
}

test('the comparison finds a control that is missing, and one that is invented', () => {
  const [save, send] = ['Save', 'Send'].map((name) => ({ role: 'button', name }));
  expect(compare([save, save], [save, send])).toEqual({ missing: [send], invented: [save] });
});
