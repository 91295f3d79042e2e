import { oneLine, truncate } from '../../core/text.ts';
import { nextId } from '../../core/ids.ts';
import type { FeatureHost } from '../feature.ts';

/** Follows uncaught errors, so that actions can report them. */
export class Console {
  constructor({ browser }: FeatureHost) {
    browser.eachTarget(({ cdp, tab }) => {
      cdp.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) => {
        const id = `c${nextId('c')}`;
        const message = truncate(
          oneLine((exception?.description ?? String(exception?.value ?? text)).split('\n')[0] ?? ''),
          300,
        );
        browser.activity.report(tab, { kind: 'error', text: `${id} ${message}`, id, message });
      });
    });
  }
}
