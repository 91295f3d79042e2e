/** A small shop to try Pagehand on. Sign in as ada@example.com with the password "lovelace". */
import { randomUUID } from 'node:crypto';
import { loginPage, ordersPage } from './pages.ts';
import type { Order } from './src/order.ts';

export const ACCOUNT = { email: 'ada@example.com', password: 'lovelace' };
const MOST_IN_STOCK = 20;

export interface Shop extends AsyncDisposable {
  /** `http://localhost:<port>` */
  origin: string;
  orders: Order[];
}

/** The client is served minified, with a source map, as a deployed one would be. */
async function bundleClient(): Promise<Record<string, Response>> {
  const { outputs } = await Bun.build({
    entrypoints: [`${import.meta.dir}/src/main.ts`],
    minify: true,
    sourcemap: 'linked',
  });
  const [script, map] = outputs as [Bun.BuildArtifact, Bun.BuildArtifact];
  const sourceMap = (await map.json()) as { sources: string[] };
  sourceMap.sources = sourceMap.sources.map((path) => `src/${path.split(/[/\\]/).at(-1)}`);
  return {
    '/main.js': new Response(await script.text(), { headers: { 'content-type': 'text/javascript' } }),
    '/main.js.map': Response.json(sourceMap),
  };
}

const html = (body: string, status = 200): Response =>
  new Response(body, { status, headers: { 'content-type': 'text/html; charset=utf-8' } });

export async function serveShop(port = 0): Promise<Shop> {
  const orders: Order[] = [
    { id: 1001, customer: 'Grace', item: 'Teapot', qty: 1, cents: 2450 },
    { id: 1002, customer: 'Alan', item: 'Mug', qty: 4, cents: 890 },
    { id: 1003, customer: 'Edsger', item: 'Kettle', qty: 2, cents: 4199 },
  ];
  const sessions = new Set<string>();
  const signedIn = ({ cookies }: Bun.BunRequest): boolean => sessions.has(cookies.get('session') ?? '');
  const refused = (): Response => Response.json({ error: 'unauthorized' }, { status: 401 });

  async function signIn(request: Bun.BunRequest): Promise<Response> {
    const form = new URLSearchParams(await request.text());
    if (form.get('email') !== ACCOUNT.email || form.get('password') !== ACCOUNT.password)
      return html(loginPage('Wrong email or password'), 401);
    const session = randomUUID();
    sessions.add(session);
    request.cookies.set('session', session, { httpOnly: true });
    return Response.redirect('/orders', 303);
  }

  async function changeOrder(request: Bun.BunRequest<'/api/orders/:id'>): Promise<Response> {
    if (!signedIn(request)) return refused();
    const order = orders.find(({ id }) => id === Number(request.params.id));
    if (!order) return Response.json({ error: 'not-found' }, { status: 404 });
    const { qty } = (await request.json()) as Pick<Order, 'qty'>;
    if (!(qty >= 1 && qty <= MOST_IN_STOCK))
      return Response.json({ error: 'validation', field: 'qty' }, { status: 422 });
    return Response.json(Object.assign(order, { qty }));
  }

  const server = Bun.serve({
    hostname: '127.0.0.1',
    port,
    routes: {
      ...(await bundleClient()),
      '/': Response.redirect('/orders', 302),
      '/favicon.ico': new Response(null, { status: 204 }),
      '/login': { GET: () => html(loginPage()), POST: signIn },
      '/orders': (request) => (signedIn(request) ? html(ordersPage()) : Response.redirect('/login?next=/orders', 302)),
      '/api/orders': (request) => {
        const words = new URL(request.url).searchParams.get('q')?.toLowerCase() ?? '';
        const matching = orders.filter(({ customer, item }) => `${customer} ${item}`.toLowerCase().includes(words));
        return signedIn(request) ? Response.json({ orders: matching }) : refused();
      },
      '/api/orders/:id': { PATCH: changeOrder },
    },
    fetch: () => html('<title>Not found</title>Not found', 404),
  });
  return { origin: `http://localhost:${server.port}`, orders, [Symbol.asyncDispose]: () => server.stop(true) };
}

if (import.meta.main) console.log(`The shop is at ${(await serveShop(3000)).origin}`);
