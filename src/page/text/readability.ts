/** Loaded into the isolated world only for a page that says it is an article. */
import { Readability } from '@mozilla/readability';

/** Declared by the function that this script is pasted into. */
declare let entry: () => void;

declare global {
  /** Takes a copy of the page apart, and returns the article's part of it. */
  var findArticle: ((copy: Document) => Element | undefined) | undefined;
}

entry = () => {
  globalThis.findArticle = (copy) =>
    new Readability(copy, { serializer: (node) => node as Element, disableJSONLD: true }).parse()?.content ?? undefined;
};

export type Entry = typeof entry;
