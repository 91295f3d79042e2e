/** Runs in the page's own world and in workers under an allowlist. It removes the ways out that no request filter sees. */
for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport'])
  Reflect.deleteProperty(globalThis, name);
