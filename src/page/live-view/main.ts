/** The live view's page. Unlike the rest of `page/`, it runs in the person's browser, which may be any. */
import type { ViewState } from '../../protocol/features/live-view.ts';
import { connect } from './connection.ts';
import { byId, setText } from './dom.ts';
import { showPhase, type Phase } from './header.ts';
import { forwardKeys } from './keys.ts';
import { showOffer } from './offer.ts';
import { forwardPointer } from './pointer.ts';
import { showQuestion } from './question.ts';
import { drawFrame, showMarks } from './screen.ts';
import { showTabs } from './tabs.ts';
import { showEntries } from './timeline.ts';

let state: ViewState = { session: '', tabs: [] };

function show(latest: ViewState, phase: Phase): void {
  state = latest;
  setText(byId('session'), state.session);
  showPhase(phase);
  for (const showPart of [showTabs, showMarks, showQuestion, showOffer]) showPart(state);
}

const disconnected = (phase: Phase): void =>
  show({ ...state, ask: undefined, marked: undefined, offer: undefined }, phase);

forwardPointer(() => state);
forwardKeys(() => state);
for (const type of ['focus', 'blur', 'toggle']) byId('keys').addEventListener(type, () => showQuestion(state));
connect({
  update(latest, entries) {
    show(latest, latest.ask ? 'asking' : 'live');
    showEntries(entries);
  },
  frame: drawFrame,
  lost: () => disconnected('lost'),
  ended: disconnected,
});
