import { type Opened, openedText } from '../navigation/commands.ts';
import { PagehandError } from '../../base/errors.ts';
import { arg } from '../../command/args.ts';
import { command, type Contexts } from '../../command/define.ts';

const MAX_QUESTION_LENGTH = 1000;

/** Goes to the page as `open` does, and returns its line. Of the effects, the page's own traffic is left out. */
async function visit(url: string, { tab, page, invoke, report }: Contexts['tab']): Promise<string> {
  const flags = ['--quiet', '--tab', tab.id, '--timeout', String(Math.ceil(page.remainingMs) || 1)];
  const { result, error, late, effects } = await invoke(['open', url, ...flags]);
  report({
    late,
    effects: effects.filter(({ kind, warnings }) => kind !== 'request' && kind !== 'error' && !warnings),
  });
  if (error) throw error;
  const opened = result?.data as Opened;
  const text = openedText(opened);
  if (opened.stayed) throw new PagehandError('not-a-page', text, 'pagehand wait download');
  return text;
}

export const reading = {
  text: command({
    summary: 'The visible text of the page or of an element, with that of its frames.',
    scope: 'tab',
    effect: 'read',
    bare: true,
    showsPage: true,
    input: () => ({ target: arg.target().optional() }),
    positional: ['target'],
    examples: ['', '"#cart"'],
    run: async ({ target }, { page }) => (await import('./content.ts')).visibleText(page, target),
  }),
  read: command({
    summary: 'The main content, article or PDF as Markdown, or only the blocks that answer a question.',
    details:
      'With a URL, the tab goes there first. --find gives the best matches first, each under its headings. Its answer has at most 2,500 characters, and ignores case, accents and common English endings. The values of input fields are left out.',
    scope: 'tab',
    effect: 'read',
    // The `open` that it may run takes the tab's turn.
    immediate: true,
    bare: true,
    showsPage: true,
    input: () => ({
      url: arg.url().optional(),
      selector: arg.target().optional().describe('Only this element, with nothing left out; body for all the page'),
      find: arg
        .text()
        .max(MAX_QUESTION_LENGTH, `is at most ${MAX_QUESTION_LENGTH} characters`)
        .regex(/[\p{L}\p{N}]/u, 'needs a word')
        .optional()
        .describe('Words or a question'),
    }),
    positional: ['url'],
    short: { s: 'selector' },
    examples: ['', '-s body', 'localhost:3000/help --find "refund period"'],
    async run({ url, selector, find }, context) {
      const { tab, settings, note } = context;
      const turnsPage = (settings.page ?? 1) > 1 && tab.url === url;
      const [{ readPage, searchPage }, opened] = await Promise.all([
        import('./read.ts'),
        url && !turnsPage ? visit(url, context) : undefined,
      ]);
      // Beside the text, so that its pages are the same with and without the visit.
      if (opened) note(`opened ${opened}`);
      return find === undefined ? readPage(context, selector) : searchPage(context, find, selector);
    },
    text: (markdown) => markdown || '(nothing is shown)',
  }),
};
