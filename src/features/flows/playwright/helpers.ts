/** Functions that an exported test carries when it needs them. They are valid as both JavaScript and TypeScript. */

import { CODE_EDITORS, TERMINALS } from '../../../protocol/field-api.ts';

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
    // JSX makes a text node of each value, and :text-is joins those that are neighbours.
    const quoted = 'concat("' + text.replaceAll('"', '", \\'"\\', "') + '", "")';
    const byNode = scope.locator('xpath=.//' + tag + '[.//text()[normalize-space() = ' + quoted + ']]');
    return scope.locator(tag + exact + ', ' + tag + ':has(' + exact + ')').or(byNode);
  });
  return showing.reduce((all, some) => all.and(some));
}`,

  countNear: `/** How many of the matches are in the row, card or section that shows the text. */
async function countNear(scope, matches, text) {
  const exact = scope.getByText(text, { exact: true });
  const places = await ((await exact.count()) > 0 ? exact : scope.getByText(text)).elementHandles();
  return matches.evaluateAll((all, holders) => {
    const isAlike = (a, b) => a !== b && a.localName === b.localName && a.classList[0] === b.classList[0];
    const isCard = (each) => each.childElementCount > 0 && [...each.parentNode.children].some((other) => isAlike(each, other));
    const ends = (each) => each.matches('section, fieldset, dialog') || isCard(each) || all.some((match) => each.contains(match));
    const around = (each) => (ends(each) || !each.parentElement ? each : around(each.parentElement));
    const records = holders.map((each) => each.closest('tr, li, article, [role=row], [role=listitem]') ?? around(each));
    return all.filter((match) => records.some((record) => record.contains(match))).length;
  }, places);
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
  await tabs[number - 1].settings;
  return tabs[number - 1];
}`,

  everyPage: `/** Playwright keeps these settings per page, so each page that opens later gets them too. */
async function everyPage(context, apply) {
  context.on('page', (page) => (page.settings = Promise.all([page.settings, apply(page)])).catch(() => {}));
  await Promise.all(context.pages().map(apply));
}`,

  newPage: `async function newPage(context) {
  const page = await context.newPage();
  await page.settings;
  return page;
}`,

  response: `/** Waits for a request to be answered with one of the statuses. Its query must have these names. */
function response(context, method, path, statuses, query = {}) {
  return context.waitForEvent('response', (answer) => {
    const { origin, pathname, searchParams } = new URL(answer.url());
    const status = answer.status() === 304 ? 200 : answer.status();
    const has = ([name, wanted]) =>
      [...searchParams].some(([key, value]) => key.replace(/\\[\\d+\\]/g, '[]') === name && (wanted === true || wanted.test(value)));
    const isIt = answer.request().method() === method && path.test(origin + pathname) && Object.entries(query).every(has);
    return isIt && statuses.includes(status);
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

  choose: `/** Chooses from a native list or from an ARIA one. One that takes several is left with just these. */
async function choose(scope, list, ...options) {
  if (await list.evaluate((element) => element.localName === 'select')) return list.selectOption(options);
  const isListbox = (await list.getAttribute('role')) === 'listbox';
  const all = (isListbox ? list : scope).getByRole('option').filter({ visible: true });
  const named = (name, exact) => all.and(scope.getByRole('option', { name, exact }));
  const inMultiple = scope.locator('[aria-multiselectable=true] *');
  const marked = all.and(inMultiple).and(scope.locator('[aria-selected=true], [aria-checked=true]'));
  const isOpen = async () => isListbox || (await list.getAttribute('aria-expanded')) === 'true';
  const wasOpen = await isOpen();
  const kept = [];
  let holder;
  for (const name of options) {
    const valued = all.and(scope.locator('[data-value=' + JSON.stringify(name) + '], [value=' + JSON.stringify(name) + ']'));
    const matching = named(name, false).or(valued).first();
    if (!(await isOpen()) && !(await matching.isVisible())) await list.click();
    await matching.waitFor();
    const exact = (await named(name, true).count()) > 0 ? named(name, true) : valued;
    const option = (await exact.count()) > 0 ? exact.first() : matching;
    const { label, id } = await option.evaluate((element) => ({ label: element.textContent, id: element.closest('[aria-multiselectable=true]')?.id }));
    kept.push(label);
    holder = id;
    if ((await option.and(marked).count()) === 0) await option.click();
  }
  if (holder === undefined) return;
  const own = holder ? marked.and(scope.locator('[id=' + JSON.stringify(holder) + '] *')) : marked;
  const others = own.and(scope.locator(':not([aria-disabled=true])'));
  await expect(async () => {
    if (!(await isOpen()) && (await others.count()) === 0) await list.click();
    const index = (await others.allTextContents()).findIndex((label) => !kept.includes(label));
    if (index >= 0) await others.nth(index).click();
    expect(index, 'no other option is selected').toBe(-1);
  }).toPass({ intervals: [50], timeout: 10000 });
  if (!wasOpen && (await all.and(inMultiple).count()) > 0) await list.page().keyboard.press('Escape');
}`,

  enter: `/** A combobox is either a text field or a list. */
async function enter(scope, field, text) {
  const takesText = await field.evaluate((element) => element.matches('input, textarea'));
  await (takesText ? field.fill(text) : choose(scope, field, text));
}`,

  focusEditor: `/** A code editor or a terminal takes its input in an element that does not show. */
async function focusEditor(editor) {
  await editor.evaluate((element) => {
    const root = element.closest('${CODE_EDITORS},${TERMINALS}') ?? element;
    const inputs = [element, ...root.querySelectorAll('*')].filter((each) => each.editContext || each.matches('textarea, [contenteditable=true]'));
    (inputs.find((each) => each.editContext) ?? inputs[0]).focus();
  });
}`,

  replaceCode: `/** By a paste, since an editor indents what is typed and closes its brackets. */
async function replaceCode(editor, text) {
  const { keyboard } = editor.page();
  await focusEditor(editor);
  await keyboard.press('ControlOrMeta+a');
  if (!text) return keyboard.press('Backspace');
  const isLeft = await editor.evaluate(async (element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    await new Promise(requestAnimationFrame);
    const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
    const [before, deadline] = [document.body.textContent, Date.now() + 500];
    if (element.getRootNode().activeElement.dispatchEvent(paste)) return true;
    // Some work a paste out in steps, and give it up if a key comes meanwhile.
    while (document.body.textContent === before && Date.now() < deadline) await new Promise(requestAnimationFrame);
  }, text);
  if (isLeft) await keyboard.insertText(text);
}`,

  stepTo: `/** Brings a slider or a spinbutton to the number. A slider gets there by keys, since many commit nothing else. */
async function stepTo(control, text) {
  const type = await control.evaluate((element) => element.localName === 'input' && element.type);
  if (type && (type !== 'range' || (await control.getAttribute('step')) === 'any')) return control.fill(text);
  const read = async () => Number(type ? await control.inputValue() : await control.getAttribute('aria-valuenow'));
  const wanted = Number(text);
  for (const keys of [['ArrowDown', 'ArrowUp'], ['ArrowLeft', 'ArrowRight']]) {
    for (let now = await read(), gap = Infinity; now !== wanted && Math.abs(wanted - now) < gap; now = await read()) {
      gap = Math.abs(wanted - now);
      await control.press(keys[Number(wanted > now)]);
      await control.evaluate(() => new Promise(requestAnimationFrame));
    }
  }
  await expect.poll(read).toBe(wanted);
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

  upload: `/** To an input, through the chooser that a button opens, or else by a drop. */
async function upload(page, target, ...files) {
  if (await target.evaluate((element) => element.matches('input, label'))) return target.setInputFiles(files);
  const inner = target.locator('input[type=file]');
  if ((await inner.count()) === 1) return inner.setInputFiles(files);
  let chooser;
  page.once('filechooser', (opened) => (chooser = opened));
  await target.click();
  const carrier = await target.evaluateHandle(() => Object.assign(document.createElement('input'), { type: 'file', multiple: true }));
  await carrier.setInputFiles(files);
  const drop = (zone, input) => {
    const dataTransfer = new DataTransfer();
    for (const file of input.files) dataTransfer.items.add(file);
    const { x, y, width, height } = zone.getBoundingClientRect();
    const [clientX, clientY] = [x + width / 2, y + height / 2];
    const options = { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true };
    const taken = (type) => !(zone.getRootNode().elementFromPoint(clientX, clientY) ?? zone).dispatchEvent(new DragEvent(type, options));
    taken('dragenter');
    const invited = taken('dragover');
    taken(invited ? 'drop' : 'dragleave');
    return invited;
  };
  // A page may invite drops anywhere, so a chooser gets its time first.
  if (!chooser) await page.waitForEvent('filechooser', { timeout: 1000 }).catch(() => {});
  if (!chooser && (await target.evaluate(drop, carrier))) return;
  await (chooser ?? (await page.waitForEvent('filechooser'))).setFiles(files);
}`,

  redirected: `/** Another server's answer. Only the headers that \`passed\` matches go to it, and it then sets no cookies. */
async function redirected(route, to, after, passed) {
  const request = route.request();
  const { pathname, search, href } = new URL(request.url());
  const whole = [pathname + search, href].find((form) => form.includes(after));
  const rest = whole.slice(whole.indexOf(after) + after.length);
  const url = to.endsWith('*') ? to.slice(0, -1) + rest : to === new URL(to).origin + '/' ? to + rest.slice(1) : to;
  const headers = Object.entries(await request.allHeaders()).filter(([name]) => passed?.test(name) ?? !/^(:|host$)/.test(name));
  const response = await fetch(url, { method: request.method(), headers, body: request.postDataBuffer(), redirect: 'manual' });
  const kept = [...response.headers].filter(([name]) => !/-(encoding|length)$/.test(name) && !(passed && name === 'set-cookie'));
  return { status: response.status, headers: Object.fromEntries(kept), body: Buffer.from(await response.arrayBuffer()) };
}`,

  headersByOrigin: `/** Playwright's own extra headers would follow a redirect to another origin, so these go through Chromium's protocol. */
async function headersByOrigin(context) {
  const byOrigin = new Map();
  const cdp = await context.browser().newBrowserCDPSession();
  context.on('close', () => cdp.detach().catch(() => {}));
  cdp.on('Fetch.requestPaused', ({ requestId, request }) => {
    const extra = ['*', new URL(request.url).origin].flatMap((origin) => byOrigin.get(origin) ?? []);
    const all = [request.headers, ...extra].flatMap(Object.entries);
    const merged = new Map(all.map(([name, value]) => [name.toLowerCase(), { name, value: String(value) }]));
    const headers = extra.length > 0 ? [...merged.values()] : undefined;
    cdp.send('Fetch.continueRequest', { requestId, headers }).catch(() => {});
  });
  await cdp.send('Fetch.enable');
  return byOrigin;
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
