/** The page's side of uploads and downloads. */
import { DOWNLOAD_BINDING, type FileInfo, type TransferApi } from '../../protocol/inspect-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { currentAction } from '../effects/action.ts';
import { fail } from '../rpc/problem.ts';
import { idOf, peek } from '../refs/refs.ts';

interface Delivery {
  /** Held, since one that a script made may have no other owner. */
  input: HTMLInputElement;
  files?: FileInfo[];
  /** Resolves when the page has been told. */
  told: Promise<void>;
  listening: AbortController;
}

const XHTML = 'http://www.w3.org/1999/xhtml';

const deliveries = new Map<number, Delivery>();
/** For each input, the parts of each file. */
const sent = new Map<number, Blob[][]>();
const spares = new Map<number, HTMLInputElement>();

function inputOf(id: number): HTMLInputElement {
  return (peek(id) as HTMLInputElement | undefined) ?? fail('stale', 'is no longer in the page');
}

// A link's `download` attribute starts no navigation that the browser would report.
globalThis.navigation?.addEventListener('navigate', ({ downloadRequest }) => {
  if (downloadRequest !== null)
    (Reflect.get(globalThis, DOWNLOAD_BINDING) as ((news: string) => void) | undefined)?.('');
});

export const transferApi: Implementation<TransferApi> = {
  fileInput(id) {
    const { multiple, accept, webkitdirectory } = inputOf(id);
    return { multiple, accept, directory: webkitdirectory };
  },

  expectFiles(id) {
    const input = inputOf(id);
    const action = currentAction();
    if (action) action.edited = true;
    const { promise, resolve } = Promise.withResolvers<void>();
    const delivery: Delivery = { input, told: promise, listening: new AbortController() };
    deliveries.get(id)?.listening.abort();
    deliveries.set(id, delivery);
    // Chrome tells the page nothing when the same paths are chosen twice.
    input.value = '';
    const hear = (): void => {
      delivery.files ??= [...(input.files ?? [])].map(({ name, size }) => ({ name, size }));
      resolve();
    };
    // Ahead of the page's own handlers, which may empty the input.
    for (const target of [window, input])
      for (const type of ['input', 'cancel'])
        target.addEventListener(type, hear, { capture: true, signal: delivery.listening.signal });
  },

  async receivedFiles(id) {
    const delivery = deliveries.get(id) as Delivery;
    // A folder is listed first, and everything else arrives at once.
    if (delivery.input.webkitdirectory) await delivery.told;
    delivery.listening.abort();
    deliveries.delete(id);
    return { files: delivery.files, kept: delivery.input.value !== '' };
  },

  addBytes(id, index, offset, base64) {
    const files = sent.get(id) ?? [];
    files[index] = [...(offset > 0 ? (files[index] ?? []) : []), new Blob([Uint8Array.fromBase64(base64)])];
    sent.set(id, files);
  },

  giveFiles(id, files) {
    const input = inputOf(id);
    const bytes = sent.get(id) ?? [];
    sent.delete(id);
    const transfer = new DataTransfer();
    for (const [index, file] of files.entries()) transfer.items.add(new File(bytes[index] ?? [], file.name, file));
    input.files = transfer.files;
    input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    input.dispatchEvent(new Event('change', { bubbles: true }));
  },

  spareInput() {
    const input = Object.assign(document.createElementNS(XHTML, 'input') as HTMLInputElement, { type: 'file' });
    const id = idOf(input);
    spares.set(id, input);
    return id;
  },

  async readFile(id, offset, length) {
    const file = spares.get(id)?.files?.[0];
    const bytes = await file
      ?.slice(offset, offset + length)
      .arrayBuffer()
      .catch(() => undefined);
    return bytes ? new Uint8Array(bytes).toBase64() : fail('read-failed', 'the browser cannot read its own copy');
  },

  closeFile(id) {
    const size = spares.get(id)?.files?.[0]?.size;
    spares.delete(id);
    return size;
  },
};
