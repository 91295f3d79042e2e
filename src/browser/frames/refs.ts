import { PagehandError } from '../../base/errors.ts';
import { lastId, nextId } from '../../base/ids.ts';
import type { PageDocument } from './document.ts';

/** Of the refs of documents that are gone, so many are remembered to explain a stale one. */
const MAX_REMEMBERED = 30_000;

export interface RefEntry {
  /** Absent once the document has gone. */
  document?: PageDocument;
  tab: string;
  id: number;
  role: string;
  name: string;
}

/** The session's refs. A number is given out once. */
export class RefTable {
  readonly #entries = new Map<string, RefEntry>();
  readonly #retired: string[] = [];

  assign(document: PageDocument, id: number, role: string, name: string): string {
    let ref = document.refs.get(id);
    if (!ref) document.refs.set(id, (ref = `e${nextId('e')}`));
    this.#entries.set(ref, { document, tab: document.frame.tab.id, id, role, name });
    return ref;
  }

  get(ref: string): RefEntry {
    const entry = this.#entries.get(ref);
    if (entry) return entry;
    const number = Number(ref.slice(1));
    if (number >= 1 && number <= lastId('e'))
      throw new PagehandError('stale', `${ref} is from a page that has been left`, 'pagehand snapshot -i');
    throw new PagehandError('unknown-ref', `no snapshot of this session has given out ${ref}`, 'pagehand snapshot -i');
  }

  retire(document: PageDocument): void {
    for (const ref of document.refs.values()) {
      const entry = this.#entries.get(ref);
      if (entry) entry.document = undefined;
      this.#retired.push(ref);
    }
    for (const ref of this.#retired.splice(0, this.#retired.length - MAX_REMEMBERED)) this.#entries.delete(ref);
  }
}
