import { expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok } = cli();

const INNER = '<p class=late>Arrived late</p>';
const DECLARED = `<div><template shadowrootmode=closed>${INNER}</template></div>`;

// `eval` counts as an action, after which the page is searched anyway, so these scripts go through `cdp`.
test.each([
  ['an open root on an old element', '', `host.attachShadow({ mode: 'open' }).innerHTML = '${INNER}'`],
  ['a closed root on an old element', '', `host.attachShadow({ mode: 'closed' }).innerHTML = '${INNER}'`],
  ['a closed root that was empty', `root = host.attachShadow({ mode: 'closed' })`, `root.innerHTML = '${INNER}'`],
  ['a declared root in new markup', '', `host.setHTMLUnsafe('${DECLARED}')`],
  ['a rewritten document', '', `document.write('${DECLARED}'); document.close()`],
])('what comes after a first look is found: %s', async (_name, before, later) => {
  await ok('open', site.page(`<div id=host></div><script>${before}</script>`));
  for (let look = 0; look < 2; look++) expect(await ok('get', 'count', '.late')).toBe('0');
  await ok('cdp', 'Runtime.evaluate', JSON.stringify({ expression: later }));
  expect(await ok('get', 'count', '.late')).toBe('1');
  expect(await ok('text')).toBe('Arrived late');
});
