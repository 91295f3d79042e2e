/** Names the code and the elements that an analysis points to. */
import type { Tab } from '../../../browser/tabs/tab.ts';
import { ignore } from '../../../base/errors.ts';
import type { Task } from '../../../base/task.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { findNode, nodeText, usableRef } from '../../shared/node-names.ts';
import { Pages, type PageLoad } from '../../shared/pages.ts';
import { functionText } from '../profile/function-text.ts';
import type { SideTab } from '../side-tab.ts';
import { SourceMaps } from '../../source-maps/source-maps.ts';
import { PLACE_MARK, type Place } from './findings.ts';

/** A page that is still busy must not cost the summary. */
const NAME_TIMEOUT_MS = 2000;

type NodePlace = Exclude<Place, { kind: 'code' }>;

/** Made when a trace ends. */
export class PlaceNames {
  readonly page: PageLoad;
  readonly #nodes = new Map<string, string | undefined>();

  constructor(
    private readonly host: FeatureHost,
    tab: Tab,
  ) {
    this.page = host.use(Pages).of(tab);
  }

  /** A node's id means nothing once its page has gone, so all are named at once. */
  async nameNodes(places: Place[], side: SideTab | undefined, task: Task): Promise<void> {
    const nodes = places.filter((place) => place.kind !== 'code');
    const naming = [...new Map(nodes.map((place) => [JSON.stringify(place), place]))].map(async ([key, place]) =>
      this.#nodes.set(key, await this.#nodeName(place, side, task).catch(ignore)),
    );
    await task.within(NAME_TIMEOUT_MS, Promise.all(naming));
  }

  async fill(text: string, places: Place[], task: Task): Promise<string> {
    const parts = text.split(PLACE_MARK);
    const named = parts.map(async (part, at) => (at % 2 === 0 ? part : this.#name(places[Number(part)], task)));
    return (await Promise.all(named)).join('');
  }

  async #name(place: Place | undefined, task: Task): Promise<string> {
    if (!place) return '';
    if (place.kind !== 'code') return this.#nodes.get(JSON.stringify(place)) ?? place.otherwise;
    return functionText(await this.host.use(SourceMaps).resolve(place.position, { page: this.page }, task));
  }

  async #nodeName(place: NodePlace, side: SideTab | undefined, task: Task): Promise<string | undefined> {
    const { page } = this;
    const document = this.host.use(Pages).of(page.tab) === page && page.tab.frames.get(place.frameId)?.document;
    if (!document) return undefined;
    let found = await findNode(document, place.node, task);
    if (found && place.kind === 'pusher')
      found = (await document.call('shiftSourceOf', [found.id, place.distance], task)) ?? undefined;
    const text = found && nodeText(found.element, await usableRef(document, found, side));
    // Chrome names only what moved. This is the nearest element that is as tall as the move.
    return text && place.kind === 'pusher' ? `, probably pushed by ${text}` : text;
  }
}
