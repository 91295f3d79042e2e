/** Stops a navigation to an address that is for another program, before Chrome asks whether to open it. */
import { APP_LINK_BINDING, FOR_BROWSER } from '../../protocol/features/app-links.ts';

export function holdBackAppLinks(): void {
  globalThis.navigation?.addEventListener('navigate', (event) => {
    const report = Reflect.get(globalThis, APP_LINK_BINDING) as ((url: string) => void) | undefined;
    const { url } = event.destination;
    if (!report || FOR_BROWSER.test(url) || url.startsWith(location.protocol) || !event.cancelable) return;
    event.preventDefault();
    report(url);
  });
}
