import type { ExtractApi } from '../../protocol/extract-api.ts';
import type { Implementation, Locator } from '../../protocol/page-api.ts';
import { disabledPart } from '../aria/disabled.ts';
import { controlAround } from '../aria/roles.ts';
import { contains } from '../dom/tree.ts';
import { locate, locateAll } from '../locators/query.ts';
import { failHidden } from '../pointer/hit-test.ts';
import { found, labelWithRef } from '../refs/refs.ts';
import { fail } from '../rpc/problem.ts';
import { isRendered } from '../visibility/visibility.ts';
import { digestOf } from './collected.ts';
import { isHeaderRecord } from './header.ts';
import { listFor, listsIn, rootOf, shapeOf, type List } from './lists.ts';
import { bodyTree, ListReader, readRows } from './reader.ts';

const MAX_OTHERS = 3;
const MAX_MATCHES = 20;
/** Of the chosen list's size. */
const MIN_OTHER_SHARE = 0.15;

let open: ListReader | undefined;
const reader = (): ListReader => open ?? fail('stale', 'the list is no longer being read');

/** Several matches leave no doubt if they are the records of one list, or if only one of them shows a list. */
function listAt(locator: Locator, lists: List[]): List | undefined {
  const matches = locateAll(locator).filter(isRendered);
  const ofRecords = lists.find(
    ({ rows }) => matches.length > 1 && new Set(matches).isSubsetOf(new Set(rows.map(({ node }) => node.element))),
  );
  if (ofRecords) return ofRecords;
  const [only, other] = new Set(
    matches.length > MAX_MATCHES ? [] : matches.flatMap((each) => listFor(lists, each) ?? []),
  );
  if (only && !other) return only;
  const element = locate(locator);
  return isRendered(element) ? listFor(lists, element) : failHidden(element);
}

/** Many lists have the same pager above and below. */
function repeatedLink(locator: Locator): Element | undefined {
  const links = locateAll(locator)
    .filter(isRendered)
    .map((match) => controlAround(match) ?? match);
  const addresses = new Set(links.map((link) => (link instanceof HTMLAnchorElement && link.href) || link));
  const [address] = addresses;
  return addresses.size === 1 && typeof address === 'string' && !/^javascript:|#$/.test(address) ? links[0] : undefined;
}

export const extractApi: Implementation<ExtractApi> = {
  chooseList(locator) {
    const body = bodyTree();
    const lists = listsIn(body);
    const list = locator ? listAt(locator, lists) : lists[0];
    if (!list) return undefined;
    const shape = shapeOf(list, body);
    shape.hasHeaderRecord = !list.isTable && isHeaderRecord(readRows(shape, list.root));
    const own = list.root.element;
    const others = (locator ? [] : lists)
      .filter(({ size }) => size >= list.size * MIN_OTHER_SHARE)
      .map(({ root }) => root.element)
      .filter((other) => !contains(other, own) && !contains(own, other));
    return { shape, size: list.size, others: others.slice(0, MAX_OTHERS).map(labelWithRef) };
  },

  openList(shape, reveal) {
    open?.stop();
    const root = rootOf(shape, bodyTree(reveal));
    open = root && new ListReader(shape, root, reveal);
    return open !== undefined;
  },

  rewindList: () => reader().rewind(),
  scrollList: async () => ({ moved: await reader().step(), ...reader().read() }),
  readList: () => reader().read(),

  closeList(known) {
    const content = reader().close(known);
    open = undefined;
    return content;
  },

  peekList(shape) {
    const root = rootOf(shape, bodyTree());
    return (
      root &&
      digestOf(
        readRows(shape, root)
          .filter(({ isHeader }) => !isHeader)
          .map(({ fields }) => fields),
      )
    );
  },

  nextControl(locator) {
    const match = repeatedLink(locator) ?? locate(locator);
    const element = controlAround(match) ?? match;
    const { pointerEvents, visibility, cursor } = getComputedStyle(element);
    const usable =
      isRendered(element) &&
      !disabledPart(element) &&
      pointerEvents !== 'none' &&
      visibility === 'visible' &&
      cursor !== 'not-allowed';
    return { ...found(element), usable };
  },
};
