/** The status, and the notice that explains it. */
import { byId, setText } from './dom.ts';

export type Phase = 'live' | 'asking' | 'lost' | 'closed' | 'stopped';

const NOTICE_MS = 6000;
const PHASES: Record<Phase, { status: string; notice?: string }> = {
  live: { status: 'Live' },
  asking: { status: 'Your turn' },
  lost: {
    status: 'Reconnecting…',
    notice: 'The connection was lost, and this page keeps trying. If the session has ended, you will need a new link.',
  },
  closed: { status: 'Ended', notice: 'The session has ended. This is how it last looked.' },
  stopped: { status: 'Ended', notice: 'The agent has ended this live view. This is how it last looked.' },
};

let current: Phase | undefined;
let noticeTimer: number | undefined;

function restoreNotice(): void {
  setText(byId('notice'), (current && PHASES[current].notice) ?? '');
}

export const isLive = (): boolean => current === 'live' || current === 'asking';

export function showPhase(phase: Phase): void {
  if (phase === current) return;
  current = phase;
  const { status } = PHASES[phase];
  document.body.dataset.phase = phase === 'closed' || phase === 'stopped' ? 'ended' : phase;
  document.title = `${status} · Pagehand`;
  setText(byId('status'), status);
  restoreNotice();
}

export function showNotice(text: string): void {
  setText(byId('notice'), text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(restoreNotice, NOTICE_MS);
}
