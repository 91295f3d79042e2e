import type { Task } from '../base/task.ts';
import type { CdpSession } from './session.ts';

const CHUNK = 256 * 1024;

/** The content of one of the protocol's streams, which is closed afterwards. */
export async function* readStream(cdp: CdpSession, handle: string, task: Task): AsyncGenerator<Buffer> {
  try {
    for (let ended = false; !ended;) {
      const { data, base64Encoded, eof } = await cdp.send('IO.read', { handle, size: CHUNK }, task);
      ended = eof;
      yield Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
    }
  } finally {
    cdp.post('IO.close', { handle });
  }
}
