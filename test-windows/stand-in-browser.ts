/**
 * Compiled for Windows, where no Chrome is to be had. It relays descriptors 3 and 4 to a real browser's socket, and
 * like Chrome it has a child that sits in its folder and holds a file of the profile open.
 */
import { createReadStream, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';

const args = process.argv.slice(2);
const { STAND_IN_SOCKET = '', STAND_IN_REPORT = '' } = process.env;
const profile = args.find((arg) => arg.startsWith('--user-data-dir='))?.split('=')[1] as string;

if (args.includes('--type=renderer')) {
  openSync(`${profile}/held`, 'w');
  setInterval(() => {}, 60_000);
} else {
  mkdirSync(profile, { recursive: true });
  writeFileSync(STAND_IN_REPORT, JSON.stringify(args));
  Bun.spawn([process.execPath, '--type=renderer', ...args], { detached: true, stdio: ['ignore', 'ignore', 'ignore'] });
  const socket = new WebSocket(STAND_IN_SOCKET);
  socket.addEventListener('message', ({ data }) => writeSync(4, `${data}\0`));
  await new Promise((resolve) => socket.addEventListener('open', resolve));
  let rest = '';
  for await (const text of createReadStream('', { fd: 3, encoding: 'utf8' })) {
    const messages = (rest + text).split('\0');
    rest = messages.pop() as string;
    for (const message of messages) socket.send(message);
  }
  process.exit(0);
}
