/** Stands in for a dialog, a list or a chooser that the browser would draw outside the page. */
import { formatBytes } from '../../base/text.ts';
import { MAX_UPLOAD_BYTES, type Offer, type ViewState } from '../../protocol/features/live-view.ts';
import { byId, create } from './dom.ts';
import { showNotice } from './header.ts';
import { takeKeys } from './keys.ts';
import { post, send } from './outbox.ts';

const MAX_ROWS = 8;

type Field = HTMLInputElement | HTMLSelectElement;

let shownKey = '';
let lastFocused: Element | null = null;

function titleOf(offer: Offer): string {
  if (offer.kind === 'dialog') return offer.type === 'beforeunload' ? 'Leave this page?' : 'The page says';
  if (offer.kind === 'files') return `The page asks for ${offer.multiple ? 'files' : 'a file'}`;
  return offer.label || 'Choose';
}

function fieldOf(offer: Offer): Field | undefined {
  switch (offer.kind) {
    case 'dialog':
      return offer.type === 'prompt'
        ? create('input', { defaultValue: offer.defaultValue ?? '', ariaLabel: 'Your answer', autocomplete: 'off' })
        : undefined;
    case 'files':
      return create('input', {
        type: 'file',
        multiple: offer.multiple,
        accept: offer.accept,
        required: true,
        ariaLabel: 'File',
      });
    case 'picker':
      return create('input', { type: offer.type, defaultValue: offer.value, ariaLabel: titleOf(offer) });
    case 'list': {
      const options = offer.options.map(({ label, value, disabled }) =>
        create('option', { value, disabled, defaultSelected: value === offer.value }, label),
      );
      return create(
        'select',
        { size: Math.max(2, Math.min(MAX_ROWS, options.length)), ariaLabel: titleOf(offer) },
        ...options,
      );
    }
  }
}

function upload(state: ViewState, { id }: Offer, files: File[]): void {
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_UPLOAD_BYTES)
    return showNotice(`Files can be ${formatBytes(MAX_UPLOAD_BYTES)} at most.`);
  const form = new FormData();
  for (const file of files) form.append('file', file);
  void post(`files?ask=${state.ask?.id}&offer=${id}`, form);
}

/** A value that was left alone stays the page's own, since what is shown of it may be masked. */
function changedValue(field: Field | undefined, offer: Offer): string | undefined {
  const given = offer.kind === 'dialog' ? offer.defaultValue : offer.kind !== 'files' && offer.value;
  return field?.value === given || (offer.kind === 'list' && !field?.value) ? undefined : field?.value;
}

export function showOffer(state: ViewState): void {
  const { offer, ask } = state;
  const form = byId<HTMLFormElement>('offer');
  const key = offer ? `${offer.id} ${ask?.id}` : '';
  if (key === shownKey) return;
  const hadFocus = form.contains(document.activeElement);
  if (!hadFocus) lastFocused = document.activeElement;
  shownKey = key;
  form.hidden = !offer;
  if (!offer) {
    form.replaceChildren();
    if (hadFocus && ask && lastFocused === byId('keys')) takeKeys();
    else if (hadFocus && lastFocused instanceof HTMLElement) lastFocused.focus();
    return;
  }
  const field = ask && fieldOf(offer);
  const answer = (accept: boolean): void =>
    send(state, { type: 'answer', offer: offer.id, accept, value: changedValue(field, offer) });
  const ok = create('button', { className: 'primary' }, offer.kind === 'files' ? 'Upload' : 'OK');
  const cancel = create('button', { type: 'button', onclick: () => answer(false) }, 'Cancel');
  const isAlert = offer.kind === 'dialog' && offer.type === 'alert';
  form.replaceChildren(
    create('h2', { id: 'offer-title' }, titleOf(offer)),
    ...(offer.kind === 'dialog' && offer.message ? [create('p', {}, offer.message)] : []),
    ...(field ? [field] : []),
    ask ? create('footer', {}, !isAlert && cancel, ok) : create('footer', {}, 'Waiting for the agent to answer'),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (offer.kind === 'files') upload(state, offer, [...((field as HTMLInputElement).files ?? [])]);
    else answer(true);
  };
  form.onclick = ({ target }) => void (target instanceof HTMLOptionElement && !target.disabled && answer(true));
  // A phone has a list of its own, with no click on an option. Arrows change the choice too, and only lead to one.
  let isKeyDown = false;
  form.onchange = () => void (offer.kind === 'list' && !isKeyDown && answer(true));
  form.onkeyup = () => (isKeyDown = false);
  form.onkeydown = (event) => {
    isKeyDown = true;
    if (event.key === 'Escape') answer(false);
    if (event.key !== 'Enter' || !(event.target instanceof HTMLSelectElement)) return;
    event.preventDefault();
    answer(true);
  };
  if (ask) (field ?? ok).focus();
}
