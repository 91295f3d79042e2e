/** The library's entry and its declarations. They are committed, since Node cannot load the TypeScript source. */
import { readFileSync } from 'node:fs';
import type { ArgShape } from '../../src/command/args.ts';
import { COMMANDS } from '../../src/pipeline/catalog.ts';
import type { Command } from '../../src/command/define.ts';
import { listedFlags, signatureOf } from '../../src/command/signature.ts';
import { FLAG_SPECS, type FlagSpec } from '../../src/config/flags.ts';
import { PACKAGE_ROOT } from '../../src/ipc/runtime.ts';
import { methodName } from '../../src/library/methods.ts';
import { resultTypes } from './result-types.ts';

const BANNER = '// Generated from the catalog and src/library by `npm run generate`.';
const METHODS = [...COMMANDS].filter(([, { frontend }]) => !frontend);
/** Every reply is a whole envelope, so the flags that shape text have nothing to do. */
const TEXT_FLAGS = /^(json|quiet|maxOutput|page|help|version)$/;

const ARGUMENT_TYPES: Partial<Record<ArgShape['kind'], string>> = {
  number: 'number',
  duration: 'Duration',
  switch: 'boolean',
  onOff: "boolean | 'on' | 'off'",
  json: 'object | string',
  text: 'string | number',
};
const FLAG_TYPES: Partial<Record<FlagSpec['kind'], string>> = {
  switch: 'boolean',
  count: 'number',
  duration: 'Duration',
  seconds: 'number | string',
  list: 'string | string[]',
  paths: 'string | string[]',
};

export async function libraryCode(): Promise<string> {
  const table = METHODS.map(([name, command]) => [
    name,
    signatureOf(command).positional.map(([, { kind }]) => (kind === 'json' ? 'json' : 'word')),
  ]);
  const { outputs } = await Bun.build({
    entrypoints: [`${PACKAGE_ROOT}/src/library/index.ts`],
    target: 'node',
    banner: BANNER,
    define: { COMMAND_TABLE: JSON.stringify(Object.fromEntries(table)) },
  });
  // The bundler names each source by its path from the working folder.
  return (await (outputs[0] as Bun.BuildArtifact).text()).replace(/^\/\/ \S+\.ts\n/gm, '');
}

function argumentType({ kind, choices, list }: ArgShape): string {
  const type = choices?.map((choice) => `'${choice}'`).join(' | ') ?? ARGUMENT_TYPES[kind] ?? 'string';
  return list ? `${type} | Array<${type}>` : type;
}

function comment(text: string | undefined, indent: string): string {
  return text ? `${indent}/** ${text.replaceAll('*/', '* /')} */\n` : '';
}

function optionsOf(command: Command): string {
  const fields = listedFlags(command).map(
    ([key, shape]) =>
      `${comment(shape.summary, '    ')}    ${key}${shape.optional ? '?' : ''}: ${argumentType(shape)};\n`,
  );
  if (fields.length === 0) return 'flags?: Options';
  return `flags${listedFlags(command).every(([, { optional }]) => optional) ? '?' : ''}: Options & {\n${fields.join('')}  }`;
}

/** One for each number of optional arguments, which are filled from the left as on the command line. */
function overloads([name, command]: [string, Command], fields: string): string {
  const { positional } = signatureOf(command);
  const optional = positional.filter(([, shape]) => shape.optional);
  const result = `Promise<${command.effect === 'act' ? 'ActionResult' : 'Result'}<Results['${name}']>>`;
  return Array.from({ length: optional.length + 1 }, (_, count) => {
    const given = positional.filter((each) => !optional.slice(count).includes(each));
    const parameters = given.map(([key, shape]) => `${key}: ${argumentType(shape)}`);
    return `${comment(command.summary, '  ')}  ${methodName(name)}(${[...parameters, fields].join(', ')}): ${result};\n`;
  }).join('');
}

export async function libraryTypes(): Promise<string> {
  const results = await resultTypes(METHODS.map(([name]) => name));
  const flags = FLAG_SPECS.filter(([name]) => !TEXT_FLAGS.test(name)).map(
    ([name, { kind, summary }]) => `${comment(summary, '  ')}  ${name}?: ${FLAG_TYPES[kind] ?? 'string'};\n`,
  );
  return `${BANNER}
${readFileSync(`${PACKAGE_ROOT}/src/library/types.ts`, 'utf8').replace(/^.*\n/, '')}
/** The flags of every command. */
export interface Flags {
${flags.join('')}}

export interface Options extends Flags {
  /** For a command that reads standard input. */
  stdin?: string;
}

/** Each command's own fields in its envelope. */
export interface Results {
${METHODS.map(([name], index) => `  '${name}': ${results[index]};\n`).join('')}}

/** A method rejects with a PagehandError when its command fails. */
export interface Pagehand extends Connection {
${METHODS.map((method) => overloads(method, optionsOf(method[1]))).join('')}}

export class PagehandError extends Error {
  private constructor();
  readonly code: string;
  readonly next?: string;
  readonly envelope: Failure;
}

/** The flags hold for every command. The browser starts with the first command that needs one. */
export function connect(options?: Flags & ProcessOptions): Promise<Pagehand>;
`;
}
