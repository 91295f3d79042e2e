import Autocomplete from '@mui/material/Autocomplete';
import MenuItem from '@mui/material/MenuItem';
import MuiSelect from '@mui/material/Select';
import TextField from '@mui/material/TextField';
import Select from 'antd/es/select';
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';

const CITIES = ['Bonn', 'Kiel', 'Ulm', 'New Ulm', ...Array.from({ length: 60 }, (_, index) => `Town ${index}`)];

function App() {
  const [state, setState] = useState({
    plain: 'Bonn',
    search: 'Bonn',
    tags: ['Bonn', 'Ulm'],
    menu: 'Bonn',
    menus: ['Bonn', 'Ulm'],
    auto: 'Bonn',
    chips: ['Bonn', 'Ulm'],
  });
  window.state = state;
  const set = (name, value) => setState((old) => ({ ...old, [name]: value }));
  const ant = (name, props) =>
    h(Select, {
      'aria-label': name,
      style: { width: 400 },
      options: CITIES.map((label, index) => ({ label, value: index })),
      value: props?.mode ? state[name].map((city) => CITIES.indexOf(city)) : CITIES.indexOf(state[name]),
      onChange: (value) => set(name, props?.mode ? value.map((index) => CITIES[index]) : CITIES[value]),
      ...props,
    });
  const menu = (name, multiple) =>
    h(
      MuiSelect,
      {
        inputProps: { 'aria-label': name },
        multiple,
        value: state[name],
        onChange: ({ target }) => set(name, target.value),
      },
      CITIES.map((city) => h(MenuItem, { key: city, value: city }, city)),
    );
  const auto = (name, multiple) =>
    h(Autocomplete, {
      multiple,
      options: CITIES,
      value: state[name],
      onChange: (_, value) => set(name, value),
      renderInput: (params) => h(TextField, { ...params, label: name }),
    });
  const showSearch = { optionFilterProp: 'label' };
  const fields = [
    ant('plain'),
    ant('search', { showSearch }),
    ant('tags', { mode: 'multiple', showSearch }),
    menu('menu'),
    menu('menus', true),
    auto('auto'),
    auto('chips', true),
  ];
  return fields.map((field, key) => h('div', { key, style: { margin: 10 } }, field));
}

createRoot(document.querySelector('#app')).render(h(App));
