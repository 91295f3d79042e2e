import { isCallerStream, isFolder } from '../../store/command-files.ts';
import { extname } from 'node:path';
import { TabScope } from '../../browser/frames/tab-scope.ts';
import { formatDuration } from '../../base/duration.ts';
import { PagehandError, usageError } from '../../base/errors.ts';
import { formatBytes } from '../../base/text.ts';
import type { Format } from './capture.ts';
import type { Comparison } from './compare.ts';
import { shownSecretNote, showsSecret } from './shown-secrets.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';

const FORMATS: Record<string, Format> = { '.png': 'png', '.jpg': 'jpeg', '.jpeg': 'jpeg', '.webp': 'webp' };
const DEFAULT_PLACE = 'Without a path, the file goes to captures/ in the home folder.';

const areaInput = () => ({
  full: arg.switch().describe('The whole page'),
  selector: arg.target().optional().describe('Only this element'),
});

function checkArea({ full, selector }: { full?: boolean; selector?: unknown }): void {
  if (full && selector) throw usageError('--full and -s do not go together', 'give one of them');
}

function formatOf({ path = '', format }: { path?: string; format?: Format }): Format {
  const named = FORMATS[extname(path).toLowerCase()];
  if (named && format && named !== format)
    throw usageError(`--format ${format} does not fit the name ${path}`, 'leave out --format, or rename the file');
  return format ?? named ?? 'png';
}

function checkVideoPath({ path }: { path?: string }): void {
  if (path !== undefined && !/\.(webm|mp4)$/i.test(path) && !isFolder(path) && !isCallerStream(path))
    throw usageError(`a video is saved as .webm or .mp4, and ${path} is neither`, 'pagehand video start demo.webm');
}

function differenceText({ changed, total, percent, within, sizes, diff }: Difference): string {
  const count = (pixels: number): string => pixels.toLocaleString('en-US');
  const place = within && `, within ${within.width}x${within.height} at ${within.x},${within.y}`;
  return [
    `${percent}% of pixels changed (${count(changed)} of ${count(total)})${place ?? ''}`,
    sizes && `the sizes differ: ${sizes.join(' and ')}`,
    diff && `saved ${diff}`,
  ]
    .filter(Boolean)
    .join('\n');
}

interface Difference extends Comparison {
  percent: number;
  diff?: string;
}

export const screenshots = group({
  title: 'Capture and measure',
  commands: {
    screenshot: command({
      summary: 'Save a picture of the viewport, the whole page or one element.',
      details: `The format follows the file's name. ${DEFAULT_PLACE} A side is cut at 16,383 px, and a pane that scrolls shows only its visible part. --full waits 3s for lazy images and draws one screenful of each of the first 20 frames of other origins. It does not scroll an endless list, and the page sees a resize event.`,
      scope: 'tab',
      effect: 'read',
      input: () => ({
        path: arg.outputFile().optional(),
        ...areaInput(),
        annotate: arg.switch().describe('Draw [N] on each control eN, and print the legend'),
        transparent: arg.switch().describe('Leave out the default white background, in png and webp'),
        format: arg.choice('png', 'jpeg', 'webp').optional(),
        quality: arg.integer(0, 100).optional().describe('For jpeg and webp'),
      }),
      positional: ['path'],
      short: { s: 'selector' },
      examples: ['page.png --full', '-s e12', '--annotate'],
      check(input) {
        checkArea(input);
        formatOf(input);
      },
      async run(input, { page, files, note, showImage }) {
        const { screenshot } = await import('./screenshot.ts');
        const format = formatOf(input);
        const path = files.capturePath(input.path, 'screenshot', `.${format}`);
        const output = files.output(path, 'screenshot');
        const { bytes, ...shot } = await screenshot(page, { ...input, target: input.selector, format });
        await files.write(output, bytes);
        if (shot.cut) note(shot.cut);
        if (await showsSecret(page.tab)) note(shownSecretNote(path));
        if (showImage && input.path === undefined) {
          const { inlineScreenshot } = await import('./capture.ts');
          const { bytes: inline, scale, width, height } = await inlineScreenshot(bytes, format);
          showImage(inline, `image/${format}`);
          if (scale < 1) note(`shown at scale ${Number(scale.toPrecision(3))} (${width}x${height}); the file is whole`);
        }
        return { path, ...shot };
      },
      text: ({ path, width, height, legend = [] }) =>
        [
          `saved ${path} (${width}x${height})`,
          ...legend.map(({ ref, line }) => `[${ref.slice(1)}] @${ref} ${line}`),
        ].join('\n'),
    }),
    'diff-screenshot': command({
      summary: 'Compare a PNG with another, or with the live page. Exits 1 on a difference.',
      details:
        'Prints the share of pixels that changed, and saves an image with those in red. The match is exact unless --threshold is given; 0.1 forgives what the eye would. Pictures of different sizes are aligned at the top left. The limit is 64 million pixels.',
      scope: 'daemon',
      effect: 'read',
      input: () => ({
        a: arg.inputFile(),
        b: arg.inputFile().optional(),
        threshold: arg.number(0, 1).default(0).describe('How far a colour may be off and still match, from 0 to 1'),
        output: arg.outputFile().optional().describe('Where to save the diff image'),
        ...areaInput(),
      }),
      positional: ['a', 'b'],
      short: { s: 'selector' },
      examples: ['before.png', 'before.png after.png --threshold 0.1 --output diff.png'],
      check(input) {
        const { b, full, selector } = input;
        checkArea(input);
        if (b && (full || selector))
          throw usageError('--full and -s are for the live page', 'leave out the second file');
      },
      async run(
        { a, b, threshold, output, full, selector },
        { host, task, settings, paths, files, note },
      ): Promise<Difference> {
        const { diffFiles, temporaryScreenshot } = await import('./diff.ts');
        for (const path of [a, b ?? []].flat()) files.requireOnDisk(path);
        const diff = files.capturePath(output, 'diff', '.png');
        const saved = files.output(diff, 'screenshot');
        const tab = b === undefined ? host?.current?.browser.tab(settings.tab) : undefined;
        using live =
          tab && (await temporaryScreenshot(new TabScope(tab, task, settings), paths, { full, target: selector }));
        const second = b ?? live?.path;
        if (!second) throw new PagehandError('no-page', `no page is open to compare ${a} with`, 'pagehand open <url>');
        if (live?.cut) note(live.cut);

        const alwaysWrite = output !== undefined;
        const { png, ...found } = await diffFiles({ first: a, second, threshold, alwaysWrite }, task);
        if (png) await files.write(saved, Uint8Array.fromBase64(png));
        const percent = Number(((found.changed / found.total) * 100).toPrecision(3));
        return { ...found, percent, diff: png && diff };
      },
      text: differenceText,
      failure: ({ changed }) => (changed > 0 ? new PagehandError('different', 'the pictures differ') : undefined),
    }),
    pdf: command({
      summary: 'Print the page to a PDF.',
      details: `${DEFAULT_PLACE} It uses the page's print styles, backgrounds and @page size.`,
      scope: 'tab',
      effect: 'read',
      timeout: 120_000,
      input: () => ({ path: arg.outputFile().optional(), landscape: arg.switch() }),
      positional: ['path'],
      examples: ['invoice.pdf'],
      async run({ path: given, landscape }, { page, files, note }) {
        const { printPdf } = await import('./pdf.ts');
        const path = files.capturePath(given, 'page', '.pdf');
        const output = files.output(path, 'pdf');
        if (await showsSecret(page.tab)) note(shownSecretNote(path));
        return { path, bytes: await files.write(output, await printPdf(page, landscape)) };
      },
      text: ({ path, bytes }) => `saved ${path} (${formatBytes(bytes)})`,
    }),
    'video start': command({
      summary: 'Start recording a video, as .webm or .mp4. Needs FFmpeg.',
      details: `It follows the selected tab, or stays with the one given by --tab. ${DEFAULT_PLACE} It has up to 25 frames a second, no sound and no pointer. Closing the session saves it.`,
      scope: 'tab',
      effect: 'read',
      input: () => ({ path: arg.outputFile().optional() }),
      positional: ['path'],
      examples: ['demo.webm'],
      check: checkVideoPath,
      async run({ path }, { session, tab, task, caller, settings, files }) {
        const { findFfmpeg } = await import('./video/encoder.ts');
        const { Video } = await import('./video/video.ts');
        const options = { ffmpeg: findFfmpeg(caller.env), path, pinned: settings.tab !== undefined };
        return { path: await session.use(Video).start(tab, options, files, task) };
      },
      text: ({ path }) => `recording to ${path}`,
    }),
    'video stop': command({
      summary: 'Stop recording and save the video.',
      scope: 'daemon',
      effect: 'read',
      timeout: 120_000,
      input: () => ({ path: arg.outputFile().optional() }),
      positional: ['path'],
      check: checkVideoPath,
      async run({ path }, { host, task, files, note }) {
        const { Video, noVideo } = await import('./video/video.ts');
        if (!host?.current) throw noVideo();
        const { showedSecret, ...saved } = await host.current.use(Video).stop(path, files, task);
        if (showedSecret) note(shownSecretNote(saved.path));
        return saved;
      },
      text: ({ path, duration, bytes }) => `saved ${path} (${formatDuration(duration)}, ${formatBytes(bytes)})`,
    }),
  },
});
