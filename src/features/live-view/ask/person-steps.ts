/** What the person did, for the agent, the timeline and the journal. */
import { resolve } from 'node:path';
import { MASK } from '../../../base/text.ts';
import { describedIn } from '../../../browser/frames/document.ts';
import type { Frame } from '../../../browser/frames/frame.ts';
import { dialogText, type Dialog } from '../../../browser/tabs/dialogs.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { descriptionText, type Description } from '../../../protocol/flow-api.ts';
import type { PageStep } from '../../../protocol/features/person-api.ts';
import { isSecretField } from '../../../security/secret-keys.ts';
import { secrets } from '../../../security/secrets.ts';
import { Journal, type Entry, type Word } from '../../flows/journal.ts';
import type { AnsweredStep } from './answer.ts';
import type { LiveView } from '../live-view.ts';

const MAX_STEPS = 500;
/** What comes later than this after a step is not its doing. */
const STEP_MS = 2000;

interface Step extends Partial<Omit<PageStep, 'command'>> {
  command: PageStep['command'] | 'upload' | 'dialog accept' | 'dialog dismiss';
  values: string[];
  frame: Frame;
  dialog?: Dialog;
}

/** A step that the next event may still add to. */
interface OpenStep {
  step: Step;
  described: Entry['described'];
  from: string;
  startedAt: number;
  answered: AnsweredStep;
  entryId: number;
}

const TYPES_TEXT = /^(fill|type|select|dialog accept)$/;

function named({ selector, ...rest }: Description): string {
  return descriptionText(rest.name ? rest : { ...rest, selector });
}

function stepText({ command, targets = [], values, button, clicks = 1, dialog }: Step): string {
  const [target, onto] = targets.map(named);
  const quoted = values.map((value) => JSON.stringify(value)).join(', ');
  const asked = dialog && dialogText(dialog);
  return {
    click: `${clicks === 2 ? 'double-' : ''}${button ? `${button}-` : ''}clicked ${target}${clicks > 2 ? ` ${clicks} times` : ''}`,
    drag: `dragged ${target} to ${onto}`,
    fill: values[0] ? `filled ${target} with ${MASK}` : `cleared ${target}`,
    type: `typed ${MASK}`,
    press: `pressed ${values[0]}`,
    select: `selected ${quoted || 'nothing'} in ${target}`,
    check: `checked ${target}`,
    uncheck: `unchecked ${target}`,
    upload: `uploaded ${quoted} to ${target ?? 'a file chooser'}`,
    'dialog accept': `accepted ${asked}${values.length > 0 ? ` with ${MASK}` : ''}`,
    'dialog dismiss': `dismissed ${asked}`,
  }[command];
}

/** The one step that the two make together, if they do. */
function joined(last: Step, next: Step): Step | undefined {
  if (last.frame !== next.frame || last.id !== next.id) return undefined;
  const pair = `${last.command} ${next.command}`;
  if (pair === 'type type') return { ...next, values: [last.values.concat(next.values).join('')] };
  if (pair === 'click click') return next.clicks && next.clicks > 1 ? next : undefined;
  if (pair === 'fill fill') return { ...next, secretLabel: next.secretLabel ?? last.secretLabel };
  return /^(click fill|select select)$/.test(pair) ? next : undefined;
}

export class PersonSteps {
  readonly all: AnsweredStep[] = [];
  #open?: OpenStep;

  /** A flow looks for uploaded files in `cwd`, since the person's own are kept only as long as the session. */
  constructor(
    private readonly view: LiveView,
    private readonly cwd: string,
  ) {}

  addFromPage(frame: Frame, step: PageStep): void {
    this.#add({ ...step, frame });
  }

  addDialog(tab: Tab, dialog: Dialog, accept: boolean, text: string | undefined): void {
    const values = accept && text !== undefined ? [text] : [];
    const secretLabel = text && isSecretField(dialog.message, text) ? dialog.message : undefined;
    const command = accept ? 'dialog accept' : 'dialog dismiss';
    this.#add({ command, values, secretLabel, dialog, frame: tab.frames.main });
  }

  /** The click that opened the chooser becomes the upload. */
  addUpload(frame: Frame, names: string[]): void {
    const last = this.#open;
    if (last?.step.command === 'click') this.#replace(last, { ...last.step, command: 'upload', values: names });
    else this.#add({ command: 'upload', values: names, frame });
  }

  /** Puts the last step into the journal. */
  finish(): void {
    if (!this.#open) return;
    const { step, described, from, startedAt } = this.#open;
    const { command, values, secretLabel: label, button, clicks = 1 } = step;
    const { tab } = step.frame;
    this.#open = undefined;
    const wordOf = (value: string): Word =>
      command === 'upload'
        ? { kind: 'file', value: resolve(this.cwd, value) }
        : { kind: label === undefined ? 'text' : 'secret', value, label };
    const flags = command === 'click' ? Object.entries({ button, clicks: clicks > 1 && `${clicks}` }) : [];
    this.view.session.use(Journal).add({
      command,
      traits: { kind: 'action', ...(TYPES_TEXT.test(command) && { typesText: true }) },
      words: [
        ...described.keys().map((value): Word => ({ kind: 'target', value })),
        ...values.map(wordOf),
        ...flags.flatMap(([flag, value]): Word[] => (value ? [{ kind: 'text', flag, value }] : [])),
      ],
      described,
      tab: tab.id,
      from,
      url: tab.url,
      startedAt,
      endedAt: Math.min(performance.now(), tab.action.lastBeganAt + STEP_MS),
      // No command would do these again.
      failed: (command === 'upload' && described.size === 0) || (command === 'select' && values.length === 0),
      hadEffect: true,
      byPerson: true,
    });
  }

  #add(step: Step): void {
    const { frame, targets = [], id, rect } = step;
    const { tab } = frame;
    const together = this.#open && joined(this.#open.step, step);
    if (this.#open && together) return this.#replace(this.#open, together);
    this.finish();
    const answered = { command: step.command, text: '', tab: tab.id };
    if (this.all.push(answered) > MAX_STEPS) this.all.shift();
    const described = new Map(
      targets.map((description, index) => {
        const typed = `target ${index}`;
        return [typed, describedIn({ typed, description }, frame)];
      }),
    );
    const entryId = this.view.timeline.add({ actor: 'person', title: '', status: 'done' });
    if (rect && id !== undefined && targets.length > 0) this.view.mark(entryId, frame, id, rect);
    this.#open = { step, described, from: tab.url, startedAt: performance.now(), answered, entryId };
    this.#replace(this.#open, step);
  }

  #replace(open: OpenStep, step: Step): void {
    const { command, secretLabel, values, frame } = step;
    open.step = step;
    frame.tab.action.lastBeganAt = performance.now();
    if (secretLabel !== undefined) {
      secrets.withheld.set(open.answered, values[0] ?? '');
      if (frame.document) frame.document.hasPersonsSecret = true;
    }
    const text = stepText(step);
    Object.assign(open.answered, { command, text });
    this.view.timeline.update(open.entryId, { title: text });
  }
}
