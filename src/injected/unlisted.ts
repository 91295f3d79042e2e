/** What an action changes that no line of a snapshot shows: the title, an image's source, and a state that only a class tells. */
import type { Change } from '../core/page-api.ts';
import { truncate } from '../core/text.ts';
import { model } from './model.ts';
import { label, quote } from './refs.ts';
import { parentOf } from './tree.ts';

const STATE_CLASS = /(^|[-_])(active|selected|current|checked|open|expanded|collapsed|completed|done|on)$/i;
/** The class is often on the item around the control. */
const LEVELS = 3;

function stateClasses(control: Element): string[] {
  const found: string[] = [];
  let element: Element | null = control;
  for (let level = 0; element && level < LEVELS; level++, element = parentOf(element))
    found.push(...[...element.classList].filter((name) => STATE_CLASS.test(name) && !/focus|hover|ripple/i.test(name)));
  return found;
}

function fileOf({ src }: HTMLImageElement): string {
  const url = URL.parse(src);
  return url?.protocol.startsWith('http') ? truncate(url.pathname.split('/').at(-1) ?? '', 60) : '';
}

export class Unlisted {
  readonly #title = document.title;
  readonly #classes: string[];
  readonly #swap = model.lastSwap;

  constructor(private readonly control?: Element) {
    this.#classes = control ? stateClasses(control) : [];
  }

  changes(): Change[] {
    const lines = document.title === this.#title ? [] : [`title ${quote(truncate(document.title, 120))}`];
    if (this.control?.isConnected) {
      const now = stateClasses(this.control);
      const turned = [
        ...now.filter((name) => !this.#classes.includes(name)).map((name) => `gained class ${quote(name)}`),
        ...this.#classes.filter((name) => !now.includes(name)).map((name) => `lost class ${quote(name)}`),
      ];
      if (turned.length > 0) lines.push(`${label(this.control)} ${turned.join(', ')}`);
    }
    const image = model.lastSwap === this.#swap ? undefined : model.lastSwap?.image;
    if (image?.checkVisibility())
      lines.push(`${label(image)} shows ${fileOf(image) ? quote(fileOf(image)) : 'another picture'}`);
    return lines.map((line) => ({ sign: '~', line }));
  }
}
