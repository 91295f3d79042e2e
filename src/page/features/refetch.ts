/** Runs in the isolated world, so that a request has the page's origin and cookies, and passes none of its wrappers. */
import type { PageFetch, PageResponse } from '../../protocol/features/page-fetch.ts';

/** Declared by the function that this script is pasted into. */
declare let entry: (request: PageFetch) => Promise<PageResponse | undefined>;

entry = async ({ url, init, base64Body, read, binary }) => {
  const body = base64Body && Uint8Array.from(atob(base64Body), (letter) => letter.charCodeAt(0));
  const response = await fetch(url, { ...init, body });
  if (read === undefined) {
    // The browser finishes a request only once its body has been read.
    response.body?.pipeTo(new WritableStream()).catch(() => {});
    return undefined;
  }
  const blob = await response.blob();
  if (!response.ok || blob.size > read) return { status: response.status };
  return {
    status: response.status,
    text: binary ? new Uint8Array(await blob.arrayBuffer()).toBase64() : await blob.text(),
  };
};

export type Entry = typeof entry;
