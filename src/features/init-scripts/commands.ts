import { messageOf, usageError } from '../../base/errors.ts';
import { formatBytes, plural } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { command, type Contexts } from '../../command/define.ts';
import { aimedTab, placeOf } from '../emulation/tab-target.ts';
import { InitScripts } from './init-scripts.ts';

export const initScriptsOf = (context: Contexts['session']): { file: string; bytes: number }[] =>
  (context.session.peek(InitScripts)?.list(placeOf(context)) ?? []).map(({ file, source }) => ({
    file,
    bytes: Buffer.byteLength(source),
  }));

/** Chrome would take any text, and fail on it in every page. It is only compiled here. */
async function requireScript(source: string, file: string): Promise<void> {
  if (!source.trim()) throw usageError(`${file} is empty, so there is nothing to run`);
  const { Script } = await import('node:vm');
  try {
    new Script(source).createCachedData();
  } catch (error) {
    throw usageError(`${file} is not a script: ${messageOf(error)}`, 'give plain JavaScript, with no import or export');
  }
}

export const initScriptCommands = {
  'init-script add': command({
    summary: "Run a file's JavaScript in every new page and frame, before its own scripts.",
    details: 'The file is read now. Adding it again replaces it.',
    scope: 'session',
    effect: 'act',
    step: { kind: 'setting' },
    runsScript: true,
    autoStart: true,
    input: () => ({ file: arg.inputFile() }),
    positional: ['file'],
    async run({ file }, context) {
      const source = await context.files.readText(file);
      await requireScript(source, file);
      const scripts = context.session.use(InitScripts);
      const place = placeOf(context);
      const others = scripts.list(place).filter((script) => script.file !== file);
      await scripts.replace(place, [...others, { file, source }], context.task);
      if ((aimedTab(context) ?? context.browser.selected)?.url.startsWith('http'))
        context.note('the open page started without it; pagehand reload');
      return { file };
    },
    text: ({ file }) => `${file} will run in every new page`,
  }),
  'init-script list': command({
    summary: 'The init scripts, in the order in which they run.',
    scope: 'session',
    effect: 'read',
    run: (_, context) => initScriptsOf(context),
    text: (all) => all.map(({ file, bytes }) => `${file} (${formatBytes(bytes)})`).join('\n') || 'no init scripts',
  }),
  'init-script clear': command({
    summary: 'Remove every init script. Open pages keep what those did.',
    scope: 'session',
    effect: 'act',
    step: { kind: 'setting', undoes: 'init-script add' },
    async run(_, context) {
      const removed = initScriptsOf(context).length;
      await context.session.peek(InitScripts)?.replace(placeOf(context), [], context.task);
      return { removed };
    },
    text: ({ removed }) => `removed ${plural(removed, 'init script')}`,
  }),
};
