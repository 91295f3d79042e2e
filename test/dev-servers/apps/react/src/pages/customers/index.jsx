import { useParams } from 'react-router';

/** Slow enough that React renders the page in several tasks. */
function Order({ name, number }) {
  for (const start = performance.now(); performance.now() - start < 3;);
  return <li>{`Order ${number} of ${name}`}</li>;
}

export function Customer() {
  const { name } = useParams();
  return (
    <main>
      <h1>Customer {name}</h1>
      <ul>
        {Array.from({ length: 12 }, (_, number) => (
          <Order key={number} name={name} number={number} />
        ))}
      </ul>
    </main>
  );
}
