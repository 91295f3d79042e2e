import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import { isAbridged } from './format.ts';

/** A page that logs objects faster than they can be read gets the browser's previews for the rest. */
const MAX_READINGS = 32;
const RELEASE_AFTER_MS = 200;

/** Reads one target's logged objects in depth, and lets go of them, since the page could not free them otherwise. */
export class ObjectReader {
  #readings = 0;
  #held = 0;

  constructor(private readonly cdp: CdpSession) {}

  /** Fuller texts, in the places of the values that need them. Nothing when the previews will have to do. */
  read(values: Protocol.Runtime.RemoteObject[]): Promise<(string | undefined)[]> | undefined {
    this.#held += values.filter(({ objectId }) => objectId).length;
    const abridged = values.filter(isAbridged);
    if (abridged.length === 0 || this.#readings >= MAX_READINGS) return void this.#release();
    this.#readings++;
    return this.#describe(abridged.map(({ objectId }) => objectId))
      .then(
        (texts) => values.map((value) => texts[abridged.indexOf(value)]),
        () => [],
      )
      .finally(() => {
        this.#readings--;
        this.#release();
      });
  }

  async #describe(objectIds: (string | undefined)[]): Promise<string[]> {
    const { result, exceptionDetails } = await this.cdp.request('Runtime.callFunctionOn', {
      functionDeclaration: await injectedFunction('main-world/describe-logged.ts', 'console'),
      objectId: objectIds[0],
      arguments: objectIds.map((objectId) => ({ objectId })),
      returnByValue: true,
      silent: true,
    });
    const texts: unknown = exceptionDetails ? [] : result.value;
    return Array.isArray(texts) ? texts.map(String) : [];
  }

  #release(): void {
    if (this.#held < RELEASE_AFTER_MS) return;
    this.#held = 0;
    this.cdp.post('Runtime.releaseObjectGroup', { objectGroup: 'console' });
  }
}
