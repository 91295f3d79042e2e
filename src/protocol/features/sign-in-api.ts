/** The contract between the daemon and the in-page code for sign-in forms. */

/** The global that holds the API. */
export const SIGN_IN_API = 'pagehandSignIn';

/** Elements are given by the document's own ids. Without a password, it is the first of two steps. */
export interface SignInForm {
  username?: number;
  password?: number;
  /** The field for a one-time code, or the first of its boxes. */
  code?: number;
  submit?: number;
  /** The origin that a plain submission would go to. */
  postsTo?: string;
}

export interface SignInView {
  form?: SignInForm;
  /** How many forms could be the one for the password. */
  passwordForms: number;
  /** The step that asks for a code. */
  codeForm?: SignInForm;
  /** It may be a further step or a refusal: its content has a single, empty field, or it links back to the form. */
  unfinished: boolean;
  /** The short lines of its visible text, to be quoted. */
  lines: string[];
}

export interface SignInApi {
  /** `formUrl` is where the form was, or is expected. `hasTyped` says that a code's fields may be full. */
  view(formUrl: string, hasTyped: boolean): SignInView;
  /** Empties each field that holds this text. */
  erase(text: string): void;
}
