/** Hides the secrets in a trace, a profile or a report, which are JSON of shapes that we do not own. */
import { maskBody, maskHeader, maskUrl } from '../core/secrets.ts';

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const ADDRESS = /(?<!\\)"(?:https?|wss?):\/\/[^"\\?#@]*[?#@](?:[^"\\]|\\.)*"/g;
const HEADER = new RegExp(String.raw`\{"name":(${STRING}),"value":(${STRING})\}`, 'g');
const SCRIPT = /(?<="sourceText":)"[^"\\]*(?:\\.[^"\\]*)*"/g;

/** Works on compact JSON text, or on whole lines of it. Addresses, headers and scripts are masked by field. */
export function maskCapture(json: string): string {
  return json
    .replace(ADDRESS, (url) => JSON.stringify(maskUrl(JSON.parse(url) as string)))
    .replace(SCRIPT, (code) => JSON.stringify(maskBody(JSON.parse(code) as string, 'text/javascript')))
    .replace(HEADER, (_, name: string, value: string) => {
      const masked = maskHeader(JSON.parse(name) as string, JSON.parse(value) as string);
      return `{"name":${name},"value":${JSON.stringify(masked)}}`;
    });
}
