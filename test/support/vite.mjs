// Run by dev-server.ts in a project's folder: serves it (`dev`) or its build (`build`), and prints the port.
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { build, createServer, preview } from 'vite';

const [mode, api] = process.argv.slice(2);
const server = { host: '127.0.0.1', port: 0, proxy: api ? { '/api': api } : undefined };
const config = {
  configFile: false,
  logLevel: 'silent',
  plugins: [react(), vue()],
  // The browser's profile may be in the project's folder.
  server: { ...server, watch: { ignored: ['**/.home/**'] } },
  preview: server,
  build: { sourcemap: true },
};

const start = {
  dev: async () => (await createServer(config)).listen(),
  build: async () => (await build(config), preview(config)),
};
const { httpServer } = await start[mode]();
console.log(httpServer.address().port);
process.stdin.on('end', () => process.exit()).resume();
