/** Inspections and render counts as people read them. */
import { oneLine, plural, truncate } from '../../base/text.ts';
import { elementText } from '../../browser/frames/element.ts';
import { STAND_IN } from '../../protocol/features/component-api.ts';
import type { Component, Inspection } from './inspect.ts';
import type { Cause, Rendered, RendersResult } from './renders.ts';

/** The components further out have only their line. */
const MAX_DETAILED = 3;
const MAX_VALUE_LENGTH = 200;
const MAX_FIELDS_LENGTH = 600;
const MAX_NAME_LENGTH = 80;
const MAX_LISTED = 15;
const MAX_CAUSES = 4;

/** All names are the page's. */
const word = (name: string): string => truncate(oneLine(name), MAX_NAME_LENGTH);

/** The readers run in the page's own world, where even a count can be made a text with a line break. */
const joined = (lines: string[]): string => lines.map((line) => line.replace(/[\r\n]+/g, ' ')).join('\n');

export function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (typeof value === 'object' && value !== null) return `{${fieldsText(value, Infinity)}}`;
  return typeof value === 'string' && STAND_IN.test(value)
    ? word(value).replace(/^\[([^f].*)\]$/, '$1')
    : JSON.stringify(value);
}

function fieldsText(fields: object, maxLength: number): string {
  const fieldText = ([key, value]: [string, unknown]): string =>
    (key === '…' ? '' : `${word(key)}: `) + truncate(valueText(value), maxLength);
  return Object.entries(fields).map(fieldText).join(', ');
}

function componentLines({ name, source, usedAt, server, props, state }: Component, index: number): string[] {
  const places = [source, usedAt && `used at ${usedAt}`].filter(Boolean).join(', ');
  const values = Object.entries(index < MAX_DETAILED ? { props, state } : {}).flatMap(([label, fields]) => {
    const text = truncate(fieldsText(fields, MAX_VALUE_LENGTH), MAX_FIELDS_LENGTH);
    return text ? `  ${label}: {${text}}` : [];
  });
  return [`in ${word(name)}${server ? ' (server)' : ''}${places && `  ${places}`}`, ...values];
}

export function inspectionText(inspection: Inspection): string {
  const { element, locator, framework, production, source, code, components, libraryComponents, handlers } = inspection;
  const withCode = (place: string, line?: string): string => (line ? `${place} │ ${line}` : place);
  const build = production ? `a production build of ${framework}` : framework;
  return joined([
    `${elementText(element)} [ref=${element.ref}]`,
    `locator: ${locator}`,
    ...(source ? [`written at ${withCode(source, code)}`] : []),
    ...handlers.map(({ event, on, library, source: place = library ? `in ${library}` : '', code: line }) =>
      `${word(event)}${on ? ` on <${word(on)}>` : ''}  ${withCode(place, line === code ? undefined : line)}`.trimEnd(),
    ),
    ...(handlers.length === 0 ? ['no handlers'] : []),
    ...components.flatMap(componentLines),
    framework
      ? `drawn by ${build}${libraryComponents > 0 ? `; ${plural(libraryComponents, 'component')} of libraries left out` : ''}`
      : 'no React or Vue component drew it',
  ]);
}

function causeText({ kind, name = '', sameAs, source, count }: Cause, total: number): string {
  const what = {
    mount: 'mounted',
    parent: 'its parent rendered, with equal props',
    other: 'something else that it reads changed',
    prop: `prop ${word(name)}`,
    state: `state ${word(name)}`,
    context: `context ${word(name)}`,
  }[kind];
  const how = sameAs && `: a new ${sameAs} with the same ${sameAs === 'function' ? 'code' : 'content'}`;
  return `${what}${count < total ? ` ×${count}` : ''}${how ?? ''}${source ? `, made at ${source}` : ''}`;
}

function renderedLines({ name, source, memo, count, ms, causes }: Rendered): string[] {
  const head = [`${word(name)}${memo ? ' (memo)' : ''} ×${count}`, ms !== undefined && `${ms} ms`, source];
  const rest = causes.length > MAX_CAUSES ? [`… and ${plural(causes.length - MAX_CAUSES, 'more cause')}`] : [];
  const lines = [...causes.slice(0, MAX_CAUSES).map((cause) => causeText(cause, count)), ...rest];
  return [head.filter(Boolean).join('  '), ...lines.map((line) => `  ${line}`)];
}

export function rendersText({ steps, components, libraryRenders }: RendersResult): string {
  if (!components) return steps.join('\n');
  const total = components.reduce((sum, { count }) => sum + count, 0);
  const libraries = libraryRenders > 0 ? `, and ${libraryRenders} in libraries` : '';
  const rest = components.length - MAX_LISTED;
  const counts = joined([
    total > 0
      ? `${plural(total, 'render')} of ${plural(components.length, 'component')}${libraries}:`
      : `no render of the app's components${libraries}`,
    ...components.slice(0, MAX_LISTED).flatMap(renderedLines),
    ...(rest > 0 ? [`… and ${plural(rest, 'more component')}; --json has all`] : []),
  ]);
  return [...steps, counts].join('\n');
}
