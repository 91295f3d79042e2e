import { edit } from './editor.ts';
import type { Order } from './order.ts';

const search = document.querySelector('#search') as HTMLInputElement;
const status = document.querySelector('[role=status]') as HTMLElement;
const rows = document.querySelector('tbody') as HTMLTableSectionElement;

function show(order: Order, row: HTMLTableRowElement): void {
  row.replaceChildren();
  const total = `$${((order.cents * order.qty) / 100).toFixed(2)}`;
  for (const text of [order.id, order.customer, order.item, order.qty, total]) row.insertCell().append(String(text));
  const button = row.insertCell().appendChild(document.createElement('button'));
  button.append('Edit');
  button.addEventListener('click', () =>
    edit(order, (saved) => {
      show(saved, row);
      status.textContent = `Saved order ${saved.id}`;
    }),
  );
}

async function load(): Promise<void> {
  const response = await fetch(`/api/orders${search.value && `?q=${encodeURIComponent(search.value)}`}`);
  const { orders } = (await response.json()) as { orders: Order[] };
  rows.replaceChildren();
  for (const order of orders) show(order, rows.insertRow());
}

let debounce: number | undefined;
search.addEventListener('input', () => {
  clearTimeout(debounce);
  debounce = window.setTimeout(load, 200);
});
void load();
