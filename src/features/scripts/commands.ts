import type { PageDocument } from '../../browser/frames/document.ts';
import type { Locator } from '../../protocol/page-api.ts';
import { onAllMatches } from '../shared/all-matches.ts';
import { PagehandError, usageError } from '../../base/errors.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';
import { MAX_SOURCE_BYTES } from './limits.ts';
import type { ScriptResult } from './run.ts';

function scriptText({ steps, logs, value, hasChanges, failure, unverified }: ScriptResult): string {
  const returned = value === undefined ? [] : [typeof value === 'string' ? value : JSON.stringify(value)];
  const told = [...steps, ...logs.map((text) => `log: ${text}`)];
  // A script that only reads gives its value bare, for a shell to capture.
  const isBare = told.length === 0 && !hasChanges;
  const lines = [...told, ...returned.map((text) => (isBare ? text : `returned: ${text}`))];
  if (failure && unverified) lines.push(`unverified: ${unverified}`);
  return lines.length > 0 || hasChanges || failure
    ? lines.join('\n')
    : 'the script took no action and returned nothing';
}

export const scripts = group({
  title: 'Scripts',
  commands: {
    script: command({
      summary: "Run several steps as JavaScript, with Playwright's page.",
      details:
        'A body, or async page => …; with - it is read from standard input. Each step is a command of ours, and await pagehand("any command line") reaches the rest. The reply has the steps, what was logged, the value and the changes to the page. It has no files, network or environment, and 100s unless --timeout says otherwise. Its limits are 256 MB of memory, 3s of computing between two steps, 1 MB for a file and 1,000,000 characters of log. Values cross to and from the page as JSON.' +
        '\n\nTo find: locator, getByRole, getByText, getByLabel, getByPlaceholder, getByAltText, getByTitle, getByTestId, frameLocator, $, $$, $eval, $$eval, waitForSelector, filter, and, or, nth, first, last, all, contentFrame, elementHandle, elementHandles.' +
        '\n\nTo act: click, dblclick, tap, hover, focus, blur, fill, clear, type, pressSequentially, press, check, uncheck, setChecked, selectOption, selectText, setInputFiles, dragTo, dispatchEvent, scrollIntoViewIfNeeded, waitFor.' +
        '\n\nTo read: count, innerText, textContent, allInnerTexts, allTextContents, innerHTML, inputValue, getAttribute, isVisible, isHidden, isEnabled, isDisabled, isChecked, isEditable, boundingBox, ariaSnapshot, screenshot, evaluate, evaluateAll.' +
        '\n\nOn page: goto, reload, goBack, goForward, url, title, content, evaluate, screenshot, setViewportSize, setDefaultTimeout, dragAndDrop, waitForURL, waitForLoadState, waitForFunction, waitForTimeout, keyboard, mouse, on, once and off for "dialog", and shortcuts such as click(selector). Besides page there are console, the timers and a read-only URL.',
      scope: 'session',
      effect: 'act',
      autoStart: true,
      runsSteps: true,
      wordKind: ({ key, value }) => (key === 'js' && value === '-' ? 'inputFile' : undefined),
      input: () => ({
        js: arg.secret().optional(),
        file: arg.inputFile().optional().describe('Read the script from a file'),
      }),
      positional: ['js'],
      usage: '<js>|-',
      examples: [
        `'for (const name of ["Ada", "Bob"]) await page.getByRole("row", { name }).getByRole("checkbox").check()'`,
        `'return page.getByRole("heading").allInnerTexts()'`,
        '--file steps.js',
      ],
      check({ js, file }) {
        if ((js === undefined) === (file === undefined))
          throw usageError('script needs one of <js>, - and --file', `pagehand script 'return page.title()'`);
      },
      async run({ js = '', file = js === '-' ? js : undefined }, context): Promise<ScriptResult> {
        if (context.settings.in !== undefined || context.settings.nth !== undefined)
          throw usageError('--in and --nth go with a target', 'in a script, use filter({ hasText }) and nth()');
        const source = file === undefined ? js : await context.files.readText(file, MAX_SOURCE_BYTES);
        if (!source.trim()) throw usageError('the script is empty, so there is nothing to run');
        return (await import('./run.ts')).runScript(source, context);
      },
      text: scriptText,
      json: ({ value, logs, steps, failure }) => ({ data: value, logs, steps, line: failure?.place?.line }),
      unverified: ({ unverified }) => unverified,
      failure({ failure }) {
        if (!failure) return undefined;
        const { code, message, next, place } = failure;
        // Exit code 2 says that nothing was run.
        const own = code === 'usage' ? 'script-error' : code;
        return new PagehandError(own, place ? `line ${place.line}:${place.column}: ${message}` : message, next);
      },
    }),
    'get dom': command({
      summary: "An element's text exactly as the DOM has it, hidden or not; whether it is read-only; or its ref.",
      scope: 'tab',
      effect: 'read',
      bare: true,
      input: () => ({
        target: arg.target(),
        property: arg.choice('inner-text', 'text-content', 'read-only', 'ref'),
        each: arg.switch().describe('A list, with that of every match'),
      }),
      positional: ['target', 'property'],
      examples: ['li inner-text --each'],
      async run({ target, property, each }, { page, task }) {
        const read = (document: PageDocument, locator: Locator) =>
          document.call('domProperty', [locator, property, Boolean(each)], task);
        return each ? ((await onAllMatches(page, target, read)) ?? []) : (await page.onTarget(target, read))[0];
      },
    }),
  },
});
