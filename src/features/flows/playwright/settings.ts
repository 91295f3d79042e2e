/** Emulation, mocks and stored data in Playwright's terms. */
import { parseDuration } from '../../../base/duration.ts';
import { completeUrl } from '../../../base/url.ts';
import { squeezed } from '../../emulation/devices.ts';
import { NETWORKS } from '../../emulation/state.ts';
import { parseViewport } from '../../emulation/viewport.ts';
import { parseHeaderLine } from '../../intercept/header-syntax.ts';
import { literal, unsupported } from './code.ts';
import { maybeLiteral, optionsCode, urlPattern, type Scene, type Writer } from './codegen-context.ts';

const DEFAULT_VIEWPORT = '1280x720';

/** The words of a `set`, or nothing when it turns the setting off. */
function valueOf({ words }: Scene): string | undefined {
  const text = words.join(' ');
  return /^(off|false|0|no|none|auto|default|no-preference)$/i.test(text) ? undefined : text;
}

/** Playwright fixes these when it makes the context, so they hold for the whole test. */
const option =
  (write: (value: string, scene: Scene) => string): Writer =>
  (scene) => {
    const value = valueOf(scene);
    if (value === undefined) throw unsupported(`turning ${scene.step.command} off`);
    return fix(scene, write(value, scene));
  };

function fix({ test: { options }, step }: Scene, code: string): string[] {
  const [name = ''] = code.split(/[:(]/);
  if (options.some((each) => each.startsWith(name) && each !== code))
    throw unsupported(`a second value for ${step.command}`);
  options.push(code);
  return [];
}

/** Playwright keeps these per page, so they are the ones that a tab can have for itself. */
export const PER_PAGE = new Set(
  ['viewport', 'media', 'reduced-motion', 'contrast', 'forced-colors', 'network', 'cpu'].map((name) => `set ${name}`),
);

/** `call` is written for a page's variable. `asOption` says the same from the start, in time for a popup's first script. */
function perPage(scene: Scene, call: (page: string) => string, asOption?: string): string[] {
  const { test, code } = scene;
  if (!test.severalTabs || scene.has('this-tab')) return [`await ${call(scene.page)}`];
  const [name = ''] = asOption?.split(':') ?? [];
  if (asOption && !test.begun && !test.options.some((each) => each.startsWith(name))) return fix(scene, asOption);
  return [`await ${code.call('everyPage', 'context', `async (each) => ${call('each')}`)}`];
}

const media =
  (name: string, on?: string): Writer =>
  (scene) => {
    const value = valueOf(scene);
    const setting = `${name}: ${value === undefined ? 'null' : literal(on ?? value.toLowerCase())}`;
    const asOption = name === 'colorScheme' ? setting : undefined;
    return perPage(scene, (page) => `${page}.emulateMedia({ ${setting} })`, asOption);
  };

function protocol(scene: Scene, method: string, params: object): string[] {
  return perPage(
    scene,
    (page) => `(await context.newCDPSession(${page})).send('${method}', ${JSON.stringify(params)})`,
  );
}

function viewport(scene: Scene): string[] {
  const { width, height, scale, mobile, touch } = parseViewport(valueOf(scene) ?? DEFAULT_VIEWPORT);
  const traits = optionsCode({ deviceScaleFactor: scale, isMobile: mobile, hasTouch: touch });
  if (traits && scene.isForOneOfSeveral) throw unsupported('a pixel ratio, mobile or touch for one tab of several');
  if (traits) scene.test.options.push(traits.slice(2, -2));
  const size = optionsCode({ width, height });
  return perPage(scene, (page) => `${page}.setViewportSize(${size})`, `viewport: ${size}`);
}

function network(scene: Scene): string[] {
  const [name, preset] =
    Object.entries(NETWORKS).find(([each]) => squeezed(each) === squeezed(valueOf(scene) ?? '')) ?? [];
  const unlimited = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
  return protocol(scene, 'Network.emulateNetworkConditions', { offline: name === 'Offline', ...(preset ?? unlimited) });
}

/** The origin that headers or credentials go to, or nothing for all. */
function originOf(scene: Scene): string | undefined {
  const { code } = scene;
  const typed = scene.flag('origin') ?? code.baseUrl;
  if (typed === undefined || typed === '*') return undefined;
  const { origin } = new URL(completeUrl(typed));
  return origin === code.baseUrl ? 'new URL(baseUrl).origin' : literal(origin);
}

function headers(scene: Scene): string {
  if (scene.args[0] === 'off') throw unsupported('turning headers off');
  scene.code.need('headersByOrigin');
  return `extraHeaders.set(${originOf(scene) ?? "'*'"}, JSON.parse(${scene.text(0)}))`;
}

function credentials(scene: Scene): string[] {
  if (scene.args.length < 2) throw unsupported('turning credentials off');
  const given = optionsCode({ username: scene.text(0), password: scene.text(1), origin: originOf(scene) });
  return fix(scene, `httpCredentials: ${given}`);
}

const patternOf = (scene: Scene): string => urlPattern((scene.word(0) ?? '').replace(scene.code.baseUrl ?? '', ''));

function route(scene: Scene, answer: string, delay: string | undefined): string {
  const method = scene.flag('method')?.toUpperCase();
  const body = [
    method && `if (route.request().method() !== ${literal(method)}) return route.fallback();`,
    delay && `await new Promise((resolve) => setTimeout(resolve, ${parseDuration(delay)}));`,
    `await route.${answer};`,
  ];
  const times = scene.has('times') ? `, { times: ${Number(scene.flag('times'))} }` : '';
  return `await context.route(${patternOf(scene)}, async (route) => { ${body.filter(Boolean).join(' ')} }${times})`;
}

function mock(scene: Scene): string {
  const [file] = scene.values('file');
  const [, body] = scene.args;
  const [start] = [body].flat().filter((part) => typeof part === 'string');
  const given = scene.values('header').flatMap((line) => (typeof line === 'string' ? parseHeaderLine(line) : []));
  const typed = given.some(({ name }) => name.toLowerCase() === 'content-type');
  const type = /^\s*[[{]/.test(start ?? '')
    ? 'application/json'
    : /^\s*</.test(start ?? '')
      ? 'text/html'
      : 'text/plain';
  const answer = optionsCode({
    status: Number(scene.flag('status') ?? 200),
    contentType: file || typed ? undefined : literal(type),
    headers:
      optionsCode(Object.fromEntries(given.map(({ name, value }) => [literal(name), literal(value)]))) || undefined,
    body: body === undefined ? undefined : scene.text(1),
    path: file && scene.code.text(file),
  });
  return route(scene, `fulfill(${answer})`, scene.flag('delay'));
}

function setCookie(scene: Scene): string {
  const domain = scene.flag('domain');
  const place = domain
    ? { domain: literal(domain), path: literal(scene.flag('path') ?? '/') }
    : { url: `new URL('/', ${maybeLiteral(scene.flag('url')) ?? `${scene.page}.url()`}).href` };
  return `await context.addCookies([${optionsCode({ name: scene.text(0), value: scene.text(1), ...place })}])`;
}

function storageWriters(area: string): Record<string, Writer> {
  return {
    [`storage ${area} set`]: (scene) =>
      `await ${scene.scope}.evaluate(([key, value]) => ${area}Storage.setItem(key, value), [${scene.textsFrom(0).join(', ')}])`,
    [`storage ${area} clear`]: (scene) =>
      scene.args.length > 0
        ? `await ${scene.scope}.evaluate((key) => ${area}Storage.removeItem(key), ${scene.text(0)})`
        : `await ${scene.scope}.evaluate(() => ${area}Storage.clear())`,
  };
}

export const SETTINGS: Record<string, Writer> = {
  'set viewport': viewport,
  'set device': option((name, { code }) => `...${code.call('device', literal(squeezed(name)))}`),
  'set timezone': option((id) => `timezoneId: ${literal(id)}`),
  'set locale': option((tag) => `locale: ${literal(tag.replaceAll('_', '-'))}`),
  'set useragent': option((text) => `userAgent: ${literal(text)}`),
  'set ignore-https-errors': option(() => 'ignoreHTTPSErrors: true'),
  'set media': media('colorScheme'),
  'set reduced-motion': media('reducedMotion', 'reduce'),
  'set contrast': media('contrast'),
  'set forced-colors': media('forcedColors', 'active'),
  'set offline': (scene) => `await context.setOffline(${valueOf(scene) !== undefined})`,
  'set network': network,
  'set cpu': (scene) => protocol(scene, 'Emulation.setCPUThrottlingRate', { rate: parseFloat(valueOf(scene) ?? '1') }),
  'set geolocation': (scene) => {
    const [latitude, longitude] =
      valueOf(scene)
        ?.split(/[\s,]+/)
        .map(Number) ?? [];
    const position = optionsCode({ latitude, longitude }) || 'null';
    return ["await context.grantPermissions(['geolocation'])", `await context.setGeolocation(${position})`];
  },
  'set permissions': (scene) =>
    scene.word(0) === 'grant'
      ? `await context.grantPermissions([${scene.textsFrom(1).join(', ')}])`
      : 'await context.clearPermissions()',
  'set headers': headers,
  credentials,
  'intercept mock': mock,
  'intercept fail': (scene) => route(scene, 'abort()', undefined),
  'intercept delay': (scene) => route(scene, 'fallback()', scene.word(1)),
  'intercept har': (scene) =>
    `await context.routeFromHAR(${scene.text(0)}, { notFound: '${scene.has('strict') ? 'abort' : 'fallback'}' })`,
  'intercept remove': (scene) => `await context.unroute(${patternOf(scene)})`,
  'intercept clear': () => 'await context.unrouteAll()',
  'cookies set': setCookie,
  'cookies clear': (scene) =>
    `await context.clearCookies(${optionsCode({ name: maybeLiteral(scene.word(0)), domain: maybeLiteral(scene.flag('domain')) })})`,
  'state load': (scene) => {
    if (typeof scene.args[0] === 'string') throw unsupported('a state that is saved by name');
    return `await context.setStorageState(${scene.text(0)})`;
  },
  ...storageWriters('local'),
  ...storageWriters('session'),
};
