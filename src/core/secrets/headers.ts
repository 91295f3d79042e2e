/** HTTP headers. */
import { MASK } from '../text.ts';
import { isSecretField, isSecretName, looksRandom } from './fields.ts';
import { maskField, maskText } from './values.ts';

/** A header's value. An authentication scheme, and the names and attributes of cookies, stay readable. */
export function maskHeader(name: string, value: string): string {
  const header = name.toLowerCase();
  if (header.startsWith('access-control-')) return value;
  if (header === 'cookie') return value.replace(/(^|;\s*)([^=;]*=)?[^;]+/g, `$1$2${MASK}`);
  if (header === 'set-cookie') return value.replace(/^([^=;\n]*=)?[^;\n]+/gm, `$1${MASK}`);
  if (header.endsWith('authorization')) return value.replace(/^([a-z][\w-]{2,20} )?.+/is, `$1${MASK}`);
  if (header === 'sec-websocket-protocol') return maskProtocols(value);
  return maskText(maskField(name, value));
}

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, maskHeader(name, value)]));
}

/** A page can set no other header on a socket, so tokens ride here: `bearer, …` or `bearer.…`. */
function maskProtocols(list: string): string {
  let previous = '';
  return list.replace(/[^\s,]+/g, (protocol) => {
    const hidden = looksRandom(protocol) || isSecretField(previous, protocol);
    const [, prefix = ''] = /^([\w-]+)\./.exec(protocol) ?? [];
    previous = hidden || prefix ? '' : protocol;
    return hidden ? MASK : isSecretName(prefix) ? `${prefix}.${MASK}` : protocol;
  });
}
