import type { Order } from './order.ts';

/** The shop's planted bug: the server's refusal has another shape. */
interface Refusal {
  errors: { qty: { message: string } };
}

const dialog = document.querySelector('dialog') as HTMLDialogElement;
const heading = dialog.querySelector('h2') as HTMLElement;
const alert = dialog.querySelector('[role=alert]') as HTMLElement;
const form = dialog.querySelector('form') as HTMLFormElement & Record<'qty' | 'save' | 'cancel', HTMLInputElement>;
let editing: { order: Order; onSaved: (order: Order) => void };

async function saveOrder(): Promise<void> {
  form.save.disabled = true;
  const body = JSON.stringify({ qty: form.qty.valueAsNumber });
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`/api/orders/${editing.order.id}`, { method: 'PATCH', headers, body });
  if (response.ok) {
    editing.onSaved((await response.json()) as Order);
    dialog.close();
  } else {
    const refusal = (await response.json()) as Refusal;
    alert.textContent = 'Could not save';
    form.qty.title = refusal.errors.qty.message;
  }
  form.save.disabled = false;
}

export function edit(order: Order, onSaved: (order: Order) => void): void {
  editing = { order, onSaved };
  heading.textContent = `Order ${order.id}`;
  alert.textContent = '';
  form.qty.value = String(order.qty);
  form.save.disabled = false;
  dialog.showModal();
}

form.cancel.addEventListener('click', () => dialog.close());
form.addEventListener('submit', (event) => {
  event.preventDefault();
  void saveOrder();
});
