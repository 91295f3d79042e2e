import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes } from 'react-router';
import { createApp } from 'vue';
import { Cart } from './Cart.jsx';
import { Chart } from './Chart.jsx';
import { Signup } from './Signup.jsx';
import Panel from './Panel.vue';

createRoot(document.querySelector('#react')).render(
  <BrowserRouter>
    <Link to="/">Home</Link> <Link to="/chart">Chart</Link>
    <Routes>
      <Route path="/" element={<Cart />} />
      <Route path="/chart" element={<Chart />} />
      <Route path="/signup" element={<Signup />} />
    </Routes>
  </BrowserRouter>,
);
createApp(Panel).mount('#vue');
