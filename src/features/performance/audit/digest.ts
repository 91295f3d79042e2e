/** Reads Lighthouse's result. */
import type { Result } from 'lighthouse';
import { oneLine, truncate } from '../../../base/text.ts';
import type { AuditReport, Culprit, FailedAudit } from './report.ts';

type Audit = Result['audits'][string];

/** Lighthouse's own reports count this as a pass. */
const PASS_SCORE = 0.9;
const MAX_CULPRITS = 5;
const DETAIL_FIELDS = ['description', 'reason', 'issueType', 'message', 'url', 'href', 'source', 'value', 'groupLabel'];

/** One for each row of an audit's tables. */
function culpritsIn(details: unknown): Culprit[] {
  if (typeof details !== 'object' || details === null) return [];
  const row = details as Record<string, unknown>;
  if (row.type === 'node') {
    const { snippet = '', nodeLabel = '', selector, path } = row as Record<string, string | undefined>;
    const label =
      nodeLabel && !selector?.endsWith(nodeLabel) && !snippet.includes(nodeLabel) ? ` ${truncate(nodeLabel, 40)}` : '';
    return [{ text: truncate(snippet, 100) + label, path }];
  }
  if (row.type === 'list-section') return culpritsIn(row.value);
  if (row.type === 'text') return [];
  if (Array.isArray(row.items)) return row.type === 'debugdata' ? [] : row.items.flatMap(culpritsIn);
  const values = Object.values(row) as ({ type?: string } | undefined)[];
  const nested = values.find((value) => /^(node|table|list)$/.test(value?.type ?? ''));
  if (nested) return culpritsIn(nested);
  const text = DETAIL_FIELDS.map((field) => row[field]).find((value) => typeof value === 'string' && value !== '');
  const { url } = (row.sourceLocation ?? {}) as { url?: string };
  return typeof text === 'string' ? [{ text: url ? `${truncate(text, 80)} ${url}` : text }] : [];
}

function fails({ score, scoreDisplayMode }: Audit): boolean {
  return score !== null && score < PASS_SCORE && scoreDisplayMode !== 'informative';
}

function failure({ id, title, displayValue, explanation, details }: Audit, category: string): FailedAudit {
  const culprits = culpritsIn(details);
  const value = displayValue ?? explanation;
  return {
    id,
    title,
    category,
    value: value && oneLine(value),
    culprits: culprits.slice(0, MAX_CULPRITS),
    count: culprits.length,
  };
}

export function digest({ finalDisplayedUrl, categories, audits, runWarnings }: Result): Omit<AuditReport, 'reports'> {
  const failed = new Map<string, FailedAudit>();
  for (const { id: category, auditRefs } of Object.values(categories)) {
    const shown = auditRefs.filter(({ group }) => group !== 'hidden').sort((a, b) => b.weight - a.weight);
    for (const audit of shown.flatMap(({ id }) => audits[id] ?? []).filter(fails))
      failed.getOrInsert(audit.id, failure(audit, category));
  }
  const errored = Object.values(audits).filter(({ scoreDisplayMode }) => scoreDisplayMode === 'error');
  const scores = Object.values(categories).map(({ id, score }) => [
    id,
    score === null ? null : Math.round(score * 100),
  ]);
  return {
    url: finalDisplayedUrl,
    scores: Object.fromEntries(scores) as AuditReport['scores'],
    failed: [...failed.values()],
    warnings: [...errored.map(({ id, errorMessage }) => `${id} could not run: ${errorMessage}`), ...runWarnings].map(
      oneLine,
    ),
  };
}
