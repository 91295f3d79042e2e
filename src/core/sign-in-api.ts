/** The contract between the daemon and the in-page code for sign-in forms. */

/** The global that holds the API. */
export const SIGN_IN_API = 'pagehandSignIn';

/** Elements are given by the document's own ids. */
export interface SignInForm {
  username?: number;
  password?: number;
  submit?: number;
  /** The origin that a plain submission would go to. */
  postsTo?: string;
}

/** What a document shows of how a sign-in stands. */
export interface SignInView {
  form?: SignInForm;
  asksForCode: boolean;
  offersSignOut: boolean;
  /** The short lines of its visible text. */
  lines: string[];
  /** Its local and session storage, as `name=mark`. A mark changes when the value does. */
  stored: string[];
}

export interface SignInApi {
  view(): SignInView;
  /** Empties each field that holds this text. */
  erase(text: string): void;
}
