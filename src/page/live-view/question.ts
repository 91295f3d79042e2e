/** The agent's question, and the person's answer. */
import type { ViewState } from '../../protocol/features/live-view.ts';
import { byId, setText } from './dom.ts';
import { send } from './outbox.ts';

let shownId: number | undefined;

export function hasControl({ ask, tabs, shown }: ViewState): boolean {
  return ask !== undefined && tabs.some(({ id, handed }) => id === shown && handed);
}

function hintOf(state: ViewState): string {
  const { pick, picked, hovered } = state.ask ?? {};
  const usesKeys = document.activeElement === byId('keys');
  if (!hasControl(state)) return 'You can only watch this tab.';
  if (pick && usesKeys) return `Arrows move, Enter picks. ${hovered?.label ?? ''}`;
  if (pick) return picked ? `You picked ${picked}.` : 'Click it in the page below.';
  if (!usesKeys) return 'Use the page below, then press Done.';
  return byId('keys').hasAttribute('data-taken')
    ? 'Your keys go to the page. Escape leaves it.'
    : 'Press Enter to send your keys to the page.';
}

export function showQuestion(state: ViewState): void {
  const { ask } = state;
  const comment = byId<HTMLInputElement>('comment');
  byId('ask').hidden = !ask;
  byId('keys').hidden = !hasControl(state);
  if (hasControl(state)) document.body.dataset.control = ask?.pick ? 'pick' : 'use';
  else delete document.body.dataset.control;
  if (!ask) return;
  if (ask.id !== shownId) comment.value = '';
  shownId = ask.id;
  setText(byId('question'), ask.message);
  setText(byId('hint'), hintOf(state));
  byId<HTMLButtonElement>('done').disabled = ask.pick && !ask.picked;
  byId('decline').onclick = () => send(state, { type: 'decline', comment: comment.value });
  byId('answer').onsubmit = (event) => {
    event.preventDefault();
    send(state, { type: 'done', comment: comment.value });
  };
}
