import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, runWith, cwd } = cli();

const coloured = (colour: string) => site.page(`<body style="background:${colour}">`);
const output = (...command: string[]) => Bun.spawnSync(command, { cwd }).stdout;
const probe = (file: string, entry: string) =>
  output('ffprobe', '-v', 'error', '-show_entries', entry, '-of', 'csv=p=0', file).toString().trim();

/** The strongest channel in the middle of each frame, without repeats. */
function coloursIn(file: string): string {
  const pixels = output(
    'ffmpeg',
    '-i',
    join(cwd, file),
    '-vf',
    'crop=2:2,scale=1:1',
    '-pix_fmt',
    'rgb24',
    '-f',
    'rawvideo',
    '-',
  );
  const frames = Array.from({ length: pixels.length / 3 }, (_, frame) => [
    ...pixels.subarray(frame * 3, frame * 3 + 3),
  ]);
  const strong = frames.filter((rgb) => Math.max(...rgb) - Math.min(...rgb) > 100);
  return strong
    .map((rgb) => 'RGB'[rgb.indexOf(Math.max(...rgb))])
    .join('')
    .replace(/(.)\1+/g, '$1');
}

/** Long enough on screen to be filmed. */
const linger = () => ok('eval', 'for (let n = 0; n < 20; n++) await new Promise(requestAnimationFrame)');

test('stopping with nothing started, a missing FFmpeg and an unknown format are clear errors', async () => {
  await fails('not-recording', 'video', 'stop');
  await ok('open', coloured('red'));
  await fails('not-recording', 'video', 'stop');
  await fails('usage', 'video', 'start', 'film.avi');
  const { stderr, exitCode } = await runWith({ env: { PATH: cwd } }, 'video', 'start');
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('error no-ffmpeg:')]);
});

test('a still page gives a video as long as the time that passed', async () => {
  const beforeStart = performance.now();
  await ok('video', 'start', 'still.webm');
  const afterStart = performance.now();
  await fails('already-recording', 'video', 'start');
  await ok('wait', '1500');
  const beforeStop = performance.now();
  await ok('video', 'stop');
  const length = Number(probe('still.webm', 'format=duration')) * 1000;
  expect(length).toBeGreaterThan(beforeStop - afterStart - 80);
  expect(length).toBeLessThan(performance.now() - beforeStart + 80);
  expect(coloursIn('still.webm')).toBe('R');
});

test('it follows navigations, tab switches and a new size, and the last path decides the format', async () => {
  await ok('video', 'start', 'first.webm');
  await ok('open', site.other(coloured('lime')));
  await linger();
  await ok('tab', 'new', coloured('blue'));
  await ok('set', 'viewport', '401x301');
  await linger();
  await ok('tab', 'switch', '0');
  await linger();
  await fails('write-failed', 'video', 'stop', 'still.webm/tour.mp4');
  await ok('video', 'stop', 'tour.mp4');
  expect(probe('tour.mp4', 'stream=codec_name')).toBe('h264');
  expect(coloursIn('tour.mp4')).toBe('RGBG');
});

test('closing the session saves the video', async () => {
  await ok('video', 'start', 'last.mp4');
  await ok('close');
  expect(coloursIn('last.mp4')).toBe('G');
});
