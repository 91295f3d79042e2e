/** `--next`: the click that turns a list's page, or loads more of it. */
import type { Contexts } from '../../command/define.ts';
import { hasCode, ignoring } from '../../base/errors.ts';
import type { ElementInfo } from '../../protocol/page-api.ts';
import { parseTarget, type Target } from '../../protocol/target.ts';

/** A pager may be drawn a little after its list. */
const REDRAW_MS = 500;

/** "Load 20 more" and "Load 7 more" are one control. */
const wordsOf = ({ name }: ElementInfo): string => name.replace(/[\d.,\s]+/g, '');

function soughtName(target: Target): string {
  const words = target.by === 'role' ? target.name : 'value' in target ? target.value : undefined;
  return typeof words === 'string' ? words : (/["'](.+?)["']/.exec(target.typed)?.[1] ?? '');
}

export class NextControl {
  #first?: ElementInfo;

  constructor(
    private target: Target,
    private readonly context: Contexts['tab'],
  ) {}

  /** The control's going does not show that the list has ended: it was one page's number, or it changed its words. */
  isInDoubt = false;

  /** Its ref, unless it has gone or is disabled. On the first page it must be there: a typo is not the end of a list. */
  async find(): Promise<string | undefined> {
    const page = this.context.page.with({ nth: undefined, in: undefined }).for('click');
    const first = this.#first;
    const look = (target: Target) =>
      page.onTarget(
        target,
        (document, locator) => document.call('nextControl', [locator], page.task),
        first ? REDRAW_MS : undefined,
      );
    const control = await look(this.target).catch((error: unknown) => {
      if (!first) throw error;
      if (!hasCode(error, 'stale') || !first.name) return ignoring('not-found', 'hidden')(error);
      // A ref ends with its page.
      this.target = parseTarget(`role=${first.role}:${first.name}`);
      return look(this.target).catch(ignoring('not-found', 'hidden'));
    });
    this.isInDoubt = /^\s*\d+\s*$/.test(first?.name ?? '');
    if (!control) return undefined;
    const { name } = (this.#first ??= control.element);
    const sought = soughtName(this.target).toLowerCase();
    // With the control gone, its words may match something else, such as a record's title.
    if (sought && name.toLowerCase().includes(sought) && wordsOf(control.element) !== wordsOf(this.#first)) {
      this.isInDoubt ||= name.toLowerCase() !== sought;
      return undefined;
    }
    return control.usable ? control.element.ref : undefined;
  }

  /** As a typed command, so that it is checked, guarded and journalled. */
  async click(ref: string): Promise<void> {
    const { invoke, tab, page } = this.context;
    const { error } = await invoke([
      'click',
      '--quiet',
      ref,
      '--tab',
      tab.id,
      '--timeout',
      String(Math.ceil(Math.min(page.remainingMs, 30_000)) || 1),
    ]);
    if (error) throw error;
  }
}
