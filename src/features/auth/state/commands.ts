import { namesFile } from '../../../store/stored-names.ts';
import { readBounded } from '../../../store/json-file.ts';
import { existsSync, statSync } from 'node:fs';
import { quote } from 'shlex';
import { toPagehandError } from '../../../base/errors.ts';
import { oneLine, plural, truncate } from '../../../base/text.ts';
import { EarlierStates } from './earlier-states.ts';
import type { Counts } from './state-file.ts';
import { arg } from '../../../command/args.ts';
import { allowedOverMcp, command } from '../../../command/define.ts';

/** Each origin that is not open costs a page load. */
const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_OMISSIONS = 5;

const states = () => import('./state.ts');
const stateArg = () => ({ state: arg.text().describe('A name, or a file that ends in .json') });

function countsText({ cookies, origins, localStorage, sessionStorage, indexedDB, passkeys }: Counts): string {
  const storage = [
    localStorage && plural(localStorage, 'local item'),
    sessionStorage && plural(sessionStorage, 'session item'),
    indexedDB && plural(indexedDB, 'IndexedDB record'),
  ].filter(Boolean);
  return `${plural(cookies, 'cookie')}, ${plural(origins, 'origin')}${storage.length > 0 ? ` (${storage.join(', ')})` : ''}${passkeys ? `, ${plural(passkeys, 'passkey')}` : ''}`;
}

function omittedText(omitted: string[]): string {
  const lines = omitted.slice(0, MAX_OMISSIONS).map((what) => `\nleft out: ${truncate(oneLine(what), 200)}`);
  return (
    lines.join('') +
    (omitted.length > MAX_OMISSIONS ? `\nand ${omitted.length - MAX_OMISSIONS} more; --json lists all` : '')
  );
}

export const stateCommands = {
  'state save': command({
    summary: 'Save the cookies, the passkeys, and the storage of every origin visited.',
    details:
      "The file is Playwright's storageState, with session storage added. The state that it replaces is kept, for state load --earlier. Values nested over 100 deep are left out, and so is the session storage of a frame from another site. A Blob, File or CryptoKey is saved in a form that only Pagehand restores. Electron saves only the origins that are open.",
    scope: 'tab',
    effect: 'read',
    writesFiles: true,
    timeout: DEFAULT_TIMEOUT_MS,
    input: stateArg,
    positional: ['state'],
    usage: '<name|file>',
    examples: ['shop', 'auth.json'],
    async run({ state: word }, context) {
      const { collectState, statePath, writeState } = await states();
      const path = statePath(word, context);
      const { state, omitted } = await collectState(context.session, context.tab, context.task);
      const isNewFile = namesFile(word) && !existsSync(path);
      const saved = await writeState(path, state, context);
      if (isNewFile) context.note('whoever has this file is signed in as you; keep it out of version control');
      return { path, ...saved, omitted };
    },
    text({ path, replaced, omitted, ...counts }, { state }) {
      const way =
        replaced && `\nit held ${countsText(replaced)}; to get that back: state load ${quote(state)} --earlier 1`;
      return `saved ${countsText(counts)} to ${path}${way ?? ''}${omittedText(omitted)}`;
    },
  }),
  'state load': command({
    summary: "Lay a saved state, or Playwright's, over what the browser holds.",
    details:
      "It is all in place before the next page's first script. No server is asked for anything. Session storage goes to the first tab that opens its origin. Passkeys turn the virtual authenticator on. Playwright's private files are not loaded. Leave any page that holds one of the state's databases open with another layout.",
    scope: 'tab',
    effect: 'act',
    wordKind: ({ value }) => (namesFile(String(value)) ? 'inputFile' : undefined),
    autoStart: true,
    timeout: DEFAULT_TIMEOUT_MS,
    input: () => ({ ...stateArg(), earlier: arg.integer(1).optional().describe('The state as it was N saves ago') }),
    positional: ['state'],
    usage: '<name|file>',
    examples: ['shop', 'playwright/.auth/user.json'],
    async run({ state: word, earlier }, context) {
      const { session, tab, task } = context;
      const { loadState, openState } = await states();
      const state = await openState(word, context, earlier);
      const loaded = await loadState(session, state, tab.contextId, task, tab);
      if (loaded.overwritten > 0)
        context.note(`it overwrote ${loaded.overwritten} of the cookies, items and databases that the browser held`);
      if (tab.url.startsWith('http')) context.note('the open page started without it; pagehand reload');
      return { ...loaded, omitted: state.unused };
    },
    text: ({ expired, omitted, ...counts }) =>
      `loaded ${countsText(counts)}${omittedText([...(expired ? [plural(expired, 'expired cookie')] : []), ...omitted])}`,
  }),
  'state list': command({
    summary: 'List the states saved by name.',
    scope: 'none',
    effect: 'read',
    mcpRefusal: allowedOverMcp,
    async run(_, { paths }) {
      const { countsOf, parseState } = await import('./state-file.ts');
      const store = (await states()).stateStore(paths);
      return store.names.map((name) => {
        const path = store.pathOf(name);
        try {
          return {
            name,
            path,
            ...countsOf(parseState(readBounded(path, 'state'), path)),
            savedAt: statSync(path).mtime.toISOString(),
          };
        } catch (error) {
          return { name, path, error: toPagehandError(error).message };
        }
      });
    },
    text: (all) =>
      all
        .map(
          (each) =>
            `${each.name}: ${'error' in each ? each.error : `${countsText(each)}, saved ${each.savedAt.slice(0, 16)}Z`}`,
        )
        .join('\n') || 'no saved states',
  }),
  'state delete': command({
    summary: 'Delete a state that was saved by name, with its earlier ones.',
    scope: 'none',
    effect: 'act',
    mcpRefusal: allowedOverMcp,
    input: () => ({ name: arg.text() }),
    positional: ['name'],
    async run({ name }, { paths }) {
      const store = (await states()).stateStore(paths);
      store.delete(name);
      new EarlierStates(paths.home, store.pathOf(name)).clear();
      return { deleted: name };
    },
    text: ({ deleted }) => `deleted the state ${deleted}`,
  }),
};
