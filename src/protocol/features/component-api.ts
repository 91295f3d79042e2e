/** What the page's own world tells of its components. A function cannot travel, so it is named by its `Handle`. */

/** An index into the objects that come with an answer. */
export type Handle = number;
export type Framework = 'React' | 'Vue';

/** Stands in a copied value for what JSON cannot hold: `[function add]`, `[undefined]`, `[<Icon>]`. */
export const STAND_IN = /^\[(function|undefined|circular|accessor|symbol|NaN|-?Infinity|-?\d+n|<|…)[^\]]*\]$/;

/** Where an element or a component was written, as far as a dev build records that. */
export interface Written {
  /** An error's stack, made there. */
  stack?: string;
  file?: string;
  line?: number;
}

export interface Definition {
  name: string;
  /** Its functions, any of which may lead to its source. */
  code: Handle[];
  file?: string;
  /** Its name may be a minifier's. */
  isMinified?: boolean;
  /** All of its state is from hooks that it calls itself, so its source gives their names in order. */
  hasOwnStateOnly?: boolean;
}

export interface RawComponent extends Definition {
  isServer?: boolean;
  /** A server component's code is not in the page, so an element of its own stands for it. */
  draws?: Written[];
  /** Where it is used, and then where that which uses it is. */
  written: Written[];
  props: Record<string, unknown>;
  /** A hook without a name is `#1`. */
  state: Record<string, unknown>;
}

export interface RawHandler {
  event: string;
  code: Handle;
  /** The tag of the ancestor that has it. */
  on?: string;
}

export interface RawInspection {
  framework?: Framework;
  isProduction?: boolean;
  written: Written[];
  /** Innermost first. */
  components: RawComponent[];
  handlers: RawHandler[];
  /** The element, and without a framework all that its events pass, for their listeners. */
  path: { node: Handle; tag: string }[];
}

export interface RawCause {
  kind: 'mount' | 'prop' | 'state' | 'context' | 'parent' | 'other';
  name?: string;
  /** The value is another object, with the same content or code as before. */
  sameAs?: 'function' | 'object';
  /** Such a function. */
  code?: Handle;
  count: number;
}

export interface RawRenders extends Definition {
  isMemo?: boolean;
  count: number;
  /** In its own code. A production build of React keeps no times. */
  ms?: number;
  causes: RawCause[];
}

/** An answer's JSON, and then the objects that its handles name. */
export type Packed = [json: string, ...objects: object[]];
