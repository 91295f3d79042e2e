import { memo, useState } from 'react';

const IDS = Array.from({ length: 1500 }, (_, id) => id);

const Row = memo(function Row({ id, onPick }) {
  return <li onClick={() => onPick(id)}>Row {id}</li>;
});

export function Rows() {
  const [note, setNote] = useState('');
  const [picked, setPicked] = useState();
  return (
    <main>
      <input aria-label="Note" value={note} onChange={(event) => setNote(event.target.value)} />
      <p>Picked: {picked}</p>
      <ul>
        {IDS.map((id) => (
          <Row key={id} id={id} onPick={(row) => setPicked(row)} />
        ))}
      </ul>
    </main>
  );
}
