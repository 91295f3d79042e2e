import { Counter } from './counter.jsx';

export default function Home() {
  return (
    <main>
      <h1>Shop</h1>
      <Counter step={2} />
    </main>
  );
}
