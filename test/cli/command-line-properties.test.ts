import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { join as quoted } from 'shlex';
import { readLines } from '../../src/client/lines.ts';
import { splitLine } from '../../src/command/split-line.ts';
import { ALIASES } from '../../src/command/aliases.ts';
import { COMMANDS } from '../../src/pipeline/catalog.ts';
import { parse } from '../../src/pipeline/parse.ts';
import { signatureOf } from '../../src/command/signature.ts';
import { sessionName } from '../../src/ipc/session-name.ts';
import { parseDuration } from '../../src/base/duration.ts';
import { PagehandError } from '../../src/base/errors.ts';
import { FLAG_SPECS, kebabCase } from '../../src/config/flags.ts';
import { FramedSocket } from '../../src/ipc/framing.ts';
import type { Caller } from '../../src/ipc/wire.ts';
import { readMessage } from '../../src/daemon/peer.ts';
import { jsonLine, paginate } from '../../src/pipeline/render.ts';
import { wordsOf } from '../../src/library/methods.ts';
import { line } from '../../src/base/command-line.ts';

fc.configureGlobal({ seed: 8, numRuns: 300 });

const caller: Caller = { cwd: '/nowhere', env: { PAGEHAND_HOME: '/nowhere/home' }, output: 'stream' };
const anyText = fc.oneof(fc.string(), fc.string({ unit: 'binary' }));
const globalFlags = FLAG_SPECS.map(([name]) => `--${kebabCase(name)}`);
const awkward = fc.constantFrom(
  '--',
  '-',
  '-i',
  '-h',
  '',
  'e1',
  '5',
  '-300',
  '{}',
  'run',
  '__proto__',
  '--constructor',
);
const word = fc.oneof(anyText, awkward, fc.constantFrom(...globalFlags));
const argv = fc.constantFrom(...COMMANDS.keys(), ...Object.keys(ALIASES)).chain((name) => {
  const command = COMMANDS.get(name);
  const own = [...(command ? signatureOf(command).flags.keys() : [])].map((key) => `--${kebabCase(key)}`);
  const words = fc.array(fc.oneof(word, fc.constantFrom('e2', ...own)), { maxLength: 4 });
  return fc
    .tuple(fc.array(word, { maxLength: 1 }), words)
    .map(([before, after]) => [...before, ...name.split(' '), ...after]);
});

/** Nothing for bad usage. Any other error is a fault. */
function parsed(words: string[]) {
  try {
    return parse(words, caller);
  } catch (error) {
    if (error instanceof PagehandError && error.code === 'usage') return undefined;
    throw error;
  }
}

function inChunks(bytes: Buffer, cuts: number[]): Buffer[] {
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).toSorted((a, b) => a - b), bytes.length];
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}

test('any command line is understood or is bad usage, and a client asks the daemon of its session', () => {
  const agree = (words: string[]): void => {
    const invocation = parsed(words);
    if (invocation && !invocation.command.passesArgumentsOn)
      expect(sessionName(words, caller)).toBe(invocation.session);
  };
  fc.assert(fc.property(argv, agree), { numRuns: 5000 });
});

test("every command's examples parse as that command", () => {
  for (const [name, { examples = [] }] of COMMANDS)
    for (const example of examples) expect(parse(splitLine(`${name} ${example}`), caller).name).toBe(name);
});

test('no command has a flag that a global flag would take from it', () => {
  const hidden = [...COMMANDS].flatMap(([name, command]) =>
    [...signatureOf(command).flags.keys()].flatMap((key) =>
      globalFlags.includes(`--${kebabCase(key)}`) ? `${name} --${key}` : [],
    ),
  );
  expect(hidden).toEqual([]);
});

test('any text reaches a command unchanged from a shell, a line, MCP and the library', () => {
  fc.assert(
    fc.property(fc.oneof(anyText, word), (text) => {
      const typed = ['fill', 'e1', '--', text];
      const ways = [
        typed,
        splitLine(quoted(typed)),
        line('fill', ['e1', text]),
        wordsOf('fill', [], ['e1', text]).argv,
      ];
      for (const words of ways) expect(parse(words, caller)).toMatchObject({ input: { text }, settings: {} });
    }),
  );
});

test('--flag=value and --flag value mean the same', () => {
  fc.assert(
    fc.property(fc.constantFrom('--until', '--frame', '--timeout', '--nth', '--button'), word, (flag, value) => {
      fc.pre(flag !== '--button' || !value.startsWith('-'));
      expect(parsed(['click', 'e1', flag, value])).toEqual(parsed(['click', 'e1', `${flag}=${value}`]));
    }),
  );
});

test('a duration is its number times its unit, and anything else is bad usage', () => {
  const units = fc.constantFrom(['', 1], ['ms', 1], ['s', 1000], ['M', 60_000] as const);
  fc.assert(
    fc.property(fc.nat(30_000), units, (count, [unit, ms]) => parseDuration(`${count}${unit}`) === count * Number(ms)),
  );
  fc.assert(
    fc.property(fc.oneof(anyText, fc.double().map(String), fc.bigInt().map(String)), (text) => {
      const timeout = parsed(['status', `--timeout=${text}`])?.settings.timeout ?? 0;
      return Number.isInteger(timeout) && timeout >= 0 && timeout < 2 ** 31;
    }),
  );
});

test('messages survive any cutting of the stream and any short writes', () => {
  fc.assert(
    fc.property(
      fc.array(fc.jsonValue({ stringUnit: 'binary' })),
      fc.array(fc.nat()),
      fc.integer({ min: 1, max: 64 }),
      (values, cuts, room) => {
        const sent = values.map((value) => JSON.stringify(value));
        const written: Buffer[] = [];
        const sender = new FramedSocket('\n', { message() {}, close() {} });
        const write = (chunk: Buffer): number => (written.push(chunk.subarray(0, room)), Math.min(room, chunk.length));
        sender.handlers.open({ write } as never);
        for (const text of sent) sender.send(text);
        for (let count = -1; count < written.length; sender.handlers.drain()) count = written.length;

        const received: string[] = [];
        const receiver = new FramedSocket('\n', { message: (text) => received.push(text), close() {} });
        for (const chunk of inChunks(Buffer.concat(written), cuts)) receiver.handlers.data({} as never, chunk);
        expect(received).toEqual(sent);
      },
    ),
  );
});

test('the daemon takes only whole messages from the wire', () => {
  const field = <T>(right: T) => fc.oneof(fc.constant(right), fc.jsonValue({ maxDepth: 1 }));
  const nearly = fc.record(
    {
      id: field(1),
      argv: field(['status']),
      cwd: field('/'),
      env: field({}),
      streamed: field({ data: '' }),
      cancel: field(true),
    },
    { requiredKeys: ['id'] },
  );
  fc.assert(
    fc.property(
      fc.oneof(
        anyText,
        fc.json(),
        nearly.map((value) => JSON.stringify(value)),
      ),
      (text) => {
        const message = readMessage(text);
        if (!message) return true;
        if ('cancel' in message) return message.cancel === true;
        return 'streamed' in message
          ? typeof message.streamed === 'object'
          : message.argv.every((each) => typeof each === 'string');
      },
    ),
    { numRuns: 2000 },
  );
});

test('lines are read the same however they arrive, and a long one spoils no other', async () => {
  const lines = fc.array(fc.string({ unit: 'grapheme', maxLength: 20 }));
  await fc.assert(
    fc.asyncProperty(lines, fc.array(fc.nat()), fc.constantFrom('\n', '\r\n'), async (texts, cuts, ending) => {
      const chunks = inChunks(Buffer.from(texts.map((text) => text + ending).join('')), cuts);
      const read = await Array.fromAsync(readLines(ReadableStream.from(chunks), 30));
      const fits = (text: string): boolean => Buffer.byteLength(text + ending) - 1 <= 30;
      expect(read.map(({ text, error }) => (error ? null : text))).toEqual(
        texts.map((text) => (fits(text) ? text : null)),
      );
    }),
  );
});

test('a JSON line is one line without control codes, and means the same', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('a', '\n', '\u2028', '\u0085', '\u001b', '\u009b', '"') }),
      (text) => {
        expect(jsonLine(text)).toMatch(/^[ -~]*\n$/);
        expect(JSON.parse(jsonLine(text))).toBe(text);
      },
    ),
  );
});

test('pages keep within their size, lose nothing but the line ends between them, and split no character', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀'), maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(text, fc.integer({ min: 2, max: 50 }), (whole, size) => {
      const pages = paginate(whole, size);
      expect(pages.every((page) => page.length <= size && page.isWellFormed())).toBe(true);
      expect(pages.join('').replaceAll('\n', '')).toBe(whole.replaceAll('\n', ''));
    }),
  );
});
