/** Functions that an exported test carries when it needs them. They are valid as both JavaScript and TypeScript. */

export const HELPERS = {
  variable: `function variable(name) {
  const value = process.env[name];
  if (value === undefined) throw new Error('Set the variable ' + name);
  return value;
}`,

  beside: `/** A path relative to this file. */
function beside(path) {
  return join(dirname(test.info().file), path);
}`,

  device: `/** Its screen and user agent, in whichever browser runs the test. */
function device(name) {
  const [, found] = Object.entries(devices).find(([each]) => each.toLowerCase().replace(/[^a-z\\d]/g, '') === name);
  const { defaultBrowserType, ...options } = found;
  return options;
}`,

  row: `/** The elements of this tag that show all of the texts. */
function row(scope, tag, ...texts) {
  const showing = texts.map((text) => {
    const exact = ':text-is(' + JSON.stringify(text) + ')';
    return scope.locator(tag + exact + ', ' + tag + ':has(' + exact + ')');
  });
  return showing.reduce((all, some) => all.and(some));
}`,

  frame: `/** The frame with this name, or with this in its address. */
async function frame(page, part) {
  const find = () => page.frames().find((each) => each.parentFrame() && (each.name() === part || each.url().includes(part)));
  await expect.poll(() => Boolean(find()), 'a frame matches ' + part).toBe(true);
  return find();
}`,

  tab: `/** Tabs count from 1, in the order in which they opened. */
async function tab(tabs, number) {
  await expect.poll(() => tabs.length, 'tab ' + number + ' opens').toBeGreaterThanOrEqual(number);
  return tabs[number - 1];
}`,

  response: `/** Waits for a request to be answered with one of the statuses. */
function response(context, method, path, ...statuses) {
  return context.waitForEvent('response', (answer) => {
    const { origin, pathname } = new URL(answer.url());
    const status = answer.status() === 304 ? 200 : answer.status();
    return answer.request().method() === method && path.test(origin + pathname) && statuses.includes(status);
  });
}`,

  answerDialogs: `/** Answers the next dialogs in turn: false dismisses one, and text answers a prompt. */
async function answerDialogs(page, ...answers) {
  let opening = page.waitForEvent('dialog');
  for (const [index, answer] of answers.entries()) {
    const dialog = await opening;
    if (index + 1 < answers.length) opening = page.waitForEvent('dialog');
    await (answer === false ? dialog.dismiss() : dialog.accept(answer === true ? dialog.defaultValue() : answer));
  }
}`,

  choose: `/** Chooses from a native list or from an ARIA one. */
async function choose(scope, list, ...options) {
  if (await list.evaluate((element) => element.localName === 'select')) return list.selectOption(options);
  for (const name of options) {
    const option = scope.getByRole('option', { name }).first();
    if (!(await option.isVisible())) await list.click();
    await option.click();
  }
}`,

  enter: `/** A combobox is either a text field or a list. */
async function enter(scope, field, text) {
  const takesText = await field.evaluate((element) => element.matches('input, textarea'));
  await (takesText ? field.fill(text) : choose(scope, field, text));
}`,

  toggle: `/** Unlike check(), it lets the page take the box away once it is clicked. */
async function toggle(box, checked) {
  if ((await box.isChecked()) === checked) return;
  const { width = 0 } = (await box.boundingBox()) ?? {};
  await (width > 1 ? box.click({ force: true }) : box.dispatchEvent('click'));
}`,

  expectShown: `/** In any frame of the page. */
async function expectShown(page, locate) {
  const counts = () => page.frames().map((frame) => locate(frame).filter({ visible: true }).count().catch(() => 0));
  await expect.poll(async () => Math.max(...(await Promise.all(counts()))), locate(page) + ' shows').toBeGreaterThan(0);
}`,

  upload: `/** To an input, or through the chooser that a button opens. */
async function upload(page, target, ...files) {
  if (await target.evaluate((element) => element.matches('input, label'))) return target.setInputFiles(files);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), target.click()]);
  await chooser.setFiles(files);
}`,

  evaluate: `/** Runs a script as pagehand eval does: an expression, statements or a function, with its target as el. */
async function evaluate(scope, script, ...targets) {
  const elements = await Promise.all(targets.map((target) => target.elementHandle()));
  return scope.evaluate(async ([source, all]) => {
    const compile = (body) => (async () => {}).constructor('el', body);
    let run;
    try {
      run = compile('return (' + source + '\\n)');
    } catch {
      run = compile(source);
    }
    const result = await run(all[0]);
    return Boolean(typeof result === 'function' ? await result(...all) : result);
  }, [script, elements]);
}`,
};

export type Helper = keyof typeof HELPERS;
