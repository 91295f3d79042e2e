import type { FeatureHost } from '../feature.ts';
import { Interceptor } from './interceptor.ts';

/** Answers a proxy's challenge with the user and password in `--proxy`, which Chrome itself does not read. */
export class ProxySignIn {
  constructor(host: FeatureHost) {
    const { proxy } = host.settings;
    const url = proxy === undefined ? null : URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);
    if (!url?.username) return;
    const { unescape } = require('node:querystring') as typeof import('node:querystring');
    const credentials = { username: unescape(url.username), password: unescape(url.password) };
    host.use(Interceptor).add('header', {
      needs: ({ cdp }) => (cdp === host.browser.root ? undefined : { urls: ['http*'], challenges: true }),
      signIn: ({ authChallenge }) => (authChallenge.source === 'Proxy' ? credentials : undefined),
    });
  }
}
