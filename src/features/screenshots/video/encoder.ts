/** FFmpeg, fed JPEG frames that each carry their time. */
import { ignore, PagehandError } from '../../../base/errors.ts';
import type { Task } from '../../../base/task.ts';
import { oneLine, truncate } from '../../../base/text.ts';
import type { Environment } from '../../../ipc/wire.ts';

export const FRAMES_PER_SECOND = 25;

export type VideoFormat = '.webm' | '.mp4';

const CODECS: Record<VideoFormat, string> = {
  '.webm': '-c:v libvpx -deadline realtime -cpu-used 8 -crf 10 -b:v 2M -qmax 40',
  '.mp4': '-c:v libx264 -preset ultrafast -crf 23 -movflags +faststart',
};

export function findFfmpeg(env: Environment): string {
  const found = Bun.which('ffmpeg', { PATH: env.PATH ?? '' });
  if (found) return found;
  const next = 'install it: apt install ffmpeg, brew install ffmpeg or winget install ffmpeg';
  throw new PagehandError('no-ffmpeg', 'video needs FFmpeg, and there is no ffmpeg on the PATH', next);
}

function spawn(ffmpeg: string, input: string[], format: VideoFormat, path: string) {
  const output = [...CODECS[format].split(' '), '-pix_fmt', 'yuv420p', '-r', String(FRAMES_PER_SECOND), '-y', path];
  const child = Bun.spawn([ffmpeg, '-loglevel', 'error', ...input, ...output], {
    stdio: ['pipe', 'ignore', 'pipe'],
    windowsHide: true,
  });
  const failure = Promise.all([child.stderr.text(), child.exited]).then(([stderr, code]) =>
    code === 0
      ? undefined
      : new PagehandError('ffmpeg-failed', `FFmpeg stopped with ${code}: ${truncate(oneLine(stderr), 300)}`),
  );
  return { child, failure };
}

async function finished({ child, failure }: ReturnType<typeof spawn>, task: Task): Promise<void> {
  task.waitingFor = 'FFmpeg to finish the video';
  task.progress('encoding the video');
  try {
    await task.race(Promise.resolve(child.stdin.end()).catch(ignore));
    const error = await task.race(failure);
    if (error) throw error;
  } finally {
    child.kill();
  }
}

export function convert(ffmpeg: string, from: string, format: VideoFormat, path: string, task: Task): Promise<void> {
  return finished(spawn(ffmpeg, ['-i', from], format, path), task);
}

/** The frames travel in IVF, the plainest container that has timestamps, so a still page costs few frames. */
export class Encoder {
  readonly #run;

  constructor(ffmpeg: string, format: VideoFormat, path: string, size: { width: number; height: number }) {
    // The codecs need even sides. A frame of another size is fitted in.
    const [width, height] = [size.width + (size.width % 2), size.height + (size.height % 2)];
    const fit = `scale=${width}:${height}:force_original_aspect_ratio=decrease,pad=${width}:${height}:-1:-1,setsar=1`;
    const input = ['-probesize', '32', '-analyzeduration', '0', '-f', 'ivf', '-i', 'pipe:0', '-vf', fit];
    this.#run = spawn(ffmpeg, input, format, path);
    const header = Buffer.alloc(32);
    header.write('DKIF');
    header.writeUInt16LE(header.length, 6);
    header.write('MJPG', 8);
    header.writeUInt16LE(size.width, 12);
    header.writeUInt16LE(size.height, 14);
    header.writeUInt32LE(FRAMES_PER_SECOND, 16);
    header.writeUInt32LE(1, 20);
    void this.#write(header);
  }

  /** Resolves once FFmpeg has taken it. */
  add(jpeg: Uint8Array, frameNumber: number): Promise<void> {
    const header = Buffer.alloc(12);
    header.writeUInt32LE(jpeg.length);
    header.writeBigUInt64LE(BigInt(frameNumber), 4);
    return this.#write(Buffer.concat([header, jpeg]));
  }

  finish(task: Task): Promise<void> {
    return finished(this.#run, task);
  }

  async #write(bytes: Uint8Array): Promise<void> {
    const { stdin } = this.#run.child;
    try {
      await stdin.write(bytes);
      await stdin.flush();
    } catch {
      // FFmpeg has gone, and `finish` says why.
    }
  }
}
