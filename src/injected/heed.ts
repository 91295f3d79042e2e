/** What the page's listeners did with the events of a drag, as against what the page does anyway. */
import { TIMER_EVENT } from './timer-event.ts';

type Stage = 'free' | 'press' | 'held' | 'release';

const MOVES = ['pointer', 'mouse'].flatMap((kind) =>
  ['move', 'over', 'enter', 'out', 'leave'].map((way) => kind + way),
);
const PRESSES = ['pointerdown', 'mousedown'];
const RELEASES = ['pointerup', 'mouseup', 'drop', 'dragend'];
const NATIVE_MOVES = ['dragstart', 'drag', 'dragenter', 'dragover', 'dragleave'];

const MOST_READS = 8;

export class Heed {
  /** A listener of the drop asked for what was dragged. */
  readData = false;

  /** The page's own world tells nothing of what is read. */
  #blind = true;
  /** A listener on an element looked at the drag, or one of the release left work for later. */
  #noticed = false;
  #event?: Event;
  #stage: Stage = 'free';
  #pressPath: EventTarget[] = [];
  /** How often the pointer's place has been read from the current event. */
  #reads = 0;
  /** By type of event, the most reads before the press. A tracker of visitors reads as much after it. */
  readonly #idleReads = new Map<string, number>();
  /** When the place was read more than that, or an element first asked whether a button was down. */
  readonly #readMore = new Set<Stage>();
  /** When it was read at all, and when by a listener on an element. */
  readonly #read = new Set<Stage>();
  readonly #readNearby = new Set<Stage>();

  /** A framework copies all of an event for any listener, so there a read says little. */
  #copies = false;

  constructor(signal: AbortSignal) {
    const options = { capture: true, signal };
    for (const type of [...MOVES, ...PRESSES, ...RELEASES, ...NATIVE_MOVES])
      addEventListener(type, (event) => this.#onInput(event), options);
    addEventListener(TIMER_EVENT, (news) => this.#onNews(String((news as CustomEvent).detail)), options);
  }

  /** The pointer has moved since the press. */
  get isMoving(): boolean {
    return this.#stage === 'held' || this.#stage === 'release';
  }

  get isUnpressed(): boolean {
    return this.#stage === 'free';
  }

  /** A listener is running, or the promises that it settled are. */
  get isInListener(): boolean {
    return Boolean(this.#event?.eventPhase);
  }

  /** The page kept track of the pointer because it was pressed, or measured a swipe by its two ends. */
  get followed(): boolean {
    const nearby = this.#readNearby;
    const swiped = this.#read.has('release') && !this.#copies;
    return this.#readMore.has('held') || (nearby.has('press') && (nearby.has('held') || swiped));
  }

  /** A change that comes later may be the drag's doing. */
  get mayHaveActed(): boolean {
    return this.#blind || this.#noticed || this.followed;
  }

  /** What was pressed looked at the moving pointer, whatever for. */
  get watchedNearby(): boolean {
    return this.#readNearby.has('held');
  }

  get sawPointer(): boolean {
    return this.#read.has('held') || this.#read.has('release');
  }

  #onInput(event: Event): void {
    if (!event.isTrusted) return;
    this.#event = event;
    this.#reads = 0;
    if (PRESSES.includes(event.type)) [this.#stage, this.#pressPath] = ['press', event.composedPath()];
    else if (RELEASES.includes(event.type)) this.#stage = 'release';
    // The far end of a drag may be in a document that saw no press.
    else if ((event as MouseEvent).buttons > 0 || NATIVE_MOVES.includes(event.type)) this.#stage = 'held';
  }

  #onNews(news: string): void {
    if (news === 'hooked') this.#blind = false;
    if (!this.#event || !this.isInListener) return;
    const { type, currentTarget } = this.#event;
    const stage = this.#stage;
    if (type === 'drop' && (news === 'data' || news === 'files')) this.readData = true;
    if (stage === 'release' && /^(timer|frame) /.test(news)) this.#noticed = true;
    if (news !== 'pointer' && news !== 'buttons') return;
    this.#read.add(stage);
    this.#noticed ||= this.isMoving && isPart(currentTarget);
    // What the pointer passes over on its way has its own reasons to look.
    if (this.isMoving && isPart(currentTarget) && !this.#pressPath.includes(currentTarget)) return;
    if (news === 'buttons' && this.#reads === 0 && type.endsWith('move') && isPart(currentTarget))
      this.#readMore.add(stage);
    const idle = this.#idleReads.get(type) ?? 0;
    if (++this.#reads > idle && stage === 'free') this.#idleReads.set(type, this.#reads);
    else if (this.#reads > idle && type.endsWith('move')) this.#readMore.add(stage);
    this.#copies ||= this.#reads > MOST_READS;
    if (isPart(currentTarget) && (stage !== 'held' || type.endsWith('move'))) this.#readNearby.add(stage);
  }
}

/** An element, and not one that stands for the whole page. */
export function isPart(target: EventTarget | null): target is Element {
  return target instanceof Element && target !== document.body && target !== document.documentElement;
}
