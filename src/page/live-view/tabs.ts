import type { ViewState } from '../../protocol/features/live-view.ts';
import { byId, create, setText } from './dom.ts';
import { isLive } from './header.ts';
import { post } from './outbox.ts';

const buttons = new Map<string, HTMLButtonElement>();

function buttonFor(id: string): HTMLButtonElement {
  const button =
    buttons.get(id) ??
    byId('tabs').appendChild(
      create(
        'button',
        { onclick: () => void (isLive() && post('show', id)) },
        create('small', {}, id),
        ' ',
        create('span', {}),
      ),
    );
  buttons.set(id, button);
  return button;
}

export function showTabs({ tabs, shown }: ViewState): void {
  for (const [id, button] of buttons) if (!tabs.some((tab) => tab.id === id) && buttons.delete(id)) button.remove();
  for (const { id, title, url } of tabs) {
    const button = buttonFor(id);
    button.ariaCurrent = `${id === shown}`;
    setText(button.lastElementChild as Element, title || url);
  }
  showAddress(tabs.find(({ id }) => id === shown)?.url ?? '');
}

/** The host stands out, since a person may be about to give it a password. */
function showAddress(url: string): void {
  const address = byId('address');
  if (address.title === url) return;
  const [, scheme = '', host = '', rest = url] = /^(\w+:\/\/)(?:[^/]*@)?([^/]*)(.*)$/s.exec(url) ?? [];
  address.title = url;
  address.replaceChildren(scheme, create('b', {}, host), rest);
}
