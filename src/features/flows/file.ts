/** Flows on disk. */
import { STEP_FLAGS, type StepTable } from '../../command/step-traits.ts';
import type { CommandFiles, Output } from '../../store/command-files.ts';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { privateDir } from '../../store/files.ts';
import { requireAllowedPath } from '../../security/folder-guard.ts';
import { checkShape, checkVersion, damaged, parseJson } from '../../store/json-file.ts';
import type { SessionPaths } from '../../ipc/paths.ts';
import { namesFile } from '../../store/stored-names.ts';
import { NamedStore } from '../../store/named-store.ts';
import type { Caller } from '../../ipc/wire.ts';
import type { Flow, Step } from './flow.ts';

const FORMAT = { what: 'flow', version: 2 };
const MAX_BYTES = 20e6;
const MAX_STEPS = 5000;
const LINE_WIDTH = 100;
const REQUEST_TYPE =
  /^(document|ping|eventsource|websocket|script|stylesheet|image|font|media|texttrack|manifest|prefetch|signedexchange|cspviolationreport|fedcm|other)$/;

const text = z.string();
const count = z.int().min(0);
const variable = z.strictObject({ env: text.min(1) });
const element = z
  .strictObject({
    role: text.regex(/^[a-z]+$/, 'expected a role').optional(),
    tag: text.regex(/^[a-z][\w.:-]*$/i, 'expected a tag name').optional(),
    name: text.optional(),
    row: z.strictObject({ tag: text.regex(/^[a-z][\w-]*$/i, 'expected a tag name'), texts: text.array() }).optional(),
    within: z.strictObject({ role: text, name: text.optional() }).optional(),
    selector: text.optional(),
    href: text.optional(),
    nth: count.optional(),
    of: count.optional(),
    css: text.optional(),
    editor: z.enum(['code', 'terminal']).optional(),
  })
  .refine(({ role, tag }) => role ?? tag, 'an element needs a role or a tag')
  .refine(({ nth, of }) => nth === undefined || nth < (of ?? 0), 'nth needs an "of" that is larger');
const value = z.union(
  [
    text,
    variable,
    z.strictObject({ file: text }),
    element,
    z.union([text, variable]).array(),
    z.strictObject({ from: element, chain: text.min(1) }),
  ],
  {
    error: 'expected text in quotes, an element, {"env": NAME} or {"file": PATH}',
  },
);
const fields = z.record(text, text).optional();
const exchanges = z
  .strictObject({
    request: text.regex(/^\S+ \S/, 'expected a method and a path'),
    type: text.trim().toLowerCase().regex(REQUEST_TYPE, 'expected a kind of request, such as document').optional(),
    status: z
      .union([count, z.literal('failed')], 'expected a number or "failed"')
      .array()
      .optional(),
    times: count.optional(),
    timing: z.enum(['delayed', 'late', 'polled']).optional(),
    query: fields,
    sent: fields,
    got: fields,
  })
  .array()
  .optional();
const step = z.strictObject({
  command: text,
  args: value.array().optional(),
  flags: z.record(text, z.union([value, z.boolean(), z.strictObject({ each: value.array() })])).optional(),
  tab: count.min(1).optional(),
  expect: z
    .strictObject({
      url: text.optional(),
      requests: exchanges,
      errors: text.array().optional(),
      partial: z.boolean().optional(),
    })
    .optional(),
});
const schema = z.strictObject({
  version: z.number(),
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  ignore: text.min(1).array().optional(),
  steps: step.array().min(1, 'there are none').max(MAX_STEPS, `there are over ${MAX_STEPS}`),
  background: exchanges,
});

export class FlowFile {
  readonly path: string;
  readonly name: string;
  readonly #store: NamedStore;

  /** `word` is a `<name|file>`. */
  constructor(
    word: string,
    private readonly context: { caller: Caller; paths: SessionPaths; files: CommandFiles },
  ) {
    this.#store = new NamedStore(context.paths.home, 'flows', FORMAT.what);
    this.path = this.#store.locate(word, context.caller.cwd);
    if (namesFile(word)) requireAllowedPath(this.path, context);
    this.name = basename(this.path).replace(/(\.flow)?\.json$/i, '');
  }

  get folder(): string {
    return dirname(this.path);
  }

  /** A flow of ours, or the unchecked content of a file from Chrome's Recorder. */
  async read(table: StepTable): Promise<{ flow: Flow } | { recording: unknown }> {
    const { path } = this;
    const content = parseJson(
      await this.context.files.readText(this.#store.require(path), MAX_BYTES),
      path,
      FORMAT.what,
    );
    if (isRecording(content)) return { recording: content };
    checkVersion(content, path, FORMAT);
    const { version: _, ...flow } = checkShape(content, schema, path, FORMAT.what);
    const steps = flow.steps.map((given, index): Step => {
      const { command, flags = {} } = given;
      const own = table.get(command);
      if (!own) throw damaged(path, FORMAT.what, `steps[${index}].command: this is not a command that a flow can run`);
      const unknown = Object.keys(flags).find((flag) => ![...own.flags, ...STEP_FLAGS].includes(flag));
      if (unknown !== undefined)
        throw damaged(
          path,
          FORMAT.what,
          `steps[${index}].flags: ${JSON.stringify(unknown)} is not a flag of this step`,
        );
      return { ...given, traits: own };
    });
    return { flow: { ...flow, steps, baseUrl: flow.baseUrl?.replace(/\/+$/, '') } };
  }

  /** A flow holds no secret, so a file of the user's own is as readable as its neighbours. */
  async write(output: Output, { baseUrl, ignore, steps, background }: Flow): Promise<void> {
    const content = {
      version: FORMAT.version,
      baseUrl,
      ignore,
      steps: steps.map(({ traits: _, ...stored }) => stored),
      background: background?.length ? background : undefined,
    };
    if (this.folder === this.#store.folder) [dirname(this.folder), this.folder].forEach(privateDir);
    await this.context.files.write(output, `${laidOut(JSON.parse(JSON.stringify(content)), '')}\n`);
  }
}

function isRecording(content: unknown): boolean {
  const { version, title, steps } = (content ?? {}) as Record<string, unknown>;
  return version === undefined && (title !== undefined || (Array.isArray(steps) && steps[0]?.type !== undefined));
}

/** JSON in which what fits on a line is on one, so that a step's arguments read like the command. */
function laidOut(content: unknown, indent: string, lead = ''): string {
  if (typeof content !== 'object' || content === null) return JSON.stringify(content);
  const isList = Array.isArray(content);
  const [open, close] = isList ? '[]' : '{}';
  const parts = Object.entries(content).map(([key, each]) => {
    const label = isList ? '' : `${JSON.stringify(key)}: `;
    return label + laidOut(each, `${indent}  `, label);
  });
  const padding = isList || parts.length === 0 ? '' : ' ';
  const line = open + padding + parts.join(', ') + padding + close;
  if (!line.includes('\n') && indent.length + lead.length + line.length <= LINE_WIDTH) return line;
  return `${open}\n${parts.map((part) => `${indent}  ${part}`).join(',\n')}\n${indent}${close}`;
}
