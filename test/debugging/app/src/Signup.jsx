export function Signup() {
  const keep = (event) => event.key === 'Tab' && event.preventDefault();
  return (
    <main>
      <input name="email" />
      <p style={{ color: '#bbb' }}>We send no spam</p>
      <div onClick={() => (document.title = 'Joined')}>Join</div>
      <input aria-label="Code" onKeyDown={keep} />
    </main>
  );
}
