type Word = string | number | undefined;
export type Flags = Record<string, Word | boolean | readonly string[]>;

/** The words of a command. Values stay values, whatever they start with. Absent ones are left out. */
export function line(name: string, positional: Word[] = [], flags: Flags = {}): string[] {
  const flagWords = Object.entries(flags).flatMap(([flag, given]) =>
    [given ?? []].flat().flatMap((value) => (value === false ? [] : `--${flag}${value === true ? '' : `=${value}`}`)),
  );
  const values = positional.filter((word) => word !== undefined).map(String);
  return [...name.split(' '), ...flagWords, ...(values.length > 0 ? ['--', ...values] : [])];
}
