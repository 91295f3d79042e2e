import { attributeOf, builtIn, closest, enclosing, hasAttribute } from '../dom/tree.ts';

const words = (list: string): Set<string> => new Set(list.split(' '));

export const CONTROL_ROLES = words(
  'button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem menuitemcheckbox menuitemradio treeitem',
);
export const FIELD_ROLE = /^(textbox|searchbox|combobox|spinbutton|slider)$/;
export const TOGGLE_ROLES = words('checkbox radio switch menuitemcheckbox menuitemradio');
export const ALERT_ROLES = words('alert status log');
export const DIALOG_ROLES = words('dialog alertdialog');
export const CELL_ROLES = words('cell gridcell columnheader rowheader');
export const LANDMARK_ROLES = words('banner navigation main complementary contentinfo search');
/** These earn a line with no name. */
export const STRUCTURE_ROLES = LANDMARK_ROLES.union(
  words('table grid treegrid tablist tabpanel menu menubar toolbar tree radiogroup tooltip'),
);
/** These earn a line only with a name. */
export const NAMED_ROLES = words('form region group figure article list application');
export const NAMED_BY_CONTENT = words(
  'button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio treeitem heading cell gridcell columnheader rowheader row tooltip clickable',
);
const OTHER_ROLES = words('img heading row progressbar meter listitem separator paragraph rowgroup none');
const ARIA_ROLES = [
  CONTROL_ROLES,
  ALERT_ROLES,
  DIALOG_ROLES,
  CELL_ROLES,
  STRUCTURE_ROLES,
  NAMED_ROLES,
  OTHER_ROLES,
].reduce((all, some) => all.union(some));

const TAG_ROLES = new Map(
  Object.entries({
    button: 'button',
    summary: 'button',
    textarea: 'textbox',
    option: 'option',
    img: 'img',
    svg: 'img',
    canvas: 'canvas',
    video: 'video',
    audio: 'audio',
    iframe: 'iframe',
    frame: 'iframe',
    dialog: 'dialog',
    nav: 'navigation',
    main: 'main',
    aside: 'complementary',
    search: 'search',
    form: 'form',
    section: 'region',
    article: 'article',
    figure: 'figure',
    fieldset: 'group',
    ul: 'list',
    ol: 'list',
    li: 'listitem',
    p: 'paragraph',
    table: 'table',
    tr: 'row',

    output: 'status',
    progress: 'progressbar',
    meter: 'meter',
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, 'heading'])),
  }),
);

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  file: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
};

/** Anything that may turn out to be a control. */
export const MAYBE_CONTROL = 'a[href],button,input,select,textarea,summary,iframe,slot,[role],[contenteditable]';

/** What custom elements declare through `ElementInternals`, which only the browser can read. */
export const declared = new WeakMap<Element, { role: string; name: string; states: string[] }>();

export const declaredTags = new Set<string>();

/** A selector that finds every element that could have the role, and few others. */
export function selectorFor(role: string): string {
  if (role === 'clickable') return '*';
  const tags = [...TAG_ROLES].filter(([, implied]) => implied === role).map(([tag]) => tag);
  const special =
    role === 'link' ? 'a,area' : CELL_ROLES.has(role) ? 'td,th' : 'input,select,header,footer,body,[contenteditable]';
  return ['[role]', special, ...tags, ...[...declaredTags].map((tag) => CSS.escape(tag))].join();
}

/** The role that Chrome gives the element, or `''` for one that means nothing. */
export function roleOf(element: Element, tag = builtIn.localName(element)): string {
  const attribute = attributeOf(element, 'role');
  const explicit = attribute && explicitRole(attribute);
  if (explicit && explicit !== 'none') return explicit;
  const implicit = implicitRole(element, tag);
  // What can take focus keeps its role, whatever the page says.
  return explicit && !CONTROL_ROLES.has(implicit) && implicit !== 'iframe' ? '' : implicit;
}

function explicitRole(attribute: string): string | undefined {
  return attribute
    .toLowerCase()
    .split(/\s+/)
    .map((role) => (role === 'presentation' ? 'none' : role === 'image' ? 'img' : role))
    .find((role) => ARIA_ROLES.has(role));
}

function implicitRole(element: Element, tag: string): string {
  switch (tag) {
    case 'a':
    case 'area':
      return hasAttribute(element, 'href') || hasAttribute(element, 'xlink:href') ? 'link' : '';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      const role = INPUT_ROLES[type] ?? 'textbox';
      return list && /box|spin/.test(role) && role !== 'checkbox' ? 'combobox' : role;
    }
    case 'select':
      return (element as HTMLSelectElement).multiple || (element as HTMLSelectElement).size > 1
        ? 'listbox'
        : 'combobox';
    case 'td':
      return /grid/.test(enclosing(element, 'table')?.role ?? '') ? 'gridcell' : 'cell';
    case 'th': {
      const { scope, parentElement: row } = element as HTMLTableCellElement;
      const headsRow = scope
        ? scope.startsWith('row')
        : !enclosing(element, 'thead') && row?.querySelector(':scope > td:not(:empty)');
      return headsRow ? 'rowheader' : 'columnheader';
    }
    case 'header':
    case 'footer':
      return enclosing(element, 'article,aside,main,nav,section') ? '' : tag === 'header' ? 'banner' : 'contentinfo';
    default:
      if (isEditorRoot(element)) return 'textbox';
      return TAG_ROLES.get(tag) ?? (tag.includes('-') ? (declared.get(element)?.role ?? '') : '');
  }
}

export function isEditorRoot(element: Element): boolean {
  if (!hasAttribute(element, 'contenteditable'))
    return element instanceof HTMLBodyElement && document.designMode === 'on';
  return (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable;
}

export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}

/** The control that the element is, or is a part of. */
export function controlAround(element: Element | null): Element | undefined {
  return closest(element, isControl);
}
