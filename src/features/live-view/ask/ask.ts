/** One call of `ask`. The handover that it begins lasts through any number of them. */
import { formatDuration } from '../../../base/duration.ts';
import { hasCode, ignore, messageOf, PagehandError } from '../../../base/errors.ts';
import { elementText } from '../../../browser/frames/element.ts';
import { parsed } from '../../../browser/navigation/navigate.ts';
import { takeTurn } from '../../../browser/tabs/queue.ts';
import type { Contexts } from '../../../command/define.ts';
import { parseTarget } from '../../../protocol/target.ts';
import { lateChanges, newDocumentViews, shownLandmarks } from '../../../session/changes.ts';
import { renderReports } from '../../../session/effects.ts';
import { inspectElement } from '../../components/inspect.ts';
import { inlineScreenshot } from '../../screenshots/capture.ts';
import { screenshot } from '../../screenshots/screenshot.ts';
import { shownSecretNote, showsSecret } from '../../screenshots/shown-secrets.ts';
import { commentText, stepsText, type Answer } from './answer.ts';
import { Handover, isShown, type Ending, type Question } from './handover.ts';
import { Tracer } from '../../performance/trace/tracer.ts';
import { LiveView } from '../live-view.ts';
import type { Spot } from '../spotlight.ts';

type Context = Contexts['tab'];

/** For somebody who reads the link on stderr to open it. */
const UNOPENED_TIMEOUT_MS = 15_000;
/** MCP clients commonly give up after a minute. */
const MCP_TIMEOUT_MS = 50_000;
const SETTLE_TIMEOUT_MS = 2000;
/** The timeout is for the person. However short it is, the tab is handed over, and an answer is reported whole. */
const OWN_WORK_TIMEOUT_MS = 20_000;

export async function ask(question: Question, context: Context): Promise<Answer> {
  const { session, sessionName, tab, task, caller, page } = context;
  const deadline = performance.now() + task.remaining;
  task.restart(task.remaining + OWN_WORK_TIMEOUT_MS);
  // Its filmstrip would keep a password that the person makes visible.
  session.peek(Tracer)?.requireIdle();
  const view = await LiveView.open(session, sessionName, task);
  const wasShown = question.until !== undefined && (await isShown(page, question.until));
  const earlier = view.handover;
  const goesOn = earlier?.tabs.has(tab) && earlier.answers(question);
  if (earlier && !earlier.ending && !goesOn) {
    const cause = `a person has ${earlier.root.id} for another question: ${JSON.stringify(earlier.question.message)}`;
    throw new PagehandError('not-allowed', cause, 'repeat that ask, or take the tab back: pagehand watch stop');
  }
  const handover = earlier && goesOn ? earlier : (view.handover = new Handover(view, tab, question, caller.cwd));
  if (!handover.ending) handover.question = question;
  using _ = handover.awaited();
  if (!goesOn) {
    if (wasShown) context.note(`${JSON.stringify(question.until)} was in the page already, so nobody was asked`);
    try {
      // An action that is under way ends first.
      (await takeTurn(tab, task))[Symbol.dispose]();
    } finally {
      if (wasShown) handover.end({ by: 'until' });
      else handover.begin();
    }
  }
  view.changed.emit();
  if (!handover.ending) await context.announce(`waiting for a person at ${view.url}`);

  const startedAt = performance.now();
  const ending = await endingOf(view, handover, deadline, context);
  if (!ending) throw stillWaiting(view, handover, performance.now() - startedAt);

  handover.isTold = true;

  task.restart(OWN_WORK_TIMEOUT_MS);
  return await answerOf(handover, ending, context);
}

async function endingOf(
  view: LiveView,
  handover: Handover,
  deadline: number,
  context: Context,
): Promise<Ending | undefined> {
  const { settings, caller, task } = context;
  const wait = (ms: number): Promise<Ending | undefined> =>
    view.changed.until(() => handover.ending, task, Math.max(0, Math.min(ms, deadline - performance.now())));
  if (settings.timeout !== undefined) return wait(Infinity);
  // An agent sees a command's output only when that ends, and until then nobody has the link.
  if (!view.isLinkKnown && !caller.colour?.stderr) {
    await wait(caller.streamsOutput ? UNOPENED_TIMEOUT_MS : 0);
    if (!view.hasViewers) return handover.ending;
  }
  return wait(caller.mcp ? MCP_TIMEOUT_MS : Infinity);
}

function stillWaiting(view: LiveView, { steps }: Handover, waitedMs: number): PagehandError {
  view.isLinkKnown = true;
  const waited = waitedMs < 500 ? 'yet' : `after ${formatDuration(Math.round(waitedMs / 1000) * 1000)}`;
  const state = view.hasViewers ? `the view is open, and so far ${stepsText(steps.all)}` : 'nobody has the view open';
  const next = `give the person ${view.url} and repeat this call to go on waiting; watch stop takes the tab back`;
  return new PagehandError('timeout', `no answer ${waited}; ${state}`, next);
}

async function answerOf(handover: Handover, { by, comment }: Ending, context: Context): Promise<Answer> {
  const { page, tab, task } = context;
  const { question, picker } = handover;
  const steps = handover.steps.all;
  if (by !== 'done' && by !== 'until') {
    const cause = [handover.endingText, ...commentText(comment), stepsText(steps)].join('\n');
    throw new PagehandError(by === 'closed' ? 'target-closed' : 'cancelled', cause, 'pagehand snapshot');
  }
  if (!question.pick) await reportEffects(context);
  const title = (await tab.frames.main.document?.call('title', [], task).catch(ignore)) ?? '';
  const { until: expected } = question;
  const until =
    expected === undefined ? undefined : { expected, met: by === 'until' || (await isShown(page, expected)) };
  const picked = picker.picked && (await describePicked(picker.picked, context));
  return { endedBy: by, steps, comment, until, url: tab.url, title, picked };
}

/** What came of the person's steps, and then the whole view, so that none of it is left for an action's reply. */
async function reportEffects({ page, tab, task, report }: Context): Promise<void> {
  const { activity } = tab.browser;
  const since = performance.now() - SETTLE_TIMEOUT_MS;
  const isIdle = (): boolean => !tab.isResponsive || activity.pending(tab, since).length === 0;
  await activity.changed.until(isIdle, task, SETTLE_TIMEOUT_MS);
  await parsed(tab, task);
  const effects = await renderReports(activity.take(tab), { late: true });
  const cameAndWent = (await lateChanges(page, 'diff', true)).filter(({ gone }) => gone);
  tab.action.unshown.add(tab.frames.main);
  shownLandmarks.delete(tab);
  report({ late: [], effects: [...effects, ...cameAndWent, ...(await newDocumentViews(page))] });
}

async function describePicked({ document, id }: Spot, context: Context): Promise<Answer['picked']> {
  const { task, files, note, showImage, page, session } = context;
  const found = await document.call('locate', [{ by: 'id', id }], task).catch((error: unknown) => {
    if (document.gone || hasCode(error, 'stale'))
      throw new PagehandError('stale', 'the element that the person picked has left the page', 'ask again');
    throw error;
  });
  const { element } = found;
  const target = parseTarget(element.ref);
  const inspection = await inspectElement(session, page, target);
  const shot = await screenshot(page, { target }).catch((error: unknown) =>
    note(`there is no picture of ${elementText(element)}: ${messageOf(error)}`),
  );
  if (!shot) return inspection;
  const picture = files.capturePath(undefined, 'picked', '.png');
  await files.write(files.output(picture, 'screenshot'), shot.bytes);
  if (await showsSecret(page.tab)) note(shownSecretNote(picture));
  if (showImage) showImage((await inlineScreenshot(shot.bytes, 'png')).bytes, 'image/png');
  return { ...inspection, picture };
}
