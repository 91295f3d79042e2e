'use client';
import { useState } from 'react';

export function Counter({ step }) {
  const [count, setCount] = useState(0);
  const [name, setName] = useState('');
  return (
    <>
      <input aria-label="Name" value={name} onChange={(event) => setName(event.target.value)} />
      <p>Hello {name}</p>
      <button onClick={() => setCount(count + step)}>Count {count}</button>
      <button onClick={() => count.missing.field}>Break</button>
    </>
  );
}
