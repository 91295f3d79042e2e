import type { Browser } from '../../browser/tabs/browser.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Invocation, Middleware } from '../../command/define.ts';
import { stepTraitsOf } from '../../command/signature.ts';
import { tabNamed } from '../tabs/commands.ts';
import type { LiveView } from './live-view.ts';

/** The session's live view, if it has one. Every command looks here, so the view's own code is loaded elsewhere. */
export class Watching implements AsyncDisposable {
  view?: LiveView;

  async [Symbol.asyncDispose](): Promise<void> {
    await this.view?.close('closed');
  }
}

export function tabOfCommand({ command, input, settings }: Invocation, browser: Browser): Tab | undefined {
  if (settings.tab !== undefined) return tabNamed(browser, settings.tab);
  return (command.step && command.step.tab?.(input, browser)) || browser.selected;
}

function touchesTab({ command }: Invocation): boolean {
  if (command.scope === 'tab' && (command.effect === 'act' || command.sideEffects || command.runsScript === true))
    return true;
  const traits = stepTraitsOf(command);
  return (traits?.kind === 'action' && !traits.opensTab) || traits?.kind === 'load';
}

/** While a person has a tab, the agent may read it, and its actions wait. */
export const waitForPerson: Middleware = async (invocation, { host, task }, next) => {
  const session = host?.current;
  const view = session?.peek(Watching)?.view;
  const tab =
    session && view?.handover && touchesTab(invocation) ? tabOfCommand(invocation, session.browser) : undefined;
  if (!view || !tab) return next();
  const { waitingFor, remedy } = task;
  task.waitingFor = `the person who has ${tab.id}; nothing was done`;
  task.remedy = 'repeat the ask to go on waiting, or take the tab back: pagehand watch stop';
  await view.changed.until(() => !view.handover?.holds(tab), task);
  Object.assign(task, { waitingFor, remedy });
  // The agent has gone on, so the same question is a new one from here.
  if (view.handover?.ending && view.handover.tabs.has(tab)) view.handover = undefined;
  return next();
};
