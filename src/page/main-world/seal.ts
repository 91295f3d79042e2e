/** Runs in the page's own world and in workers under an allowlist. It closes the ways out that no request filter sees. */

/** Declared by the function that this script is pasted into. */
declare let entry: (urlPatterns: string[]) => void;

entry = (urlPatterns) => {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport'])
    Reflect.deleteProperty(globalThis, name);
  // A document's sockets obey the network conditions. A shared worker's do not.
  if (typeof document === 'undefined') for (const name of ['WebSocket', 'WebSocketStream']) bind(name, urlPatterns);
};

/** The worker's script may replace any built-in later, so the check uses only those that are taken now. */
function bind(name: string, urlPatterns: string[]): void {
  const native = Reflect.get(globalThis, name) as typeof WebSocket | undefined;
  if (!native) return;
  const { construct } = Reflect;
  const base = location.href;
  const tests = urlPatterns.map((text) => {
    const pattern = new URLPattern(text);
    return pattern.test.bind(pattern);
  });
  const handler: ProxyHandler<typeof WebSocket> = {
    construct(target, args, newTarget) {
      const url = `${args[0]}`;
      for (let index = 0; index < tests.length; index++)
        if (tests[index]?.(url, base)) return construct(target, [url, args[1]], newTarget);
      throw new DOMException(`${url} is outside the allowed domains`, 'SecurityError');
    },
  };
  const bound = new Proxy(native, Object.setPrototypeOf(handler, null));
  native.prototype.constructor = bound;
  Reflect.set(globalThis, name, bound);
}

export type Entry = typeof entry;
