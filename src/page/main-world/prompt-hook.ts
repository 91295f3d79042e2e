/** Announces the browser's own prompts as the page asks for them, and lets a passkey prompt be dismissed. */
import { announce } from './hooks.ts';
import { DISMISS_EVENT } from './events.ts';

const { apply } = Reflect;
const { addEventListener: listen } = EventTarget.prototype;
const { then } = Promise.prototype;

/** Before the call, since `print()` does not return while its preview is open. Not every page has each of these. */
function before(owner: object, name: string, call: (native: () => unknown, args: unknown[]) => unknown): void {
  const native: unknown = Reflect.get(owner, name);
  if (typeof native !== 'function') return;
  Reflect.set(
    owner,
    name,
    new Proxy(native, { apply: (target, self, args: unknown[]) => call(() => apply(target, self, args), args) }),
  );
}

/** `expectAnswer` has the action wait a moment, in which an authenticator may answer. */
export function hookPrompts(expectAnswer: (kind: string) => () => void): void {
  const prompts = {
    print: 'print',
    showSaveFilePicker: 'save',
    showOpenFilePicker: 'open',
    showDirectoryPicker: 'folder',
  };
  for (const [name, prompt] of Object.entries(prompts))
    before(window, name, (native) => {
      announce(`prompt ${prompt}`);
      return native();
    });
  if (!isSecureContext) return;
  let open = 0;
  for (const name of ['get', 'create'])
    before(CredentialsContainer.prototype, name, (native, args) => {
      const options = args[0] as CredentialRequestOptions | undefined;
      // A conditional request only adds to autofill.
      if (!options?.publicKey || options.mediation === 'conditional') return native();
      const dismissal = new AbortController();
      const signal = AbortSignal.any([
        dismissal.signal,
        ...(options.signal instanceof AbortSignal ? [options.signal] : []),
      ]);
      args[0] = Object.create(options, { signal: { value: signal, enumerable: true } });
      const decline = (): void =>
        dismissal.abort(new DOMException('The operation was not allowed.', 'NotAllowedError'));
      const listening = new AbortController();
      apply(listen, window, [DISMISS_EVENT, decline, { signal: listening.signal }]);
      const answered = expectAnswer('passkey');
      open++;
      announce('prompt passkey');
      const end = (): void => {
        listening.abort();
        if (--open === 0) announce('prompt passkey-ended');
        answered();
      };
      // A new promise, so that a refusal which the page does not handle is still reported as that.
      return apply(then, native(), [
        (credential: unknown) => (end(), credential),
        (error: unknown) => {
          end();
          throw error;
        },
      ]);
    });
}
