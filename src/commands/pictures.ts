import { extname } from 'node:path';
import { usageError } from '../core/errors.ts';
import { writeWhole } from '../core/files.ts';
import { capturePath } from '../devtools/capture-path.ts';
import type { Format } from '../devtools/pictures/capture.ts';
import { arg } from './args.ts';
import { command, group } from './define.ts';

const FORMATS: Record<string, Format> = { '.png': 'png', '.jpg': 'jpeg', '.jpeg': 'jpeg', '.webp': 'webp' };

function formatOf({ path = '', format }: { path?: string; format?: Format }): Format {
  const named = FORMATS[extname(path).toLowerCase()];
  if (named && format && named !== format)
    throw usageError(`--format ${format} does not fit the name ${path}`, 'leave out --format, or rename the file');
  return format ?? named ?? 'png';
}

export const pictures = group({
  title: 'Capture and measure',
  commands: {
    screenshot: command({
      summary: 'Save a picture of the viewport, the whole page or one element.',
      details: "The format follows the file's name. Without a path, the file goes to captures/ in the home folder.",
      scope: 'tab',
      effect: 'read',
      input: () => ({
        path: arg.outputFile().optional(),
        full: arg.switch().describe('The whole page'),
        selector: arg.target().optional().describe('Only this element'),
        annotate: arg.switch().describe('Draw [N] on each control eN, and print the legend'),
        format: arg.choice('png', 'jpeg', 'webp').optional(),
        quality: arg.integer(0, 100).optional().describe('For jpeg and webp'),
      }),
      positional: ['path'],
      short: { s: 'selector' },
      examples: ['page.png --full', '-s e12', '--annotate'],
      check(input) {
        if (input.full && input.selector) throw usageError('--full and -s do not go together', 'give one of them');
        formatOf(input);
      },
      async run(input, { page, paths, note }) {
        const { screenshot } = await import('../devtools/pictures/screenshot.ts');
        const format = formatOf(input);
        const { bytes, ...shot } = await screenshot(page, { ...input, target: input.selector, format });
        const path = capturePath(input.path, paths, 'screenshot', `.${format}`);
        writeWhole(path, bytes);
        if (shot.cut) note(shot.cut);
        return { path, ...shot };
      },
      text: ({ path, width, height, legend = [] }) =>
        [
          `saved ${path} (${width}x${height})`,
          ...legend.map(({ ref, line }) => `[${ref.slice(1)}] @${ref} ${line}`),
        ].join('\n'),
    }),
  },
});
