/** What an audit comes to. */
import { oneLine, plural, truncate } from '../../../base/text.ts';

export interface AuditOptions {
  mode: 'navigation' | 'snapshot';
  device: 'desktop' | 'mobile';
  performance: boolean;
}

export interface Culprit {
  /** An element, an address or a message. */
  text: string;
  /** For an element: its place in the DOM, as the protocol takes it. */
  path?: string;
  ref?: string;
}

export interface FailedAudit {
  id: string;
  title: string;
  category: string;
  value?: string;
  culprits: Culprit[];
  /** How many culprits there are in all. */
  count: number;
}

export interface AuditReport {
  url: string;
  /** From 0 to 100 by category; `null` where Lighthouse gives none. */
  scores: Record<string, number | null>;
  failed: FailedAudit[];
  /** Audits that could not run, and Lighthouse's own warnings. */
  warnings: string[];
  reports: { html: string; json: string };
}

export interface AuditJob {
  job: AuditOptions & { url: string; sessionId: string };
  question: { url: true } | { sessionId: string; method: string; params?: object };
  news: { sessionId: string; method: string; params: unknown };
  /** With the content of each report. */
  result: Omit<AuditReport, 'reports'> & { html: string; json: string };
}

function failedLines({ id, title, value, culprits, count }: FailedAudit, origin: string): string[] {
  return [
    `- ${id}: ${title}${value ? ` (${value})` : ''}`,
    ...culprits.map(
      ({ text, ref }) =>
        `    ${truncate(oneLine(text.replaceAll(`${origin}/`, '/')), 160)}${ref ? ` [ref=${ref}]` : ''}`,
    ),
    ...(count > culprits.length ? [`    and ${count - culprits.length} more`] : []),
  ];
}

export function reportText({ url, scores, failed, warnings, reports }: AuditReport): string {
  const byCategory = Map.groupBy(failed, ({ category }) => category);
  return [
    truncate(url, 200),
    Object.entries(scores)
      .map(([category, score]) => `${category} ${score ?? 'unscored'}`)
      .join(', '),
    ...[...byCategory].flatMap(([category, audits]) => [
      `${category}, ${plural(audits.length, 'failing audit')}:`,
      ...audits.flatMap((audit) => failedLines(audit, new URL(url).origin)),
    ]),
    ...warnings.map((warning) => `warning: ${warning}`),
    `saved ${reports.html} and ${reports.json}`,
  ].join('\n');
}
