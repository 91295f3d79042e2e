/** Shows each command and its reply in the live view, if the session has one. */
import { toPagehandError } from '../base/errors.ts';
import type { Invocation, Middleware, Outcome } from '../command/define.ts';
import { maskedLine } from '../command/signature.ts';
import { liveView } from '../features/live-view/commands.ts';
import { tabOfCommand, Watching } from '../features/live-view/watching.ts';
import type { TimelineEntry } from '../protocol/features/live-view.ts';
import type { Redactor } from '../security/redactor.ts';
import { redactOutcome } from './redact.ts';
import { failed } from './render.ts';

export const feedTimeline: Middleware = async (invocation, { host, redactor }, next) => {
  const session = host?.current;
  const view = session?.peek(Watching)?.view;
  const { name, command, settings } = invocation;
  if (!session || !view || name in liveView.commands || command.endsSession || command.restarts) return next();
  const tab = tabOfCommand(invocation, session.browser);
  if (command.scope === 'tab' || command.effect === 'act') view.named = settings.tab === undefined ? undefined : tab;
  // It is for reading, so a quote in a word needs no shell's escape.
  const title = maskedLine(invocation, redactor.strict).replaceAll(`'"'"'`, `'`);
  const id = view.timeline.add({ actor: 'agent', title, status: 'running' });
  if (tab && command.scope === 'tab' && command.effect === 'act' && !command.runsSteps) view.unmarked.set(id, tab);
  const startedAt = performance.now();
  const finish = (outcome: Outcome): void => {
    const durationMs = performance.now() - startedAt;
    view.unmarked.delete(id);
    // After the caller has had its reply.
    setImmediate(() => view.timeline.update(id, { durationMs, ...replyOf(outcome, invocation, redactor.strict) }));
  };
  const outcome = await next().catch((error: unknown) => {
    finish(failed(toPagehandError(error)));
    throw error;
  });
  finish(outcome);
  return outcome;
};

function replyOf(outcome: Outcome, invocation: Invocation, redactor: Redactor): Partial<TimelineEntry> {
  const status = outcome.error ? 'failed' : outcome.unverified ? 'unverified' : 'done';
  // A short password is hidden only by the page, which has been told not to.
  if (invocation.settings.reveal) return { status, reply: 'The reply is not shown, since it reveals secrets.' };
  const { text, error, unverified, late, effects } = redactOutcome(outcome, invocation, redactor, 'text');
  const all = [...late.map((effect) => ({ ...effect, text: `earlier: ${effect.text}` })), ...effects];
  return {
    status,
    reply: [text, unverified && `unverified: ${unverified}`, error?.text].filter(Boolean).join('\n'),
    effects: all.map(({ kind, text: line, ...fields }) => ({
      kind,
      text: line,
      failed: 'failed' in fields && fields.failed === true,
    })),
  };
}
