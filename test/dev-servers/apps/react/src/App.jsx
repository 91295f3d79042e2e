import { Link, Route, Routes } from 'react-router';
import { Boundary } from './Boundary.jsx';
import { Cart } from './pages/cart/index.jsx';
import { Customer } from './pages/customers/index.jsx';
import { Inbox } from './pages/inbox/index.jsx';
import { Rows } from './pages/rows/index.jsx';

export function App() {
  return (
    <>
      <nav>
        <Link to="/">Cart</Link> <Link to="/rows">Rows</Link> <Link to="/inbox">Inbox</Link>{' '}
        <Link to="/customers/Ann">Ann</Link> <Link to="/customers/Bob">Bob</Link>
      </nav>
      <Boundary>
        <Routes>
          <Route path="/" element={<Cart currency="EUR" apiKey="k3y-0f-the-sh0p" />} />
          <Route path="/rows" element={<Rows />} />
          <Route path="/inbox" element={<Inbox />} />
          <Route path="/customers/:name" element={<Customer />} />
        </Routes>
      </Boundary>
    </>
  );
}
