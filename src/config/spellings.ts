/** Other tools' spellings of the global flags. */
import { usageError } from '../base/errors.ts';
import { camelCase, FLAG_SPECS, FLAGS, type FlagName, type FlagSpec } from './flags.ts';

export interface Spelling {
  /** Absent for a switch that asks for what Pagehand does anyway. */
  name?: FlagName;
  /** Turns their value into ours.  */
  convert?: (text: string) => string;
}

/** Like a flag's own name, each works in camel or kebab case, as a `PAGEHAND_*` variable and as a config key. */
const ALSO: Record<string, Spelling> = {
  cdpUrl: { name: 'cdp' },
  browserUrl: { name: 'cdp' },
  wsEndpoint: { name: 'cdp' },
  wsHeaders: { name: 'cdpHeader', convert: headerLines },
  userDataDir: { name: 'profile', convert: (text) => (/^$|[/\\]/.test(text) ? text : `./${text}`) },
  proxyServer: { name: 'proxy' },
  filesystemRoot: { name: 'workspace' },
  maxNavigationSaved: { name: 'keepNavigations' },
  redactNetworkHeaders: {},
  usageStatistics: {},
  pageIdRouting: {},
};

/** Other tools' variables, which yield to ours. The first that is set wins. */
export const FOREIGN_VARIABLES: [variable: string, spelling: string][] = [
  ['BU_CDP_WS', 'cdp'],
  ['BU_CDP_URL', 'cdp'],
];

/** A flag's own name comes before its other spellings. */
export const SPELLINGS = new Map<string, Spelling>([
  ...FLAG_SPECS.map(([name]): [string, Spelling] => [name, { name }]),
  ...Object.entries(ALSO),
]);

const NO_OP: FlagSpec = { kind: 'switch', summary: '' };

export function specOf({ name }: Spelling): FlagSpec {
  return name ? FLAGS[name] : NO_OP;
}

/** The switch that `noHeaded` turns off. */
export function negatedBy(word: string): Spelling | undefined {
  const spelling = /^no[A-Z]/.test(word) ? SPELLINGS.get(word.charAt(2).toLowerCase() + word.slice(3)) : undefined;
  return spelling && specOf(spelling).kind === 'switch' ? spelling : undefined;
}

/** A config key, in any of the cases that people write keys in. */
export function spellingOfKey(key: string): Spelling | undefined {
  return SPELLINGS.get(key) ?? SPELLINGS.get(camelCase(key.toLowerCase().replaceAll('_', '-')));
}

function headerLines(json: string): string {
  try {
    return Object.entries(JSON.parse(json) as object)
      .map(([name, value]) => `${name}: ${String(value)}`)
      .join('\n');
  } catch {
    throw usageError('it is not a JSON object', `write it like '{"Authorization":"Bearer …"}'`);
  }
}
