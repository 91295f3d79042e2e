/** The `set` commands that change what a page sees of its device and its surroundings. */
import { usageError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import { truncate } from '../../base/text.ts';
import { parseTime, startClock } from './clock.ts';
import { findDevice, squeezed } from './devices.ts';
import { Emulation } from './emulation.ts';
import { permissionName } from './permissions.ts';
import { changed, NETWORKS, userAgentOf, viewportOf, type EmulationState, type NetworkName } from './state.ts';
import { parseViewport } from './viewport.ts';
import { requireHeader } from '../intercept/header-syntax.ts';
import { arg } from '../../command/args.ts';
import { command, type Contexts } from '../../command/define.ts';
import { aimedTab, placeOf, soleTab, thisTabFlag } from './tab-target.ts';
import { settingLines } from './describe.ts';

const OFF = /^(off|false|no|none|auto|default|no-preference)$/i;
const ON = /^(on|true|yes|1)$/i;
const MAX_CPU_SLOWDOWN = 20;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)$/;

interface Setting<K extends keyof EmulationState> {
  summary: string;
  details?: string;
  usage: string;
  examples?: string[];
  /** What the command means with no value. */
  byDefault?: string;
  /** From the words, joined by spaces. `off` never gets here. */
  parse(text: string): EmulationState[K];
}

const isOff = (text: string): boolean => OFF.test(text);

/** What Chrome or the open page keeps in spite of the changes. */
export function noteWhatOutlasts(changes: EmulationState, context: Contexts['session']): void {
  const tab = aimedTab(context) ?? context.browser.selected;
  const before = context.session.use(Emulation).stateOf(tab);
  const after = changed(before, changes);
  if (before.ignoreHttpsErrors && !after.ignoreHttpsErrors)
    context.note('connections that were opened meanwhile stay usable until they close, or until restart');
  const readAtLoad = (state: EmulationState): string =>
    [userAgentOf(state), state.locale, !viewportOf(state)?.touch].join();
  if (tab?.url.startsWith('http') && readAtLoad(before) !== readAtLoad(after))
    context.note('the open page was loaded for another device or language; pagehand reload');
}

async function apply(
  changes: EmulationState,
  thisTab: boolean | undefined,
  context: Contexts['session'],
): Promise<EmulationState> {
  const emulation = context.session.use(Emulation);
  const tab = 'permissions' in changes ? undefined : await soleTab(thisTab, context);
  if (tab && (changes.timezone ?? changes.locale) && context.browser.tabs.length > 1)
    context.note(`Chrome keeps this per process, so ${tab.id} shares it with its popups or its opener`);
  noteWhatOutlasts(changes, context);
  await (tab
    ? emulation.changeOwn(changes, tab, context.task)
    : emulation.change(changes, placeOf(context), context.task));
  return changes;
}

const changesText = (changes: EmulationState): string => settingLines(changes).join('\n');
const COMMON = { scope: 'session', effect: 'act', autoStart: true, step: { kind: 'setting', perTab: true } } as const;

function setting<K extends keyof EmulationState>(key: K, { parse, byDefault, ...help }: Setting<K>) {
  const read = (words: string[] | undefined): EmulationState => {
    const text = words?.join(' ').trim() ?? byDefault;
    if (!text) throw usageError(`the setting needs a value: ${help.usage}`);
    return { [key]: isOff(text) ? undefined : parse(text) };
  };
  return command({
    ...help,
    ...COMMON,
    input: () => ({ value: arg.text().array().optional(), thisTab: thisTabFlag() }),
    positional: ['value'],
    check: ({ value }) => void read(value),
    run({ value, thisTab }, context) {
      const changes = read(value);
      const { network } = context.session.use(Emulation).stateOf(placeOf(context));
      // The preset is another way to say the same.
      if (key === 'offline' && network === 'Offline') changes.network = undefined;
      return apply(changes, thisTab, context);
    },
    text: changesText,
  });
}

function notA(what: string, text: string, next: string): Error {
  return usageError(`"${truncate(text, 60)}" is not ${what}`, next);
}

/** `cssWord` is what the media query calls it. */
function turnedOn(cssWord?: string) {
  return (text: string): true | undefined => {
    if (text === '0') return undefined;
    if (ON.test(text) || text.toLowerCase() === cssWord) return true;
    throw notA('on or off', text, 'use on or off');
  };
}

function oneOf<T extends string>(choices: readonly T[]) {
  return (text: string): T => {
    const choice = choices.find((each) => squeezed(each) === squeezed(text));
    if (!choice) throw notA('a choice', text, `use one of: ${choices.join(', ')}, off`);
    return choice;
  };
}

function parseCpu(text: string): number | undefined {
  const rate = Number(/^(\d+(?:\.\d+)?)x?$/i.exec(text)?.[1]);
  if (!(rate >= 1 && rate <= MAX_CPU_SLOWDOWN))
    throw notA('a slowdown', text, `give a factor from 1 to ${MAX_CPU_SLOWDOWN}`);
  return rate === 1 ? undefined : rate;
}

function parseTimezone(text: string): string {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions();
    return /^[+-]/.test(timeZone) ? `GMT${timeZone}` : timeZone;
  } catch {
    const [near] = suggest(text.replaceAll(' ', '_'), Intl.supportedValuesOf('timeZone'));
    throw notA('a time zone', text, near ? `did you mean ${near}?` : 'write it like Europe/Paris or UTC');
  }
}

function parseLocale(text: string): string {
  const tag = text.replaceAll('_', '-');
  try {
    const locale = new Intl.Locale(tag);
    // The grammar alone lets a word such as "french" pass.
    if (locale.language.length <= 3) return locale.toString();
  } catch {}
  throw notA('a language tag', text, 'write it like fr-FR or de');
}

function parseUserAgent(text: string): string {
  requireHeader('User-Agent', text);
  return text;
}

function parsePosition(text: string): EmulationState['geolocation'] {
  const parts = text.split(/[\s,]+/);
  const [latitude = NaN, longitude = NaN] = parts.map((part) => (DECIMAL.test(part) ? Number(part) : NaN));
  if (parts.length === 2 && Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) return { latitude, longitude };
  throw notA('a position', text, 'give a latitude from -90 to 90, then a longitude from -180 to 180');
}

export const settingCommands = {
  'set viewport': setting('viewport', {
    summary: 'The size of the page, and optionally its pixel ratio and traits.',
    details: 'A side is at most 10,000, and the ratio at most 10.',
    usage: '<width> <height>|off',
    examples: ['1024 768', '390x844x3,mobile,touch'],
    parse: parseViewport,
  }),
  'set device': command({
    ...COMMON,
    summary: "A phone's or tablet's viewport, touch and user agent.",
    details: 'Add "landscape" to the name to turn it. The names are Puppeteer\'s, and Pixel 6, 7 and 8.',
    input: () => ({ name: arg.text().array(), thisTab: thisTabFlag() }),
    positional: ['name'],
    usage: '<name>|off',
    examples: ['"iPhone 14"'],
    async run({ name, thisTab }, context) {
      const text = name.join(' ');
      return apply({ device: isOff(text) ? undefined : await findDevice(text) }, thisTab, context);
    },
    text: changesText,
  }),
  'set media': setting('media', {
    summary: 'The preferred colour scheme, or print styles.',
    details: "Chrome applies print as a page arrives, so the page's first script may still see a screen.",
    usage: 'dark|light|print|off',
    parse: (text) => (/^screen$/i.test(text) ? undefined : oneOf(['dark', 'light', 'print'] as const)(text)),
  }),
  'set reduced-motion': setting('reducedMotion', {
    summary: 'Prefer reduced motion.',
    usage: '[on|off]',
    byDefault: 'on',
    parse: turnedOn('reduce'),
  }),
  'set contrast': setting('contrast', {
    summary: 'The preferred contrast.',
    usage: 'more|less|custom|off',
    parse: oneOf(['more', 'less', 'custom'] as const),
  }),
  'set forced-colors': setting('forcedColors', {
    summary: 'Forced colours, as in a high-contrast theme.',
    usage: '[on|off]',
    byDefault: 'on',
    parse: turnedOn('active'),
  }),
  'set offline': setting('offline', {
    summary: 'Cut the network.',
    usage: '[on|off]',
    byDefault: 'on',
    parse: turnedOn(),
  }),
  'set network': setting('network', {
    summary: 'Throttle the network: Offline, Slow 3G, Fast 3G, Slow 4G or Fast 4G.',
    usage: '<preset>|off',
    examples: ['"Slow 4G"'],
    parse: oneOf(Object.keys(NETWORKS) as NetworkName[]),
  }),
  'set cpu': setting('cpu', {
    summary: 'Slow the processor by this factor.',
    details: 'From 1 to 20. Workers are not slowed.',
    usage: '<factor>|off',
    examples: ['4'],
    parse: parseCpu,
  }),
  'set timezone': setting('timezone', {
    summary: 'The time zone.',
    usage: '<id>|off',
    examples: ['Asia/Tokyo'],
    parse: parseTimezone,
  }),
  'set clock': command({
    ...COMMON,
    summary: "The page's date and time, which keep running. Timers are not changed.",
    details:
      "A time with no offset is in the page's time zone. Cookies and certificates still expire by the real time.",
    input: () => ({ time: arg.text().array(), thisTab: thisTabFlag() }),
    positional: ['time'],
    usage: '<time>|off',
    examples: ['2030-12-31T23:59'],
    check: ({ time }) => void (isOff(time.join(' ')) || parseTime(time.join(' '))),
    async run({ time, thisTab }, context) {
      const text = time.join(' ');
      const { timezone } = context.session.use(Emulation).stateOf(aimedTab(context) ?? context.browser.selected);
      return apply({ clock: isOff(text) ? undefined : await startClock(parseTime(text, timezone)) }, thisTab, context);
    },
    text: changesText,
  }),
  'set locale': setting('locale', {
    summary: 'The language, for Intl, navigator.language and Accept-Language.',
    usage: '<tag>|off',
    examples: ['de-DE'],
    parse: parseLocale,
  }),
  'set useragent': setting('userAgent', {
    summary: 'The user agent, with client hints to match.',
    details:
      "navigator.userAgent stays as it was in shared, service and running workers, and so does the request for a service worker's script.",
    usage: '<text>|off',
    parse: parseUserAgent,
  }),
  'set geolocation': setting('geolocation', {
    summary: 'The position, which pages may then read without asking.',
    usage: '<latitude> <longitude>|off',
    examples: ['48.8584 2.2945'],
    parse: parsePosition,
  }),
  'set permissions': command({
    ...COMMON,
    step: { kind: 'setting' },
    summary: 'Grant or deny permissions, for every origin.',
    details: 'With names, off undoes only those.',
    input: () => ({ choice: arg.choice('grant', 'deny', 'off'), name: arg.text().array().optional() }),
    positional: ['choice', 'name'],
    examples: ['grant notifications clipboard-read'],
    check({ choice, name = [] }) {
      if (name.map(permissionName).length === 0 && choice !== 'off')
        throw usageError(`there is nothing to ${choice}`, `pagehand set permissions ${choice} notifications`);
    },
    run({ choice, name }, context) {
      const permissions = { ...context.session.use(Emulation).stateOf(placeOf(context)).permissions };
      for (const each of name?.map(permissionName) ?? Object.keys(permissions)) {
        if (choice === 'off') delete permissions[each];
        else permissions[each] = choice === 'grant' ? 'granted' : 'denied';
      }
      return apply({ permissions: Object.keys(permissions).length > 0 ? permissions : undefined }, false, context);
    },
    text: changesText,
  }),
  'set ignore-https-errors': setting('ignoreHttpsErrors', {
    summary: 'Load pages whose certificates are not trusted.',
    details:
      "A connection that it allowed stays usable after off. A service worker's script needs --chrome-arg=--ignore-certificate-errors.",
    usage: '[on|off]',
    byDefault: 'on',
    parse: turnedOn(),
  }),
};
