import { extname } from 'node:path';

const SPECIFIER = /^(\.[^\s]+|[\w.+*-]+\/[\w.+*-]+)$/;
const UNKNOWN_TYPE = 'application/octet-stream';

/** The media type that a file's name implies. */
export function typeOf(name: string): string {
  const [type = ''] = Bun.file(name.toLowerCase()).type.split(';');
  return type === UNKNOWN_TYPE ? '' : type;
}

/** Systems disagree on prefixes: `audio/wav` and `audio/x-wav`, `text/xml` and `application/xml`. */
const subtypeOf = (type: string): string => type.replace(/^.*\/(x-)?|-compressed$/g, '');

/** Whether a chooser with this `accept` attribute would offer the file. Like a browser, it ignores malformed entries. */
export function accepts(accept: string, name: string): boolean {
  const lower = name.toLowerCase();
  const type = typeOf(lower);
  const specifiers = accept
    .toLowerCase()
    .split(',')
    .map((each) => each.replace(/;.*/s, '').trim())
    .filter((each) => SPECIFIER.test(each));
  const fits = (specifier: string): boolean => {
    if (specifier.startsWith('.')) return lower.endsWith(specifier);
    if (specifier === '*/*' || specifier === UNKNOWN_TYPE) return true;
    if (specifier.endsWith('/*')) return type.startsWith(specifier.slice(0, -1));
    const implied = typeOf(`file.${subtypeOf(specifier)}`);
    return (
      [subtypeOf(type), extname(lower).slice(1)].includes(subtypeOf(specifier)) || (type !== '' && implied === type)
    );
  };
  return specifiers.length === 0 || specifiers.some(fits);
}
