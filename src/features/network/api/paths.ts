/** Tells the ids in a URL's path from its fixed words. */

const ID_FORMS = [
  /^\d+$/,
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  /^(?=.*\d)[\da-f]{8,}$/i,
  /^\d{4}-\d\d-\d\d/,
  /^[^@]+(@|%40)[^@]+\.[a-z]+$/i,
  // ORD-1002, u_17, cus_9s6XKzkNRiz8i3
  /^[a-z]{1,12}[-_](\d+|(?=.*\d)[a-z\d]{6,})$/i,
  // A1002, but not oauth2, sha256 or v2
  /^([A-Z]{1,4}\d{2,}|[a-z]{1,4}\d{4,})$/,
];
const KNOWN_WORD =
  /^(v\d+([._]\d+)*((alpha|beta|rc)\d*)?|(utf|sha|iso|rfc|ipv|http|top|gpt)[-_]?\d+|(step|stage|phase|level|tier)[-_]\d\d?)$/i;
/** Words that have digits in them, and a version at the end of any word. */
const DIGITS_IN_A_WORD =
  /base(32|64)|oauth[12]|sha(256|512)|x509|i18n|l10n|a11y|utf8|ipv[46]|^(ec2|s3|k8s|2fa|[bep]2[bcep])(?=[a-z_-])|[-_]?v\d\d?$/g;
const EXTENSION = /\.[a-z]{2,5}$/;

export function isIdSegment(segment: string): boolean {
  if (KNOWN_WORD.test(segment)) return false;
  const rest = segment.replace(DIGITS_IN_A_WORD, '');
  if (rest !== segment && /^[a-z_-]*\d?$/.test(rest)) return false;
  if (ID_FORMS.some((form) => form.test(segment))) return true;
  // Random ids mix digits in among their letters, where a word has one run of them at most.
  const digitRuns = segment.match(/\d+/g)?.length ?? 0;
  const caseChanges = segment.match(/[a-z][A-Z]|[A-Z]{2}[a-z]/g)?.length ?? 0;
  const isRandom = digitRuns >= 2 || (digitRuns === 1 && caseChanges >= 4) || /\d{5}/.test(segment);
  return /^[\w=-]{6,}$/.test(segment) && isRandom;
}

export interface PathTemplate {
  /** `/users/{userId}/orders` */
  template: string;
  parameters: { name: string; value: string }[];
}

/** `knownIds` are those, such as slugs, that their form does not give away. */
export function templatePath(pathname: string, knownIds: string[] = []): PathTemplate {
  const parameters: PathTemplate['parameters'] = [];
  const segments = pathname.split('/').map((segment, index, all) => {
    const stem = segment.replace(EXTENSION, '');
    const value = [stem, segment].find((each) => isIdSegment(each) || (index > 1 && knownIds.includes(each)));
    if (value === undefined) return segment;
    const base = parameterName(all[index - 1] ?? '');
    let name = base;
    for (let count = 2; parameters.some((each) => each.name === name); count++) name = `${base}${count}`;
    parameters.push({ name, value });
    return `{${name}}${segment.slice(value.length)}`;
  });
  return { template: segments.join('/'), parameters };
}

/** `line-items` gives `lineItemId`. */
function parameterName(collection: string): string {
  if (!/^[a-z][a-z_-]+$/i.test(collection) || collection === 'api') return 'id';
  const singular = collection
    .replace(/ies$/, 'y')
    .replace(/(ss|x|ch|sh|tus)es$/, '$1')
    .replace(/(?<![su])s$/, '');
  return `${singular.replace(/[-_]+(.?)/g, (_, letter: string) => letter.toUpperCase())}Id`;
}
