import { beforeAll } from 'bun:test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromConda } from './support/install.ts';
import { jobs } from './support/jobs.ts';
import { freePort, servers } from './support/servers.ts';

const { dir, start } = servers();
const port = freePort();
const url = `http://127.0.0.1:${port}`;
const orders = join(dir, 'orders.json');

const APP = `import json
import streamlit as st

st.title("Orders")
order = {
    "customer": st.text_input("Customer"),
    "quantity": st.number_input("Quantity", 1, 99),
    "product": st.selectbox("Product", ["Mug", "Lamp", "Desk"]),
    "extras": st.multiselect("Extras", ["Gift wrap", "Insurance", "Engraving"]),
    "discount": st.slider("Discount", 0, 50, step=5),
    "shipping": st.radio("Shipping", ["Post", "Courier"]),
    "urgent": st.checkbox("Urgent"),
    "notes": st.text_area("Notes"),
}
attached = st.file_uploader("Attachment")
order["attachment"] = attached and attached.getvalue().decode()
if st.button("Place order"):
    with open("orders.json", "w") as file:
        json.dump([order], file)
    st.success("Order placed")
`;

beforeAll(async () => {
  const streamlit = join(await fromConda('streamlit=1.65.0'), 'bin/streamlit');
  writeFileSync(join(dir, 'app.py'), APP);
  const server = ['address=127.0.0.1', `port=${port}`, 'headless=true', 'fileWatcherType=none'];
  const flags = [...server.map((each) => `--server.${each}`), '--browser.gatherUsageStats=false'];
  await start([streamlit, 'run', 'app.py', ...flags], { ready: url });
});

const { job, cwd } = jobs(() => writeFileSync(orders, '[]'));

writeFileSync(join(cwd, 'note.txt'), 'Fragile');

job('Streamlit: place an order', {
  steps: [
    `open ${url}`,
    // While its widgets are still being drawn, a slow machine can pass for an idle page.
    'fill Customer Ada Quantity 3 --wait 20',
    'select Product Lamp',
    'select Extras Insurance Engraving',
    'fill Discount 15',
    'check Courier',
    'check Urgent',
    ['fill', 'Notes', 'Ring\ntwice'],
    'upload Attachment note.txt',
    'click "Place order" --until "Order placed"',
  ],
  result: () => JSON.parse(readFileSync(orders, 'utf8')),
  expected: [
    {
      customer: 'Ada',
      quantity: 3,
      product: 'Lamp',
      extras: ['Insurance', 'Engraving'],
      discount: 15,
      shipping: 'Courier',
      urgent: true,
      notes: 'Ring\ntwice',
      attachment: 'Fragile',
    },
  ],
});
