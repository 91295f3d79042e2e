import { isSecretField } from '../../../security/secret-keys.ts';
import type { TabScope } from '../../../browser/frames/tab-scope.ts';
import { hasCode, PagehandError } from '../../../base/errors.ts';
import type { Area, StorageApi } from '../../../protocol/features/storage-api.ts';
import { oneLine, plural, truncate } from '../../../base/text.ts';
import { arg } from '../../../command/args.ts';
import { command, type Contexts } from '../../../command/define.ts';

const MAX_LISTED_VALUE_LENGTH = 200;

async function inPage<M extends keyof StorageApi>(
  page: TabScope,
  method: M,
  ...args: Parameters<StorageApi[M]>
): Promise<ReturnType<StorageApi[M]>> {
  const { storageScript } = await import('./script.ts');
  try {
    return await page.inDocument((document) => storageScript.call(document, method, args, page.task));
  } catch (error) {
    if (!hasCode(error, 'storage-failed') || /^(https?|file):/.test(page.frame.url)) throw error;
    throw new PagehandError('no-site', `${truncate(page.frame.url, 40)} has no storage`, 'pagehand open <url>');
  }
}

async function read(
  area: Area,
  key: string | undefined,
  { page }: Contexts['tab'],
): Promise<string | Record<string, string>> {
  const items = await inPage(page, 'items', area);
  if (key === undefined) return Object.fromEntries(items.map(({ name, value }) => [name, value]));
  const item = items.find(({ name }) => name === key);
  if (item) return item.value;
  const keys = truncate(oneLine(items.map(({ name }) => name).join(', ')), 300);
  throw new PagehandError(
    'not-found',
    `${area} has no ${JSON.stringify(key)}; ${keys ? `it has: ${keys}` : 'it is empty'}`,
  );
}

function itemsText(items: string | Record<string, string>): string {
  if (typeof items === 'string') return items;
  const lines = Object.entries(items).map(
    ([name, value]) => `${oneLine(name)}=${truncate(oneLine(value), MAX_LISTED_VALUE_LENGTH)}`,
  );
  return lines.join('\n') || 'no items';
}

function commandsFor(area: Area) {
  return {
    read: command({
      summary: `List the page's ${area}, or print one value.`,
      details: 'The list shortens long values.',
      scope: 'tab',
      effect: 'read',
      bare: true,
      input: () => ({ key: arg.text().optional() }),
      positional: ['key'],
      resultKey: ({ key }) => key,
      run: ({ key }, context) => read(area, key, context),
      text: itemsText,
    }),
    get: command({
      summary: `Print one value of ${area}, even under a key such as "set".`,
      scope: 'tab',
      effect: 'read',
      bare: true,
      input: () => ({ key: arg.text() }),
      positional: ['key'],
      resultKey: ({ key }) => key,
      run: ({ key }, context) => read(area, key, context),
    }),
    set: command({
      summary: `Set an item of the page's ${area}.`,
      scope: 'tab',
      effect: 'act',
      step: { secretLabel: (_, { key, value }) => (isSecretField(key, value) ? key : undefined) },
      input: () => ({ key: arg.text(), value: arg.secret() }),
      positional: ['key', 'value'],
      examples: ['theme dark'],
      async run({ key, value }, { page }) {
        await inPage(page, 'setItem', area, key, value);
        return { key };
      },
      text: ({ key }) => `set ${oneLine(key)} in ${area}`,
    }),
    clear: command({
      summary: `Remove all of the page's ${area}, or one item.`,
      scope: 'tab',
      effect: 'act',
      input: () => ({ key: arg.text().optional() }),
      positional: ['key'],
      run: async ({ key }, { page }) => ({ removed: await inPage(page, 'clear', area, key) }),
      text: ({ removed }) => `removed ${plural(removed, 'item')} from ${area}`,
    }),
  };
}

const local = commandsFor('localStorage');
const session = commandsFor('sessionStorage');

export const storageCommands = {
  'storage local': local.read,
  'storage local get': local.get,
  'storage local set': local.set,
  'storage local clear': local.clear,
  'storage session': session.read,
  'storage session get': session.get,
  'storage session set': session.set,
  'storage session clear': session.clear,
};
