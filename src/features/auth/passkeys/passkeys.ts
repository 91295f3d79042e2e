import type { Attached } from '../../../browser/tabs/tab.ts';
import { Prompts } from '../../../browser/tabs/prompts.ts';
import type { CdpSession, Protocol } from '../../../cdp/session.ts';
import { GONE } from '../../../cdp/errors.ts';
import { ignore, ignoring } from '../../../base/errors.ts';
import type { Task } from '../../../base/task.ts';
import { secrets } from '../../../security/secrets.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { Contexts, PerScope, type InContext } from '../../shared/contexts.ts';

export type Passkey = Protocol.WebAuthn.Credential;

/** A laptop's own authenticator, whose user always agrees. */
const AUTHENTICATOR: Protocol.WebAuthn.VirtualAuthenticatorOptions = {
  protocol: 'ctap2',
  ctap2Version: 'ctap2_1',
  transport: 'internal',
  hasResidentKey: true,
  hasUserVerification: true,
  isUserVerified: true,
  automaticPresenceSimulation: true,
};

/** Chrome gives each tab a virtual authenticator of its own, so the passkeys are kept here and copied to each. */
export class Passkeys {
  readonly #on: PerScope<boolean>;
  /** By the context's name, and then by credential id. */
  readonly #kept = new Map<string | undefined, Map<string, Passkey>>();
  readonly #authenticators = new Map<Attached, Promise<string>>();
  /** Chrome reports the removal that begins a copy as it does a site's own. */
  readonly #copying = new Set<{ cdp: CdpSession; credentialId: string }>();

  constructor(private readonly host: FeatureHost) {
    this.#on = new PerScope(host, () => false);
    host.browser.eachTarget((target) => this.#follow(target));
  }

  isOn(place: InContext): boolean {
    return this.#on.get(place);
  }

  list(place: InContext): Passkey[] {
    return [...this.#in(place).values()];
  }

  /** The passkeys outlast `off`. */
  async turn(on: boolean, place: InContext, task: Task): Promise<void> {
    const { browser } = this.host;
    browser.holdNewTabs();
    this.#on.set(place, on);
    await task.race(Promise.all([...browser.targets].map((target) => this.#match(target).catch(ignoring(...GONE)))));
  }

  async load(passkeys: Passkey[], place: InContext, task: Task): Promise<void> {
    await this.turn(true, place, task);
    for (const passkey of passkeys) {
      // A count that went back would tell the site that the key has been cloned.
      const signCount = Math.max(passkey.signCount, this.#in(place).get(passkey.credentialId)?.signCount ?? 0);
      await task.race(this.#keep(place, passkey.credentialId, { ...passkey, signCount }));
    }
  }

  #in({ contextId }: InContext): Map<string, Passkey> {
    return this.#kept.getOrInsertComputed(this.host.use(Contexts).nameOf(contextId), () => new Map());
  }

  #follow(target: Attached): void {
    const { cdp, kind, tab } = target;
    if (kind !== 'page' || !tab) return;
    const keep = ({ credential }: { credential: Passkey }): void =>
      void this.#keep(tab, credential.credentialId, credential, target).catch(ignore);
    cdp.on('WebAuthn.credentialAdded', (event) => {
      keep(event);
      const text = `made a passkey for ${event.credential.rpId}, which ends with this browser unless you keep it: state save <name>`;
      tab.browser.activity.report(tab, { kind: 'note', text });
    });
    cdp.on('WebAuthn.credentialAsserted', (event) => {
      keep(event);
      tab.browser.activity.report(tab, { kind: 'note', text: `used the passkey for ${event.credential.rpId}` });
    });
    cdp.on('WebAuthn.credentialUpdated', keep);
    cdp.on('WebAuthn.credentialDeleted', ({ credentialId }) => {
      if (!this.#copying.values().some((copy) => copy.cdp === cdp && copy.credentialId === credentialId))
        this.#keep(tab, credentialId, undefined, target).catch(ignore);
    });
    cdp.ended.on(() => this.#authenticators.delete(target));
    this.#match(target).catch(ignore);
  }

  async #match(target: Attached): Promise<unknown> {
    const { cdp, kind, tab } = target;
    if (kind !== 'page' || !tab) return undefined;
    const on = (tab.use(Prompts).hasAuthenticator = this.isOn(tab));
    if (!on) return this.#authenticators.delete(target) && cdp.request('WebAuthn.disable', {});
    return this.#authenticators.getOrInsertComputed(target, async () => {
      const [, { authenticatorId }] = await Promise.all([
        cdp.request('WebAuthn.enable', {}),
        cdp.request('WebAuthn.addVirtualAuthenticator', { options: AUTHENTICATOR }),
      ]);
      await Promise.all(
        this.list(tab).map((credential) => cdp.request('WebAuthn.addCredential', { authenticatorId, credential })),
      );
      return authenticatorId;
    });
  }

  /** Without a passkey, that of this id is dropped. `source` has the change already. */
  async #keep(place: InContext, credentialId: string, credential?: Passkey, source?: Attached): Promise<void> {
    const kept = this.#in(place);
    if (credential) {
      const key = Buffer.from(credential.privateKey, 'base64');
      for (const encoding of ['base64', 'base64url'] as const) secrets.addToken(key.toString(encoding));
      // An authenticator holds one passkey for an account.
      const replaces = ({ rpId, userHandle, isResidentCredential }: Passkey): boolean =>
        isResidentCredential &&
        credential.isResidentCredential &&
        rpId === credential.rpId &&
        userHandle === credential.userHandle;
      const earlier = kept.values().find((each) => each.credentialId !== credentialId && replaces(each));
      if (earlier) await this.#keep(place, earlier.credentialId, undefined, source);
      kept.set(credentialId, credential);
    } else kept.delete(credentialId);
    const others = [...this.#authenticators].filter(([each]) => each !== source && this.#in(each.tab ?? {}) === kept);
    const copies = others.map(async ([{ cdp }, authenticator]) => {
      const authenticatorId = await authenticator;
      const copy = { cdp, credentialId };
      this.#copying.add(copy);
      await Promise.all([
        cdp.request('WebAuthn.removeCredential', { authenticatorId, credentialId }).catch(ignore),
        credential && cdp.request('WebAuthn.addCredential', { authenticatorId, credential }).catch(ignoring(...GONE)),
      ]).finally(() => this.#copying.delete(copy));
    });
    await Promise.all(copies);
  }
}
