/** The page's style rules as a flat list, each with a selector that stands alone. */

export interface StyleRule {
  /** It matches all that the rule does, and may match more. */
  selector: string;
  style: CSSStyleDeclaration;
}

const NESTING = /\\.|"(?:[^"\\]|\\.)*"|&|:scope\b/g;

export function pageSheets(): CSSStyleSheet[] {
  return [...document.styleSheets, ...document.adoptedStyleSheets];
}

/** Throws for a sheet of another origin. `outer` is the selector of the rule around. */
export function styleRules({ cssRules }: { cssRules: CSSRuleList }, outer = '*'): StyleRule[] {
  return [...cssRules].flatMap((rule) => {
    if (rule instanceof CSSStyleRule) {
      const selector = rule.selectorText.replace(NESTING, (part) => {
        return part === '&' ? `:is(${outer})` : part === ':scope' ? ':is(*)' : part;
      });
      const own = { selector, style: rule.style };
      return rule.cssRules.length === 0 ? own : [own, ...styleRules(rule, selector)];
    }
    if (rule instanceof CSSImportRule) return rule.styleSheet ? styleRules(rule.styleSheet) : [];
    if (rule instanceof CSSGroupingRule) return styleRules(rule, rule instanceof CSSScopeRule ? '*' : outer);
    // Declarations that follow a nested rule, or stand in a nested `@media`.
    return outer !== '*' && 'style' in rule ? { selector: outer, style: rule.style as CSSStyleDeclaration } : [];
  });
}
