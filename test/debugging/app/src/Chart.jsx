import { useEffect, useRef } from 'react';

const seriesCache = new Map();
const drawnTables = [];
let visits = 0;

function makePoints(count) {
  return Array.from({ length: count }, (_, index) => ({ index, label: `point ${index}` }));
}

export function Chart() {
  const table = useRef();

  useEffect(() => {
    const points = makePoints(2000);
    const onResize = () => (document.title = points.length);
    window.addEventListener('resize', onResize);
    // stop listening
  }, []);

  useEffect(() => {
    const samples = makePoints(1000);
    const _timer = setInterval(function poll() {
      samples.reverse();
    }, 60_000);
    // stop polling
  }, []);

  useEffect(() => {
    const series = makePoints(3000);
    seriesCache.set(`visit ${visits++}`, series);
  }, []);

  useEffect(() => {
    const drawn = table.current;
    drawnTables.push(drawn);
    // forget the table
  }, []);

  return (
    <ul ref={table}>
      {makePoints(30).map(({ label }) => (
        <li key={label}>{label}</li>
      ))}
    </ul>
  );
}
