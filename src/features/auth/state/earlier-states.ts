/** The states that `state save` has replaced. They stay in the home folder, where no version control finds them. */
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { privateDir, writeWhole } from '../../../store/files.ts';

const MAX_KEPT = 10;
const MAX_AGE_MS = 7 * 24 * 3_600_000;

export class EarlierStates {
  readonly #folder: string;
  readonly #prefix: string;

  constructor(
    private readonly home: string,
    path: string,
  ) {
    this.#folder = `${home}/earlier-states`;
    this.#prefix = `${this.#folder}/${Bun.hash(path).toString(36)}-`;
  }

  get #all(): string[] {
    return existsSync(this.#folder) ? readdirSync(this.#folder).map((name) => `${this.#folder}/${name}`) : [];
  }

  /** The latest first. */
  get paths(): string[] {
    return this.#all
      .filter((path) => path.startsWith(this.#prefix))
      .toSorted()
      .toReversed();
  }

  add(text: string): void {
    [this.home, this.#folder].forEach(privateDir);
    writeWhole(this.#prefix + Date.now(), text, 0o600);
    const expired = this.#all.filter((path) => Date.now() - Number(path.split('-').at(-1)) > MAX_AGE_MS);
    for (const path of [...this.paths.slice(MAX_KEPT), ...expired]) rmSync(path, { force: true });
  }

  clear(): void {
    for (const path of this.paths) rmSync(path, { force: true });
  }
}
