/** Which variables are in scope at places in a script. Runs in a child process, since a bundle's syntax tree is large. */
import { type AnyNode, parse } from 'acorn';
import { analyze, type Scope, type Variable } from 'eslint-scope';
import { serveJob } from '../shared/child-process.ts';

export interface ScopeQuery {
  offset: number;
  /** A variable to give with its uses, even if the function there does not mention it. */
  name?: string;
  /** Give every variable, and not only the function's own and those that it mentions. */
  all?: boolean;
}

export interface VariableInScope {
  name: string;
  declaredAt: number;
  /** It belongs to the function at the place. */
  isLocal: boolean;
  /** Its value is worth showing there: it has one by now, and it is the function's own or data that it mentions. */
  isShown: boolean;
  uses?: number[];
}

/** The function around a place, or else the whole script. Positions are offsets in the text. */
export interface ScopeAt {
  start: number;
  end: number;
  /** Of the name that it is declared by or assigned to. */
  nameAt?: number;
  /** Innermost first, without those that are shadowed. */
  variables: VariableInScope[];
}

export interface ScopeJob {
  job: { text: string; isModule: boolean; queries: ScopeQuery[] };
  result: ScopeAt[];
}

const nodeOf = (node: unknown): AnyNode => node as AnyNode;

/** A function's first character still belongs to the statement that holds it. */
function innermost(scope: Scope, offset: number): Scope {
  const inner = scope.childScopes.find(({ block, type }) => {
    const { start, end } = nodeOf(block);
    return type === 'module' || (start < offset && offset < end);
  });
  return inner ? innermost(inner, offset) : scope;
}

function nameOffset({ block, upper }: Scope): number | undefined {
  const node = nodeOf(block);
  if ('id' in node && node.id) return node.id.start;
  return upper?.references.find(({ writeExpr }) => writeExpr === block)?.identifier.range?.[0];
}

function scopeAt(global: Scope, { offset, name: asked, all }: ScopeQuery): ScopeAt {
  const own = innermost(global, offset);
  const { variableScope: ofFunction } = own;
  const { start, end } = nodeOf(ofFunction.block);
  const isTopLevel = ofFunction.type === 'global' || ofFunction.type === 'module';
  const visible = new Map<string, Variable>();
  for (let scope: Scope | null = own; scope; scope = scope.upper)
    for (const variable of scope.variables) if (variable.defs.length > 0) visible.getOrInsert(variable.name, variable);
  const variables = [...visible.values()].flatMap((variable): VariableInScope[] => {
    const { name, defs, scope } = variable;
    const [definition] = defs as [Variable['defs'][number]];
    const declaredAt = nodeOf(definition.name).start;
    const uses = variable.references
      .map(({ identifier }) => nodeOf(identifier).start)
      .filter((at) => at !== declaredAt);
    const isLocal = scope.variableScope === ofFunction;
    const isCode = /^(FunctionName|ClassName|ImportBinding)$/.test(definition.type);
    const isAhead = isLocal && definition.type === 'Variable' && nodeOf(definition.node).end > offset;
    const isMentioned = uses.some((at) => at >= start && at < end);
    const isShown = !isCode && !isAhead && (isLocal || isMentioned) && !(isTopLevel && !isMentioned);
    if (!isShown && !isLocal && !all && name !== asked) return [];
    return [{ name, declaredAt, isLocal, isShown, uses: name === asked ? uses : undefined }];
  });
  return { start, end, nameAt: nameOffset(ofFunction), variables };
}

serveJob<ScopeJob>(async ({ text, isModule, queries }) => {
  const sourceType = isModule ? 'module' : 'script';
  // An event handler in an attribute is a function's body.
  const tree = parse(text, { ecmaVersion: 'latest', sourceType, ranges: true, allowReturnOutsideFunction: true });
  const manager = analyze(tree as Parameters<typeof analyze>[0], {
    ecmaVersion: 2025,
    sourceType,
    optimistic: true,
    ignoreEval: true,
    fallback: 'iteration',
  });
  // The top-level variables of a script are resolved only when asked.
  manager.addGlobals([]);
  return queries.map((query) => scopeAt(manager.globalScope as Scope, query));
});
