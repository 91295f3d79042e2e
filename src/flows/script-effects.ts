/** Whether an `eval` is a step of a flow. No one can tell for certain, so a script is one unless it plainly only reads. */

const QUOTED = /'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"/g;
const ASSIGNMENT = /(\.[\w$]+|\])\s*([-+*/|&?]{0,2}=(?![=>])|\+\+|--)|(\+\+|--)\s*[\w$]+[.[]|\bdelete\s/;
const BARE_ASSIGNMENT = /(?<![\w$.])([\w$]+)\s*(?:[-+*/|&?]{0,2}=(?![=>])|\+\+|--)|(?:\+\+|--)([\w$]+)/g;
const DECLARATION = /\b(?:const|let|var|function)\s+([\w$]+)|([\w$]+)(?=(?:\s*,\s*[\w$]+)*\s*\)?\s*=>)/g;
/** With the variable that it is called on, if any. */
const CALL = /(?<![\w$])(?:(?<!\.)(?:window\.)?([\w$]+)\??\.)?([a-z_$][\w$]*)\s*(?:\?\.)?\(/gi;

const KEYWORD = /^(if|for|while|switch|catch|function|async|await|return|typeof|void|of|in)$/;
const READS_DOM =
  /^((get|query|is|has|parse)([A-Z]\w*)?|checkVisibility|toDataURL|matches|matchMedia|closest|contains|item|key|elements?FromPoint)$/;
const BUILT_INS = [
  Array,
  String,
  Number,
  Object,
  RegExp,
  Date,
  Promise,
  Map,
  Set,
  URL,
  URLSearchParams,
  Boolean,
  Error,
];
const CHANGES_ITS_OBJECT = /^(push|pop|shift|unshift|splice|fill|add|delete|clear|append|assign|set\w*|define\w+)$/;
const COMPUTES = new Set(
  [...BUILT_INS.flatMap((each) => [each, each.prototype as object]), JSON, Math]
    .flatMap((each) => Object.getOwnPropertyNames(each))
    .concat(
      BUILT_INS.map(({ name }) => name),
      'JSON',
      'Math',
    )
    .filter((name) => !CHANGES_ITS_OBJECT.test(name)),
);

export function changesPage(script: string): boolean {
  const code = script.replace(QUOTED, "''");
  const declared = new Set(Array.from(code.matchAll(DECLARATION), ([, name, parameter]) => name ?? parameter));
  const isKnown = (name: string): boolean => declared.has(name) || COMPUTES.has(name);
  // An app's `router.replace` only shares its name with a string's.
  const onlyReads = (owner: string | undefined, name = ''): boolean =>
    KEYWORD.test(name) || READS_DOM.test(name) || (isKnown(name) && (!owner || isKnown(owner)));
  return (
    ASSIGNMENT.test(code) ||
    /\blocation\.replace\b/.test(code) ||
    code.matchAll(BARE_ASSIGNMENT).some(([, name, counted]) => !declared.has(name ?? counted)) ||
    code.matchAll(CALL).some(([, owner, name]) => !onlyReads(owner, name))
  );
}
