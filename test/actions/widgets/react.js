import {
  Combobox,
  ComboboxInput,
  ComboboxOption,
  ComboboxOptions,
  Dialog,
  DialogPanel,
  DialogTitle,
  Listbox,
  ListboxButton,
  ListboxOption,
  ListboxOptions,
  Switch,
} from '@headlessui/react';
import { useVirtualizer } from '@tanstack/react-virtual';
import { createElement as h, useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

const PEOPLE = ['Ada', 'Alan', 'Alana', 'Grace'];

function Rows({ set }) {
  const pane = useRef(null);
  const list = useVirtualizer({ count: 5000, getScrollElement: () => pane.current, estimateSize: () => 30 });
  // Keyed by place, so that scrolling recycles each row's nodes.
  const rows = list
    .getVirtualItems()
    .map(({ index, start }, place) =>
      h(
        'div',
        { key: place, style: { position: 'absolute', top: start } },
        `Invoice ${index} `,
        h('button', { onClick: () => set({ paid: index }) }, 'Pay'),
      ),
    );
  return h(
    'div',
    { id: 'pane', ref: pane, style: { height: 150, overflow: 'auto' } },
    h('div', { style: { height: list.getTotalSize(), position: 'relative' } }, rows),
  );
}

/** Boxes without `maxlength`, which pass the focus on once React has drawn. */
function Code({ code, set }) {
  const row = useRef(null);
  useEffect(() => void (code && row.current.children[code.length]?.focus()), [code]);
  const onChange = ({ target }) => set({ code: code + target.value });
  const box = (key) => h('input', { key, id: `box${key}`, value: code[key] ?? '', onChange, style: { width: 30 } });
  return h('div', { ref: row }, [0, 1, 2, 3].map(box));
}

function App() {
  const [state, setState] = useState({
    name: 'old',
    day: '',
    volume: '10',
    size: 'S',
    agreed: false,
    person: null,
    owner: 'Ada',
    team: ['Ada'],
    code: '',
    alerts: false,
    query: '',
    open: false,
  });
  const set = (change) => setState((old) => ({ ...old, ...change }));
  const bind = (key, more) => ({
    'aria-label': key,
    value: state[key],
    onChange: ({ target }) => set({ [key]: target.value }),
    ...more,
  });
  window.state = state;
  const matching = PEOPLE.filter((name) => name.toLowerCase().includes(state.query.toLowerCase()));
  return h(
    'main',
    null,
    h('input', bind('name')),
    h('input', bind('day', { type: 'date' })),
    h('input', bind('volume', { type: 'range' })),
    h('input', { 'aria-label': 'frozen', value: 'fixed', onChange() {} }),
    h(
      'select',
      bind('size'),
      ['S', 'M'].map((size) => h('option', { key: size }, size)),
    ),
    h('input', {
      'aria-label': 'agreed',
      type: 'checkbox',
      checked: state.agreed,
      onChange: ({ target }) => set({ agreed: target.checked }),
    }),
    h(Switch, { checked: state.alerts, onChange: (alerts) => set({ alerts }) }, 'Alerts'),
    h(
      Combobox,
      { value: state.person, onChange: (person) => set({ person }) },
      h(ComboboxInput, { 'aria-label': 'person', onChange: ({ target }) => set({ query: target.value }) }),
      h(
        ComboboxOptions,
        { anchor: 'bottom' },
        matching.map((name) => h(ComboboxOption, { key: name, value: name }, name)),
      ),
    ),
    h(
      Listbox,
      { value: state.owner, onChange: (owner) => set({ owner }) },
      h(ListboxButton, { id: 'owner' }, state.owner),
      h(
        ListboxOptions,
        { anchor: 'bottom' },
        PEOPLE.map((name) => h(ListboxOption, { key: name, value: name }, name)),
      ),
    ),
    h(
      Listbox,
      { multiple: true, value: state.team, onChange: (team) => set({ team }) },
      h(ListboxButton, { id: 'team' }, state.team.join()),
      h(
        ListboxOptions,
        { anchor: 'bottom' },
        PEOPLE.map((name) => h(ListboxOption, { key: name, value: name }, name)),
      ),
    ),
    h(Code, { code: state.code, set }),
    h('button', { onClick: () => set({ open: true }) }, 'Deactivate'),
    h(
      Dialog,
      { open: state.open, onClose: () => set({ open: false }), style: { position: 'relative', zIndex: 9 } },
      h(
        'div',
        { style: { position: 'fixed', inset: 0, display: 'grid', placeItems: 'center' } },
        h(
          DialogPanel,
          null,
          h(DialogTitle, null, 'Are you sure?'),
          h('button', { onClick: () => set({ open: false, confirmed: true }) }, 'Confirm'),
        ),
      ),
    ),
    h(Rows, { set }),
  );
}

createRoot(document.querySelector('#app')).render(h(App));
