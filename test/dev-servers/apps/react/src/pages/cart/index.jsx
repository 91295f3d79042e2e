import { useState } from 'react';
import { api } from '../../api.js';

function Line({ item, onAdd }) {
  return (
    <li>
      {item.name} × {item.count} <button onClick={() => onAdd(item.name)}>Add</button>
    </li>
  );
}

function Coupon({ coupon }) {
  return <p>Coupon {coupon.code.toUpperCase()}</p>;
}

export function Cart({ currency }) {
  const [items, setItems] = useState([
    { name: 'Mug', count: 1 },
    { name: 'Lamp', count: 1 },
  ]);
  const [coupon, setCoupon] = useState(null);
  const [password, setPassword] = useState('');

  function add(name) {
    setItems(items.map((item) => (item.name === name ? { ...item, count: item.count + 1 } : item)));
  }

  async function checkOut() {
    const answer = await api('/checkout', { items: items.length });
    document.title = answer.order.id;
  }

  return (
    <main>
      <ul>
        {items.map((item) => (
          <Line key={item.name} item={item} onAdd={add} />
        ))}
      </ul>
      <div className="totals">Prices in {currency}</div>
      <input aria-label="PIN" type="password" value={password} onChange={(event) => setPassword(event.target.value)} />
      {coupon && <Coupon coupon={coupon} />}
      <button onClick={() => setCoupon({})}>Use coupon</button>
      <button onClick={checkOut}>Check out</button>
    </main>
  );
}
