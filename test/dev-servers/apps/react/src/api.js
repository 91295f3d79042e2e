export async function api(path, body) {
  const response = await fetch(`/api${path}`, body && { method: 'POST', body: JSON.stringify(body) });
  return response.json();
}
