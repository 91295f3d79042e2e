/** Holds the debugger in a tab and in its frames of other processes, also in those that come later. */
import { ignore, ignoring } from '../../base/errors.ts';
import { Signal } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import type { Attached, Tab } from '../../browser/tabs/tab.ts';
import { type DebuggerHold, holdDebugger, type ParsedScript } from '../../cdp/debugger.ts';
import { GONE } from '../../cdp/errors.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { ScriptFiles } from './script-files.ts';

/** A frame that is busy must not hold up the page. */
const FRAME_TIMEOUT_MS = 3000;

export interface DebugTarget {
  cdp: CdpSession;
  hold: DebuggerHold;
  files: ScriptFiles;
}

export interface Probe {
  /** Its calls must be sent at once, since a new frame is about to run. */
  arm(target: DebugTarget): void;
  disarm(target: DebugTarget): void;
  onScript?(target: DebugTarget, script: ParsedScript): void;
  onPause(target: DebugTarget, pause: Protocol.Debugger.PausedEvent): unknown;
}

class NewTargets extends Signal<Attached> {
  constructor({ browser }: FeatureHost) {
    super();
    browser.eachTarget((target) => this.emit(target));
  }
}

export class TabDebugger implements Disposable {
  readonly targets = new Set<DebugTarget>();
  readonly #stopListening: () => void;

  constructor(
    private readonly host: FeatureHost,
    private readonly tab: Tab,
    private readonly probe: Probe,
  ) {
    tab.requireResponsive();
    this.#stopListening = host.use(NewTargets).on((target) => this.#add(target));
    for (const target of host.browser.targets) this.#add(target);
  }

  /** The targets that have told of all their scripts. */
  async ready(task: Task): Promise<DebugTarget[]> {
    task.waitingFor = 'the page to list its scripts';
    const answers = [...this.targets].map((target) => {
      const ready = target.hold.ready.then(() => target);
      return target.cdp === this.tab.cdp
        ? task.race(ready.catch(ignoring(...GONE)))
        : task.within(FRAME_TIMEOUT_MS, ready.catch(ignore));
    });
    return (await Promise.all(answers)).filter((target) => target !== undefined);
  }

  #add({ cdp, kind, tab }: Attached): void {
    if (tab !== this.tab || (kind !== 'page' && kind !== 'iframe')) return;
    const hold = holdDebugger(cdp, {
      onScript: (script) => this.probe.onScript?.(target, script),
      onPause: (pause) => this.probe.onPause(target, pause),
    });
    const target: DebugTarget = { cdp, hold, files: new ScriptFiles(this.host, tab, cdp, hold) };
    this.targets.add(target);
    cdp.ended.on(() => this.targets.delete(target));
    this.probe.arm(target);
  }

  [Symbol.dispose](): void {
    this.#stopListening();
    for (const target of this.targets) {
      this.probe.disarm(target);
      target.hold[Symbol.dispose]();
    }
    this.targets.clear();
  }
}
