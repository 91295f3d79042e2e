/** Loaded into the isolated world only for a page that says it is an article. */
import { Readability } from '@mozilla/readability';

/** Declared by the function that this script is pasted into. */
declare let entry: () => void;

declare global {
  /** Takes a copy of the page apart, and returns the article's part of it. */
  var findArticle: ((copy: Document) => Element | undefined) | undefined;
}

entry = () => {
  globalThis.findArticle = (copy) => {
    // To try again it restores the body through `innerHTML`, which a page's Trusted Types forbid.
    const saved = copy.body.cloneNode(true);
    Object.defineProperty(copy.body, 'innerHTML', {
      get: () => '',
      set() {
        copy.body.replaceChildren(...saved.cloneNode(true).childNodes);
      },
    });
    const options = { serializer: (node: Node) => node as Element, disableJSONLD: true };
    return new Readability(copy, options).parse()?.content ?? undefined;
  };
};

export type Entry = typeof entry;
