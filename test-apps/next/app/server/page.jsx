import { saveOrder } from '../../lib/db.js';

export default async function Report() {
  await saveOrder({});
  return <h1>Report</h1>;
}
