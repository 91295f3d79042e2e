/** The arguments of a console call as text. */
import type { Protocol } from '../../cdp/session.ts';
import { parseStack, type Stack } from '../source-maps/position.ts';

type Value = Protocol.Runtime.RemoteObject;
type Preview = Protocol.Runtime.ObjectPreview;

/** An error's description without its stack. */
function headline(description: string): string {
  return description.split(/\n {4}at /, 1)[0] as string;
}

/** Where an error was made, read from its description. */
export function errorStack({ subtype, description = '' }: Value): Stack {
  return parseStack(subtype === 'error' ? description : '');
}

export function valueText({ type, subtype, value, unserializableValue, description, preview }: Value): string {
  if (subtype === 'error') return headline(description ?? '');
  if (type === 'function')
    return `[function ${/^(?:async )?(?:function\*?|class) ?([\w$]*)/.exec(description ?? '')?.[1] ?? ''}]`;
  if (preview && !/^(node|date|regexp)$/.test(subtype ?? '')) return previewText(preview);
  return unserializableValue ?? description ?? String(value);
}

function previewText({ type, subtype, description = '', properties, entries, overflow }: Preview): string {
  if (type === 'string') return JSON.stringify(description);
  if (type !== 'object' || subtype === 'null') return description;
  const isList = subtype === 'array' || subtype === 'typedarray';
  const parts =
    entries?.map(({ key, value }) => `${key ? `${previewText(key)} => ` : ''}${previewText(value)}`) ??
    properties.map(
      (property) => `${isList && /^\d+$/.test(property.name) ? '' : `${property.name}: `}${propertyText(property)}`,
    );
  const inside = [...parts, ...(overflow ? ['…'] : [])].join(', ');
  return isList ? `[${inside}]` : `${description === 'Object' ? '' : `${description} `}{${inside}}`;
}

function propertyText({ type, subtype, value = '', valuePreview }: Protocol.Runtime.PropertyPreview): string {
  if (valuePreview) return previewText(valuePreview);
  if (type === 'string') return JSON.stringify(value);
  if (type === 'function' || type === 'accessor') return `[${type}]`;
  return subtype === 'error' ? headline(value) : value.replace(/^Object$/, '{…}');
}

/** Whether the browser's preview, which is one level of five fields, leaves something out. */
export function isAbridged({ subtype, preview }: Value): boolean {
  if (!preview || (subtype && !/^(array|map|set)$/.test(subtype))) return false;
  const cut = ({ type, subtype: inner, value = '' }: Protocol.Runtime.PropertyPreview): boolean =>
    (type === 'object' && inner !== 'null') || value.includes('…');
  return (
    preview.overflow ||
    preview.properties.some(cut) ||
    Boolean(preview.entries?.some(({ value }) => value.type === 'object'))
  );
}

/** The line that the console would show, with `%s` and the like filled in. */
export function formatted([first = '', ...rest]: string[]): string {
  const head = first.replace(/%[sdifoOc]/g, (specifier) => {
    const next = rest.shift();
    return next === undefined ? specifier : specifier === '%c' ? '' : next;
  });
  return [head, ...rest].join(' ');
}
