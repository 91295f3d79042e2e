function page(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>
  body { font: 16px/1.5 system-ui, sans-serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
  label { display: block; margin: .5rem 0 }
  table { width: 100%; border-collapse: collapse; margin: 1rem 0 }
  th, td { padding: .4rem; border-bottom: 1px solid #ccc; text-align: left }
  [role=alert] { color: #b00020 }
</style>
<main><h1>${title}</h1>${body}</main>`;
}

export function loginPage(problem = ''): string {
  return page(
    'Sign in',
    `<p role="alert">${problem}</p>
    <form method="post" action="/login">
      <label>Email <input name="email" type="email" autocomplete="username"></label>
      <label>Password <input name="password" type="password" autocomplete="current-password"></label>
      <button>Sign in</button>
    </form>`,
  );
}

export function ordersPage(): string {
  return page(
    'Orders',
    `<label>Search <input id="search" type="search"></label>
    <table>
      <thead><tr><th>Order<th>Customer<th>Item<th>Quantity<th>Total<th>Actions</thead>
      <tbody></tbody>
    </table>
    <p role="status"></p>
    <dialog aria-labelledby="editing">
      <h2 id="editing"></h2>
      <form>
        <label>Quantity <input name="qty" type="number"></label>
        <p role="alert"></p>
        <button name="save">Save</button> <button name="cancel" type="button">Cancel</button>
      </form>
    </dialog>
    <script type="module" src="/main.js"></script>`,
  );
}
