/** Runs in the page's own world: what a framework knows of an element. */
import type { Packed, RawInspection } from '../../../protocol/features/component-api.ts';
import { inspectReact } from './react.ts';
import { Handles } from './values.ts';
import { inspectVue } from './vue.ts';

/** Declared by the function that this script is pasted into. */
declare let entry: (element: Element) => Packed;

const MAX_PATH = 30;

entry = (element) => {
  const handles = new Handles();
  const elements: Element[] = [];
  for (let node: Node | null = element; node; node = node instanceof ShadowRoot ? node.host : node.parentNode)
    if (node instanceof Element) elements.push(node);
  let known: Omit<RawInspection, 'path'> | undefined;
  // Markup that a component sets as a string belongs to the nearest element that it drew.
  for (const each of elements)
    known ??= inspectReact(each, each === element, handles) ?? inspectVue(each, each === element, handles);
  const nodes = known ? [element] : [...elements.slice(0, MAX_PATH), document];
  const path = nodes.map((node) => ({
    node: handles.of(node),
    tag: node instanceof Element ? node.localName : 'document',
  }));
  return handles.pack({ written: [], components: [], handlers: [], ...known, path } satisfies RawInspection);
};

export type Entry = typeof entry;
