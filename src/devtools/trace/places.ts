/** Names the code and the elements that an analysis points to. */
import type { PageDocument } from '../../browser/document.ts';
import type { Tab } from '../../browser/tab.ts';
import { ignore } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import type { FeatureHost } from '../feature.ts';
import { findNode, foundText } from '../node-names.ts';
import { Pages, type PageLoad } from '../pages.ts';
import { functionText } from '../profile/function-text.ts';
import { SourceMaps } from '../source-maps/source-maps.ts';
import { PLACE_MARK, type Place } from './findings.ts';

/** A page that is still busy must not cost the summary. */
const NAME_WITHIN = 2000;

/** Made when a trace ends. A node's id means nothing in a later document, so it keeps those of that moment. */
export class PlaceNames {
  readonly page: PageLoad;
  readonly #documents: Map<string, PageDocument | undefined>;

  constructor(
    private readonly host: FeatureHost,
    tab: Tab,
  ) {
    this.page = host.use(Pages).of(tab);
    this.#documents = new Map(tab.frames.all.map(({ id, document }) => [id, document]));
  }

  async fill(text: string, places: Place[], task: Task): Promise<string> {
    const parts = text.split(PLACE_MARK);
    const named = parts.map(async (part, at) => (at % 2 === 0 ? part : this.#name(places[Number(part)], task)));
    return (await Promise.all(named)).join('');
  }

  async #name(place: Place | undefined, task: Task): Promise<string> {
    if (!place) return '';
    if (place.kind === 'code')
      return functionText(await this.host.use(SourceMaps).resolve(place.position, { page: this.page }, task));
    return (await task.within(NAME_WITHIN, this.#nodeName(place, task).catch(ignore))) ?? place.otherwise;
  }

  async #nodeName(place: Exclude<Place, { kind: 'code' }>, task: Task): Promise<string | undefined> {
    const document = this.#documents.get(place.frameId);
    const found = document && (await findNode(document, place.node, task));
    if (!found) return undefined;
    if (place.kind === 'node') return foundText(found);
    const pusher = await document.call('pusherOf', [found.id, place.distance], task);
    return pusher ? `, the height of ${foundText(pusher)}` : undefined;
  }
}
