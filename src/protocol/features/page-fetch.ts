/** A request that a page makes for us. */
export interface PageFetch {
  url: string;
  init: {
    method?: string;
    headers?: Record<string, string>;
    credentials?: 'include' | 'same-origin' | 'omit';
    redirect?: 'manual' | 'follow';
    cache?: 'no-cache' | 'no-store';
  };
  base64Body?: string;
  /** Returns the text of a successful response of at most this many bytes. */
  read?: number;
  /** That text is the bytes in base64. */
  binary?: true;
}

export type PageResponse = { status: number; text?: string };
