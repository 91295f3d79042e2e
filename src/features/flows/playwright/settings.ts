/** Emulation, mocks and stored data in Playwright's terms. */
import { parseDuration } from '../../../base/duration.ts';
import { completeUrl } from '../../../base/url.ts';
import { parseTime } from '../../emulation/clock.ts';
import { PLAIN_HEADER } from '../../intercept/redirect.ts';
import { squeezed } from '../../emulation/devices.ts';
import { NETWORKS } from '../../emulation/state.ts';
import { parseViewport } from '../../emulation/viewport.ts';
import { parseHeaderLine } from '../../intercept/header-syntax.ts';
import { literal, patternSource, regExp, unsupported } from './code.ts';
import {
  maybeLiteral,
  optionsCode,
  urlPattern,
  type CodegenContext,
  type TestContext,
  type Writer,
} from './codegen-context.ts';

const DEFAULT_VIEWPORT = '1280x720';

/** The words of a `set`, or nothing when it turns the setting off. */
function valueOf({ words }: CodegenContext): string | undefined {
  const text = words.join(' ');
  return /^(off|false|0|no|none|auto|default|no-preference)$/i.test(text) ? undefined : text;
}

/** Playwright fixes these when it makes the context, so they hold for the whole test. */
const option =
  (write: (value: string, context: CodegenContext) => string): Writer =>
  (context) => {
    const value = valueOf(context);
    if (value === undefined) throw unsupported(`turning ${context.step.command} off`);
    return fix(context, write(value, context));
  };

function fix({ test: { options }, step }: CodegenContext, code: string): string[] {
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
function perPage(context: CodegenContext, call: (page: string) => string, asOption?: string): string[] {
  const { test, code } = context;
  if (!test.severalTabs || context.has('this-tab')) return [`await ${call(context.page)}`];
  const [name = ''] = asOption?.split(':') ?? [];
  if (asOption && !test.begun && !test.options.some((each) => each.startsWith(name))) return fix(context, asOption);
  return [`await ${code.call('everyPage', 'context', `async (each) => ${call('each')}`)}`];
}

const media =
  (name: string, on?: string): Writer =>
  (context) => {
    const value = valueOf(context);
    const setting = `${name}: ${value === undefined ? 'null' : literal(on ?? value.toLowerCase())}`;
    const asOption = name === 'colorScheme' ? setting : undefined;
    return perPage(context, (page) => `${page}.emulateMedia({ ${setting} })`, asOption);
  };

function protocol(context: CodegenContext, method: string, params: object): string[] {
  return perPage(
    context,
    (page) => `(await context.newCDPSession(${page})).send('${method}', ${JSON.stringify(params)})`,
  );
}

function viewport(context: CodegenContext): string[] {
  const { width, height, scale, mobile, touch } = parseViewport(valueOf(context) ?? DEFAULT_VIEWPORT);
  const traits = optionsCode({ deviceScaleFactor: scale, isMobile: mobile, hasTouch: touch });
  if (traits && context.isForOneOfSeveral) throw unsupported('a pixel ratio, mobile or touch for one tab of several');
  if (traits) context.test.options.push(traits.slice(2, -2));
  const size = optionsCode({ width, height });
  return perPage(context, (page) => `${page}.setViewportSize(${size})`, `viewport: ${size}`);
}

function network(context: CodegenContext): string[] {
  const [name, preset] =
    Object.entries(NETWORKS).find(([each]) => squeezed(each) === squeezed(valueOf(context) ?? '')) ?? [];
  const unlimited = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
  return protocol(context, 'Network.emulateNetworkConditions', {
    offline: name === 'Offline',
    ...(preset ?? unlimited),
  });
}

/** The origin that headers or credentials go to, or nothing for all. */
function originOf(context: CodegenContext): string | undefined {
  const { code } = context;
  const typed = context.flag('origin') ?? code.baseUrl;
  if (typed === undefined || typed === '*') return undefined;
  const { origin } = new URL(completeUrl(typed));
  return origin === code.baseUrl ? 'new URL(baseUrl).origin' : literal(origin);
}

function headers(context: CodegenContext): string {
  if (context.args[0] === 'off') throw unsupported('turning headers off');
  context.code.need('headersByOrigin');
  return `extraHeaders.set(${originOf(context) ?? "'*'"}, JSON.parse(${context.text(0)}))`;
}

function credentials(context: CodegenContext): string[] {
  if (context.args.length < 2) throw unsupported('turning credentials off');
  const given = optionsCode({ username: context.text(0), password: context.text(1), origin: originOf(context) });
  return fix(context, `httpCredentials: ${given}`);
}

const patternOf = (context: CodegenContext): string =>
  urlPattern((context.word(0) ?? '').replace(context.code.baseUrl ?? '', ''));

/** Whether a route's request is of another type. */
function typeTest(typed: string): string {
  const type = typed.toLowerCase();
  if (type === 'other') throw unsupported('--type other');
  return `!${/^(fetch|xhr)$/.test(type) ? '/^(fetch|xhr)$/' : regExp(`^${patternSource(type)}$`)}.test(route.request().resourceType())`;
}

function route(context: CodegenContext, answer: string, delay: string | undefined): string {
  const method = context.flag('method')?.toUpperCase();
  const body = [
    method && `if (route.request().method() !== ${literal(method)}) return route.fallback();`,
    context.has('type') && `if (${typeTest(context.flag('type') as string)}) return route.fallback();`,
    delay && `await new Promise((resolve) => setTimeout(resolve, ${parseDuration(delay)}));`,
    `await route.${answer};`,
  ];
  const times = context.has('times') ? `, { times: ${Number(context.flag('times'))} }` : '';
  return `await context.route(${patternOf(context)}, async (route) => { ${body.filter(Boolean).join(' ')} }${times})`;
}

function mock(context: CodegenContext): string {
  const [file] = context.values('file');
  const [, body] = context.args;
  const [start] = [body].flat().filter((part) => typeof part === 'string');
  const given = context.values('header').flatMap((line) => (typeof line === 'string' ? parseHeaderLine(line) : []));
  const typed = given.some(({ name }) => name.toLowerCase() === 'content-type');
  const type = /^\s*[[{]/.test(start ?? '')
    ? 'application/json'
    : /^\s*</.test(start ?? '')
      ? 'text/html'
      : 'text/plain';
  const answer = optionsCode({
    status: Number(context.flag('status') ?? 200),
    contentType: file || typed ? undefined : literal(type),
    headers:
      optionsCode(Object.fromEntries(given.map(({ name, value }) => [literal(name), literal(value)]))) || undefined,
    body: body === undefined ? undefined : context.text(1),
    path: file && context.code.text(file),
  });
  return route(context, `fulfill(${answer})`, context.flag('delay'));
}

function redirect(context: CodegenContext): string {
  const [pattern = '', url = ''] = context.words;
  const headers = context.has('credentials') ? [] : [String(PLAIN_HEADER)];
  const after = literal(url.endsWith('*') ? (pattern.split(/\*+/).at(-2) ?? '') : '');
  const answer = context.code.call('redirected', 'route', context.code.url(url), after, ...headers);
  return route(context, `fulfill(await ${answer})`, undefined);
}

function clock(context: CodegenContext): string {
  const time = valueOf(context);
  const zone = context.test.options.flatMap((each) => /^timezoneId: '(.*)'$/.exec(each)?.[1] ?? [])[0];
  return `await context.clock.setSystemTime(${time === undefined ? 'Date.now()' : literal(parseTime(time, zone))})`;
}

/** The tests that have turned print styles on, which any later `set media` turns off. */
const printing = new WeakSet<TestContext>();

function mediaOrPrint(context: CodegenContext): string[] {
  const emulate = (options: string): string[] => perPage(context, (page) => `${page}.emulateMedia({ ${options} })`);
  const value = valueOf(context)?.toLowerCase();
  if (value === 'print') printing.add(context.test);
  if (value === 'print' || value === 'screen') return emulate(`media: '${value}', colorScheme: null`);
  return [...(printing.has(context.test) ? emulate('media: null') : []), ...[media('colorScheme')(context)].flat()];
}

const inexpressible: Writer = ({ step }) => {
  throw unsupported(step.command);
};

function setCookie(context: CodegenContext): string {
  const domain = context.flag('domain');
  const place = domain
    ? { domain: literal(domain), path: literal(context.flag('path') ?? '/') }
    : { url: `new URL('/', ${maybeLiteral(context.flag('url')) ?? `${context.page}.url()`}).href` };
  return `await context.addCookies([${optionsCode({ name: context.text(0), value: context.text(1), ...place })}])`;
}

function storageWriters(area: string): Record<string, Writer> {
  return {
    [`storage ${area} set`]: (context) =>
      `await ${context.scope}.evaluate(([key, value]) => ${area}Storage.setItem(key, value), [${context.textsFrom(0).join(', ')}])`,
    [`storage ${area} clear`]: (context) =>
      context.args.length > 0
        ? `await ${context.scope}.evaluate((key) => ${area}Storage.removeItem(key), ${context.text(0)})`
        : `await ${context.scope}.evaluate(() => ${area}Storage.clear())`,
  };
}

export const SETTINGS: Record<string, Writer> = {
  'set viewport': viewport,
  'set device': option((name, { code }) => `...${code.call('device', literal(squeezed(name)))}`),
  'set timezone': option((id) => `timezoneId: ${literal(id)}`),
  'set locale': option((tag) => `locale: ${literal(tag.replaceAll('_', '-'))}`),
  'set useragent': option((text) => `userAgent: ${literal(text)}`),
  'set ignore-https-errors': option(() => 'ignoreHTTPSErrors: true'),
  'set clock': clock,
  'set media': mediaOrPrint,
  'set reduced-motion': media('reducedMotion', 'reduce'),
  'set contrast': media('contrast'),
  'set forced-colors': media('forcedColors', 'active'),
  'set offline': (context) => `await context.setOffline(${valueOf(context) !== undefined})`,
  'set network': network,
  'set cpu': (context) =>
    protocol(context, 'Emulation.setCPUThrottlingRate', { rate: parseFloat(valueOf(context) ?? '1') }),
  'set geolocation': (context) => {
    const [latitude, longitude] =
      valueOf(context)
        ?.split(/[\s,]+/)
        .map(Number) ?? [];
    const position = optionsCode({ latitude, longitude }) || 'null';
    return ["await context.grantPermissions(['geolocation'])", `await context.setGeolocation(${position})`];
  },
  'set permissions': (context) =>
    context.word(0) === 'grant'
      ? `await context.grantPermissions([${context.textsFrom(1).join(', ')}])`
      : 'await context.clearPermissions()',
  'set headers': headers,
  credentials,
  'init-script add': (context) => `await context.addInitScript({ path: ${context.text(0)} })`,
  'init-script clear': inexpressible,
  'passkey on': () => 'await context.credentials.install()',
  'passkey off': inexpressible,
  'webmcp call': inexpressible,
  'intercept mock': mock,
  'intercept redirect': redirect,
  'intercept fail': (context) => route(context, 'abort()', undefined),
  'intercept delay': (context) => route(context, 'fallback()', context.word(1)),
  'intercept har': (context) => {
    if (context.has('type')) throw unsupported('--type on a HAR');
    return `await context.routeFromHAR(${context.text(0)}, { notFound: '${context.has('strict') ? 'abort' : 'fallback'}' })`;
  },
  'intercept remove': (context) => `await context.unroute(${patternOf(context)})`,
  'intercept clear': () => 'await context.unrouteAll()',
  'cookies set': setCookie,
  'cookies clear': (context) =>
    `await context.clearCookies(${optionsCode({ name: maybeLiteral(context.word(0)), domain: maybeLiteral(context.flag('domain')) })})`,
  'state load': (context) => {
    if (typeof context.args[0] === 'string') throw unsupported('a state that is saved by name');
    return `await context.setStorageState(${context.text(0)})`;
  },
  ...storageWriters('local'),
  ...storageWriters('session'),
};
