import { saveOrder } from '../../lib/db.js';

export default function Order() {
  async function order() {
    'use server';
    await saveOrder({ item: 'Mug' });
  }
  return (
    <form action={order}>
      <button>Order</button>
    </form>
  );
}
