/** The compiler writes out each command's result as plain data, so that users need none of our sources to check theirs. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/ipc/runtime.ts';

const PROBE = `import type { Catalog } from '../../src/pipeline/catalog.ts';

type Named<Commands, Name> = Commands extends unknown ? Commands[Name & keyof Commands] : never;
type Fields<Command> = Command extends { json?(data: never): infer Json } ? Json : never;
/** What is left of a value after JSON, to a depth that ends a recursive type. */
type Plain<T, Depth extends unknown[] = []> = unknown extends T ? unknown
  // With one more member, which is taken out again below, a union loses its name and is written out.
  : T extends string ? T | 0n
  : T extends number | boolean | null | undefined ? T
  : T extends void ? null
  : Depth['length'] extends 7 ? unknown
  : T extends readonly (infer Item)[] ? Plain<Item, [...Depth, 0]>[]
  : string extends keyof T ? { [key: string]: Plain<T[keyof T], [...Depth, 0]> }
  : Merged<{ [Key in Keys<T, false>]: Plain<T[Key], [...Depth, 0]> } & { [Key in Keys<T, true>]?: Plain<T[Key], [...Depth, 0]> }>;
/** Mapping over these, and not over T, keeps the compiler from copying a property's own annotation. */
type Keys<T, Optional> = keyof T & {
  [Key in keyof T]-?: [T[Key]] extends [(...args: never) => unknown] ? never
    : (undefined extends T[Key] ? unknown extends T[Key] ? false : true : false) extends Optional ? Key : never;
}[keyof T];
type Merged<T> = T extends unknown ? { [Key in keyof T]: T[Key] } : never;
declare function resultOf<Name extends string>(name: Name): Plain<Fields<Named<Catalog[number]['commands'], Name>>>;
`;

/** The type of each command's envelope fields, as source text, in the order of `names`. */
export async function resultTypes(names: string[]): Promise<string[]> {
  mkdirSync(join(PACKAGE_ROOT, '.cache'), { recursive: true });
  const folder = mkdtempSync(join(PACKAGE_ROOT, '.cache/types-'));
  try {
    const probes = names.map((name, index) => `export const result${index} = resultOf('${name}');`);
    writeFileSync(join(folder, 'probe.ts'), [PROBE, ...probes].join('\n'));
    const compilerOptions = {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: '../..',
      outDir: 'out',
    };
    const config = { extends: '../../tsconfig.json', compilerOptions, include: ['probe.ts'] };
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
    // It complains of sources whose own declarations cannot be written. Only the probe's are wanted.
    await Bun.$`${PACKAGE_ROOT}/node_modules/.bin/tsc -p ${folder}`.nothrow().quiet();
    const declared = readFileSync(join(folder, 'out/.cache', basename(folder), 'probe.d.ts'), 'utf8');
    return names.map((name, index) => {
      const type = new RegExp(`^export declare const result${index}: (.*?);$(?!\\n[ }])`, 'ms').exec(declared)?.[1];
      if (!type || /\bimport\(|\b(Plain|Merged)</.test(type))
        throw new Error(`the result of ${name} is not plain data: ${type}`);
      return type
        .replace(/\s+/g, ' ')
        .replace(/0n \| | \| 0n/g, '')
        .replaceAll(' | undefined;', ';')
        .replaceAll('; }', ' }');
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
