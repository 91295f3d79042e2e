import { expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const { ok, fails, seen } = cli();
const site = serve();

test('the ref of a renamed control does not pass to one that had its name all along', async () => {
  const page = `<script>got = []</script><p>Owner <button id=owner onclick="got.push(id)">Ada</button></p>
    <section><h2>Team</h2><button id=team>Ada</button></section>
    <button id=change onclick="team.textContent = 'Alan'; team.before(owner)">Change</button>`;
  await ok('open', site.page(page), '-q');
  const [ref] = /e\d+/.exec(await ok('snapshot', '-s', '#team'));
  await ok('click', '#change');
  await fails('stale', 'click', ref);
  expect(await seen('got')).toEqual([]);
});
