'use client';

export default function Clock() {
  const side = typeof window === 'undefined' ? 'server' : 'browser';
  return (
    <main>
      <p>Drawn on the {side}</p>
    </main>
  );
}
