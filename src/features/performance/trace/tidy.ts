/** Takes what is ours, and what describes this machine, out of Chrome's trace, which has an event a line. */
import { OWN_SCHEME } from '../../../protocol/page-api.ts';

const END_OF_EVENTS = '],"metadata":';
const SCRIPT_EVENT = /^\{"args":\{"data":(\{.*\})\},"cat":"disabled-by-default-devtools\.v8-source-rundown/gm;

interface ScriptData {
  isolate: string;
  scriptId: number;
  url?: string;
  sourceText?: string;
}

export async function* tidiedTrace(json: AsyncIterable<Uint8Array>, metadata: object): AsyncGenerator<string> {
  const pagesOwn = new Set<string>();
  // Chrome compiles the arguments of each of our calls, a typed password too, as a script with no address.
  const withoutOurSources = (lines: string): string =>
    lines.replace(SCRIPT_EVENT, (event, data: string) => {
      const script = JSON.parse(data) as ScriptData;
      const id = `${script.isolate} ${script.scriptId}`;
      if (script.url && !script.url.startsWith(OWN_SCHEME)) pagesOwn.add(id);
      if (script.sourceText === undefined || pagesOwn.has(id)) return event;
      return event.replace(data, () => JSON.stringify({ ...script, sourceText: '' }));
    });

  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of json) {
    rest += decoder.decode(chunk, { stream: true });
    const end = rest.includes(END_OF_EVENTS) ? 0 : rest.lastIndexOf('\n') + 1;
    yield withoutOurSources(rest.slice(0, end));
    rest = rest.slice(end);
  }
  // DevTools reads the throttling from the metadata.
  yield `${withoutOurSources(rest.slice(0, rest.lastIndexOf(END_OF_EVENTS)))}${END_OF_EVENTS}${JSON.stringify(metadata)}}`;
}
