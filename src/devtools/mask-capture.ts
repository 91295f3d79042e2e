/** Hides the secrets in a trace, a profile or a report, which are JSON of shapes that we do not own. */
import { maskHeader, maskUrl } from '../core/secrets.ts';

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const ADDRESS = /(?<!\\)"(?:https?|wss?):\/\/[^"\\?#@]*[?#@](?:[^"\\]|\\.)*"/g;
const HEADER = new RegExp(String.raw`\{"name":(${STRING}),"value":(${STRING})\}`, 'g');

/** Works on compact JSON text, or on whole lines of it. Each address and each header is masked as a field. */
export function maskCapture(json: string): string {
  return json
    .replace(ADDRESS, (url) => JSON.stringify(maskUrl(JSON.parse(url) as string)))
    .replace(HEADER, (_, name: string, value: string) => {
      const masked = maskHeader(JSON.parse(name) as string, JSON.parse(value) as string);
      return `{"name":${name},"value":${JSON.stringify(masked)}}`;
    });
}
