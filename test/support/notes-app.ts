/**
 * An app in which all that can differ between two runs does: ids, tokens, clocks, the order of answers, polls and the
 * bundle's hash. On `<fault>.localhost` it has the regression of that name.
 */
import { afterAll } from 'bun:test';
import { html } from './site.ts';

const random = (): string => Math.random().toString(36).slice(2, 12);

const script = (fault: string): string => `
  const fault = ${JSON.stringify(fault)};
  const api = async (method, path, body) =>
    (await fetch(path, { method, body: body && JSON.stringify(body), headers: { 'content-type': 'application/json' } })).json();
  const list = document.querySelector('ul');
  async function load() {
    const { notes } = await api('GET', '/api/notes?_=' + Date.now() + (fault === 'query' ? '' : '&sort=new'));
    list.replaceChildren(...notes.map((note) => {
      const row = document.createElement('li');
      row.innerHTML = '<time></time> <span></span> <button>Delete</button>';
      row.children[0].textContent = note.at;
      row.children[1].textContent = note.title;
      row.children[2].onclick = async () => {
        await api(fault === 'method' ? 'POST' : 'DELETE', '/api/notes/' + note.id);
        row.remove();
        if (fault !== 'refetch') await load();
        history.pushState(null, '', (fault === 'address' ? '/trash/' : '/deleted/') + note.id + '?at=' + Date.now());
      };
      return row;
    }));
  }
  document.querySelector('form').onsubmit = async (event) => {
    event.preventDefault();
    const note = { title: event.target.elements.title.value, pinned: false, meta: { sentAt: Date.now() } };
    if (fault === 'sent-dropped') delete note.meta.sentAt;
    if (fault === 'sent-added') note.debug = true;
    if (fault === 'sent-retyped') note.pinned = 'false';
    if (fault === 'twice') await api('POST', '/api/notes', note);
    await api('POST', '/api/notes', note);
    if (fault === 'added') await api('POST', '/api/track', {});
    await load();
    document.querySelector('output').textContent = fault === 'text' ? 'Oops' : 'Saved';
    if (fault === 'exception') null.title;
    if (fault === 'logged') console.error('Saving went wrong');
  };
  const first = [load, () => api('GET', '/api/me'), () => fault === 'lost' || api('GET', '/api/tags')];
  Promise.all(first.sort(() => Math.random() - 0.5).map((ask) => ask()));
  setInterval(() => api('GET', '/api/ping?since=' + Date.now()), 150 + Math.random() * 300);
  const pause = () => 200 + Math.random() * 600;
  (function beat() { api('POST', '/api/heartbeat', {}).then(() => setTimeout(beat, pause())); })();
  (async () => { for (;;) { await new Promise((wake) => setTimeout(wake, pause())); await api('GET', '/api/inbox'); } })();
  console.error('No worker for request ' + crypto.randomUUID() + ' at ' + new Date().toISOString());
  if (fault === 'asset') document.body.append(Object.assign(new Image(), { src: '/logo.png' }));
`;

const page = (fault: string): string => `<title>Notes</title>
  <form><label>Title <input name=title id=f${random()}></label> ${fault === 'element' ? '' : '<button>Add</button>'}</form>
  <output></output><ul></ul><script src="/app.${random()}.js"></script>`;

interface Note {
  id: string;
  title: string;
  at: string;
}

/** Call it at the top of a test file. Each page load starts with two notes, in either order. */
export function serveNotes() {
  const books = new Map<string, Note[]>();
  const deleted: string[] = [];
  const state = { fault: '' };
  const note = (title: string): Note => ({ id: random(), title, at: new Date().toISOString() });

  async function answer(request: Request): Promise<Response> {
    const { pathname, hostname } = new URL(request.url);
    const fault = hostname === 'localhost' ? state.fault : (hostname.split('.')[0] as string);
    if (pathname === '/') {
      const book = random();
      books.set(
        book,
        [note('Milk'), note('Bread')].toSorted(() => Math.random() - 0.5),
      );
      return html(page(fault), { headers: { 'set-cookie': `book=${book}` } });
    }
    if (pathname.endsWith('.js'))
      return new Response(script(fault), { headers: { 'content-type': 'text/javascript' } });
    if (!pathname.startsWith('/api/')) return new Response(null, { status: pathname === '/favicon.ico' ? 204 : 404 });

    await Bun.sleep(Math.random() * 15);
    const notes = books.get(request.headers.get('cookie')?.slice('book='.length) ?? '') ?? [];
    if (pathname === '/api/me') {
      const me = { id: fault === 'got-retyped' ? '7' : 7, token: crypto.randomUUID(), seen: { [random() + 12345]: 1 } };
      return Response.json(fault === 'got-added' ? { ...me, isAdmin: true } : me);
    }
    if (pathname === '/api/notes' && request.method === 'GET')
      return Response.json({
        notes: notes.map((each) => (fault === 'got-dropped' ? { ...each, at: undefined } : each)),
      });
    if (pathname === '/api/notes') {
      notes.push(note(((await request.json()) as Note).title));
      return Response.json(notes.at(-1), { status: fault === 'status' ? 500 : 201 });
    }
    const index = notes.findIndex(({ id }) => pathname === `/api/notes/${id}`);
    if (index >= 0) deleted.push(...notes.splice(index, 1).map(({ title }) => title));
    return Response.json({ ok: true });
  }

  const server = Bun.serve({ hostname: '127.0.0.1', port: 0, fetch: answer });
  afterAll(() => server.stop(true));
  const originOf = (fault: string): string => `http://${fault}.localhost:${server.port}`;
  /** `state.fault` plants a regression on `origin` itself. */
  return { origin: `http://localhost:${server.port}`, originOf, deleted, state };
}
