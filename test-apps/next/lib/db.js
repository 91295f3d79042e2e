export async function saveOrder(order) {
  if (!order.customer) throw new Error('An order needs a customer');
}
