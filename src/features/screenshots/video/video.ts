import { scratchPath } from '../../../store/scratch.ts';
import type { CommandFiles, Output } from '../../../store/command-files.ts';
import { rmSync } from 'node:fs';
import { extname } from 'node:path';
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { CdpSession } from '../../../cdp/session.ts';
import { ignore, PagehandError } from '../../../base/errors.ts';
import { Task } from '../../../base/task.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { capture } from '../capture.ts';
import { QUALITY, Screencast } from '../screencast.ts';
import { showsPersonsPassword, showsSecret } from '../shown-secrets.ts';
import { convert, Encoder, FRAMES_PER_SECOND, type VideoFormat } from './encoder.ts';

const CHECK_TIMEOUT_MS = 1000;
const FINISH_TIMEOUT_MS = 10_000;

interface SavedVideo {
  path: string;
  /** In milliseconds. */
  duration: number;
  bytes: number;
  showedSecret: boolean;
}

export function noVideo(): PagehandError {
  return new PagehandError('not-recording', 'no video is being recorded', 'pagehand video start');
}

function formatOf(path: string): VideoFormat {
  return extname(path).toLowerCase() === '.mp4' ? '.mp4' : '.webm';
}

/** One recording. A clock drives it, since Chrome sends a frame only when something has changed. */
class VideoRecording {
  showedSecret = false;
  readonly #startedAt = performance.now();
  readonly #clock = setInterval(() => this.#tick(), 1000 / FRAMES_PER_SECOND);
  readonly #secretCheck = setInterval(() => void this.#checkForSecret(), 1000);
  #filmed?: { tab: Tab; cdp: CdpSession; stop(): void };

  #written?: Buffer;
  #wasCensored = false;
  #lastNumber = -1;
  #writing?: Promise<unknown>;

  constructor(
    readonly encoder: Encoder,
    private latest: Buffer,
    private readonly wanted: () => Tab | undefined,
  ) {
    this.#tick();
    void this.#checkForSecret();
  }

  async #checkForSecret(): Promise<void> {
    if (!this.showedSecret && this.#filmed && (await showsSecret(this.#filmed.tab))) this.showedSecret = true;
  }

  /** Returns the video's length. */
  async end(task: Task): Promise<number> {
    [this.#clock, this.#secretCheck].forEach(clearInterval);
    const number = Math.max(this.#frameNumber, this.#lastNumber + 1);
    const tab = this.#filmed?.tab;
    this.#filmed?.stop();
    // What the last action did may not have been sent yet.
    const last =
      tab && (await task.within(1000, capture(tab, task, { format: 'jpeg', quality: QUALITY }).catch(ignore)));
    void this.encoder.add(last?.bytes ?? this.latest, number);
    await Promise.all([this.encoder.finish(task), this.#checkForSecret()]);
    return ((number + 1) * 1000) / FRAMES_PER_SECOND;
  }

  get #frameNumber(): number {
    return Math.floor(((performance.now() - this.#startedAt) * FRAMES_PER_SECOND) / 1000);
  }

  #tick(): void {
    const tab = this.wanted();
    if (tab && tab.cdp !== this.#filmed?.cdp) this.#film(tab);
    if (this.#writing) return;
    if (this.#filmed) Screencast.of(this.#filmed.cdp).acknowledge();
    const number = this.#written ? this.#frameNumber : 0;
    // A still page is repeated each second, so that players can seek in it.
    const gap = this.latest === this.#written ? FRAMES_PER_SECOND : 1;
    if (number < this.#lastNumber + gap) return;
    this.#lastNumber = number;
    this.#written = this.latest;
    this.#writing = this.encoder.add(this.latest, number).then(() => (this.#writing = undefined));
  }

  /** The film stands still while a person's password shows, and for one frame more, which may be from before it was hidden. */
  async #admit(frame: Buffer, tab: Tab): Promise<void> {
    using task = new Task(CHECK_TIMEOUT_MS);
    const isCensored = await showsPersonsPassword(tab, task).catch(() => true);
    if (!isCensored && !this.#wasCensored) this.latest = frame;
    this.#wasCensored = isCensored;
  }

  #film(tab: Tab): void {
    const { cdp } = tab;
    this.#filmed?.stop();
    const stop = Screencast.of(cdp).listen(({ bytes }) => void this.#admit(bytes, tab));
    this.#filmed = { tab, cdp, stop };
  }
}

/** The session's video. One that is still running when the session ends is saved. */
export class Video implements AsyncDisposable {
  #current?: { recording: VideoRecording; ffmpeg: string; file: string; output: Output; files: CommandFiles };

  constructor(private readonly host: FeatureHost) {}

  /** Follows the selected tab unless it is `pinned`. Returns where the video will be saved. */
  async start(
    tab: Tab,
    options: { ffmpeg: string; path?: string; pinned: boolean },
    files: CommandFiles,
    task: Task,
  ): Promise<string> {
    const { browser, paths } = this.host;
    const first = await capture(tab, task, { format: 'jpeg', quality: QUALITY });
    if (this.#current)
      throw new PagehandError('already-recording', 'a video is being recorded already', 'pagehand video stop');
    const { ffmpeg, pinned } = options;
    const path = files.capturePath(options.path, 'video', '.webm');
    const output = files.output(path, 'video');
    const file = scratchPath(paths, formatOf(path));
    const encoder = new Encoder(ffmpeg, formatOf(path), file, first);
    const recording = new VideoRecording(encoder, first.bytes, () => (pinned ? tab : browser.selected));
    this.#current = { recording, ffmpeg, file, output, files };
    return path;
  }

  async stop(given: string | undefined, files: CommandFiles, task: Task): Promise<SavedVideo> {
    if (!this.#current) throw noVideo();
    const { recording, ffmpeg, file } = this.#current;
    const output =
      given === undefined
        ? this.#current.output
        : files.output(files.capturePath(given, 'video', formatOf(file)), 'video');
    const { path } = output;
    this.#current = undefined;
    const converted = formatOf(path) === formatOf(file) ? file : scratchPath(this.host.paths, formatOf(path));
    try {
      const duration = await recording.end(task);
      if (converted !== file) await convert(ffmpeg, file, formatOf(path), converted, task);
      const bytes = await files.write(output, Bun.file(converted).stream());
      return { path, duration, bytes, showedSecret: recording.showedSecret };
    } finally {
      for (const each of [file, converted]) rmSync(each, { force: true });
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    using task = new Task(FINISH_TIMEOUT_MS);
    if (this.#current) await this.stop(undefined, this.#current.files, task);
  }
}
