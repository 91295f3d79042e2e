/** Whether an `eval` is a step of a flow. No one can tell for certain, so a script is one unless it plainly only reads. */

const QUOTED = /'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"/g;
const ASSIGNMENT = /(\.[\w$]+|\])\s*([-+*/|&?]{0,2}=(?![=>])|\+\+|--)|\blocation\s*=(?!=)|\bdelete\s/;
const BARE_ASSIGNMENT = /(?:^|[;{}\n])\s*([\w$]+)\s*(?:[-+*/|&?]{0,2}=(?![=>])|\+\+|--)/g;
const CALL = /(?<![\w$])([a-z_$][\w$]*)\s*(?:\?\.)?\(/gi;

const KEYWORD = /^(if|for|while|switch|catch|function|async|await|return|typeof|void|of|in)$/;
const READS_DOM =
  /^((get|query|is|has|to|parse|check)([A-Z]\w*)?|matches|matchMedia|closest|contains|item|key|elements?FromPoint)$/;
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
    .concat(BUILT_INS.map(({ name }) => name))
    .filter((name) => !CHANGES_ITS_OBJECT.test(name)),
);

export function changesPage(script: string): boolean {
  const code = script.replace(QUOTED, "''");
  const declared = new Set(Array.from(code.matchAll(/\b(?:const|let|var|function)\s+([\w$]+)/g), ([, name]) => name));
  const onlyReads = (name = ''): boolean =>
    declared.has(name) || COMPUTES.has(name) || KEYWORD.test(name) || READS_DOM.test(name);
  return (
    ASSIGNMENT.test(code) ||
    /\blocation\.replace\b/.test(code) ||
    code.matchAll(BARE_ASSIGNMENT).some(([, name]) => !declared.has(name)) ||
    code.matchAll(CALL).some(([, name]) => !onlyReads(name))
  );
}
