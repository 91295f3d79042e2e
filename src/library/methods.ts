/** From a method call to the words of its command. */

/** For each command, its positional arguments in order: `json` for one that takes an object. */
export type CommandTable = Record<string, ('word' | 'json')[]>;

/** `networkList` for `network list`. */
export function methodName(command: string): string {
  return command.replace(/[ -](.)/g, (_, letter: string) => letter.toUpperCase());
}

/** An object at the end holds the flags, unless an argument that takes an object belongs there. */
export function wordsOf(
  name: string,
  positional: CommandTable[string],
  args: unknown[],
): { argv: string[]; stdin?: string } {
  const last = args.at(-1);
  const hasOptions = isObject(last) && positional[args.length - 1] !== 'json';
  const { stdin, ...flags } = (hasOptions ? last : {}) as { stdin?: string };
  const values = (hasOptions ? args.slice(0, -1) : args).flatMap((value, index) =>
    positional[index] === 'json' && value !== undefined ? word(value) : words(value),
  );
  return { argv: [...name.split(' '), ...flagWords(flags), ...(values.length > 0 ? ['--', ...values] : [])], stdin };
}

export function flagWords(flags: object): string[] {
  return Object.entries(flags).flatMap(([key, value]) =>
    words(value).map((each) => `--${key}${value === true ? '' : `=${each}`}`),
  );
}

function words(value: unknown): string[] {
  return [value ?? []].flat().map(word);
}

function word(value: unknown): string {
  return typeof value === 'object' && !(value instanceof URL) ? JSON.stringify(value) : String(value as string);
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof URL);
}
