import { Component, useCallback, useReducer, useState } from 'react';
import { applyCoupon, reduce } from './cart.ts';

class Boundary extends Component {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  render() {
    return this.state.failed ? <p>No receipt</p> : this.props.children;
  }
}

function Receipt({ order }) {
  const lines = order.lines;
  if (!lines) throw new RangeError(`order ${order.id} is empty`);
  return <p>{lines.length} lines</p>;
}

export function Cart() {
  const [cart, dispatch] = useReducer(reduce, { total: 0, items: [] });
  const [likes, setLikes] = useState(0);
  const [order, setOrder] = useState();
  const [due, setDue] = useState(0);
  const like = useCallback(() => {
    setLikes(likes + 1);
  }, []);
  return (
    <main>
      <button onClick={() => dispatch({ name: 'Tea', price: 4, apiKey: 'k9Xw2mQ7pL4vR8tZ' })}>Add</button>
      <button onClick={like}>Like</button>
      <button onClick={() => setDue(applyCoupon({ code: 'SPRING' }, 80))}>Coupon</button>
      <button onClick={() => setOrder({ id: 7 })}>Order</button>
      <p>
        Total {cart.total}, likes {likes}, due {due}
      </p>
      <Boundary>{order && <Receipt order={order} />}</Boundary>
    </main>
  );
}
