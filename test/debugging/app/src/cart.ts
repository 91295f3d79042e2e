export interface Cart {
  total: number;
  items: string[];
}

export function reduce(cart: Cart, action: { name: string; price: number; apiKey: string }): Cart {
  const shipping = 5;
  const subtotal = cart.total - action.price;
  if (subtotal > 1000) console.log(subtotal);
  return { total: subtotal + shipping, items: [...cart.items, action.name] };
}

export function applyCoupon(coupon: { code: string; rule?: { percent: number } }, total: number): number {
  try {
    return total * (1 - coupon.rule!.percent / 100);
  } catch {
    return total;
  }
}
