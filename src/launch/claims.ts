import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { privateDir } from '../store/files.ts';
import { sessionPaths, type SessionPaths } from '../ipc/paths.ts';
import { isAlive, listRecords } from '../ipc/session-record.ts';

/** What only one session may use at a time: a profile, or a tab of a shared browser. A claim ends with its daemon. */
export class Claims {
  readonly #held = new Set<string>();

  constructor(private readonly paths: SessionPaths) {}

  /** Takes it, or returns the session that has it. Writing before looking means that two can never both win. */
  take(thing: string): string | undefined {
    privateDir(this.paths.scratch);
    writeFileSync(fileOf(this.paths, thing), '');
    this.#held.add(thing);
    const holder = this.holders([thing]).get(thing);
    if (holder !== undefined) this.drop(thing);
    return holder;
  }

  /** The other session that has each of these, where there is one. */
  holders(things: string[]): Map<string, string> {
    const others = listRecords(this.paths.home).filter(
      ({ pid, ended }) => pid !== process.pid && !ended && isAlive(pid),
    );
    return new Map(
      others.flatMap(({ session }) => {
        const theirs = sessionPaths(this.paths.home, session);
        return things.filter((thing) => existsSync(fileOf(theirs, thing))).map((thing) => [thing, session] as const);
      }),
    );
  }

  drop(thing: string): void {
    if (this.#held.delete(thing)) rmSync(fileOf(this.paths, thing), { force: true });
  }

  dropAll(): void {
    for (const thing of this.#held) this.drop(thing);
  }
}

function fileOf({ scratch }: SessionPaths, thing: string): string {
  return `${scratch}/${Bun.hash(thing).toString(36)}.claim`;
}
