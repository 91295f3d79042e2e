import { parseProxy } from '../../launch/proxy.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { Interceptor } from './interceptor.ts';

/** Answers a proxy's challenge with the user and password in `--proxy`, which Chrome itself does not read. */
export class ProxySignIn {
  constructor(host: FeatureHost) {
    const { proxy } = host.settings;
    const credentials = proxy && parseProxy(proxy).credentials;
    if (!credentials) return;
    host.use(Interceptor).add('header', {
      needs: ({ cdp }) => (cdp === host.browser.root ? undefined : { urls: ['http*'], challenges: true }),
      signIn: ({ authChallenge }) => (authChallenge.source === 'Proxy' ? credentials : undefined),
    });
  }
}
