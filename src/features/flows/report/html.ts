/** What a replay found, as one page that has no script and asks for nothing. What went wrong comes first. */
import type { Effect } from '../../../base/effect.ts';
import { plural, truncate } from '../../../base/text.ts';
import type { Redactor } from '../../../security/redactor.ts';
import type { Difference } from '../replay/compare.ts';
import type { Evidence, SeenRequest } from '../replay/evidence.ts';
import type { PlayedStep, Replayed } from '../replay/replay.ts';
import { hasPassed, linesOf, verdict } from '../replay/results.ts';
import { markup, type Markup } from './markup.ts';
import { STYLE } from './style.ts';

const MAX_LINE = 400;
/** Further lines of a list are folded away. */
const SHOWN_LINES = { problem: 10, passed: 4 };
const SIGNS: Record<string, string> = { '+': 'added', '-': 'removed' };

export function htmlReport(results: Replayed[], redactor: Redactor): string {
  const failed = results.filter((result) => !hasPassed(result));
  const flows = [...failed, ...results.filter(hasPassed)].map((result) => masked(result, redactor));
  const count = plural(results.length, 'flow');
  const title = failed.length > 0 ? `${failed.length} of ${count} failed` : `${count} passed`;
  const isOpen = (result: Replayed): boolean =>
    flows.length === 1 || result.differences.length > 0 || !hasPassed(result);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Pagehand: ${title}</title>
<style>${STYLE}</style>
<main>
<h1 class="${failed.length > 0 ? 'failed' : 'passed'}">${title}</h1>
${flows.length > 1 && markup`<nav aria-label="Flows"><ul>${flows.map(overview)}</ul></nav>`}
${flows.map((result, index) => flowMarkup(result, `flow-${index + 1}`, isOpen(result)))}
</main>
</html>
`.source;
}

/** Before any text is cut or escaped, and with the secrets that later steps have shown. */
function masked({ observed: _, steps, ...result }: Replayed, redactor: Redactor): Replayed {
  return {
    ...redactor.data(result),
    steps: steps.map(({ picture, ...step }) => ({ ...redactor.data(step), picture })),
  };
}

const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
/** That a step failed is said beside it. */
const wordsOf = ({ text }: Difference): string => text.replace(/^failed: /, '');
const statusOf = (result: Replayed): string => (hasPassed(result) ? 'passed' : 'failed');

function overview(result: Replayed, index: number): Markup {
  const { name, differences } = result;
  const first = differences.find(({ kind }) => kind === 'failed') ?? differences[0];
  return markup`<li><b class="${statusOf(result)}">${hasPassed(result) ? '✓' : '✗'}</b><a href="#flow-${index + 1}">${name}</a>
<p>${verdict(result)}${first && markup`<br><code class="failed">${truncate(wordsOf(first).split('\n')[0] ?? '', MAX_LINE)}</code>`}</p></li>`;
}

function flowMarkup(result: Replayed, id: string, isOpen: boolean): Markup {
  const { name, steps, differences, ms } = result;
  const byStep = Map.groupBy(differences, ({ step }) => step);
  const placed = steps.map((step, index) => ({ step, number: index + 1, id: `${id}-step-${index + 1}` }));
  const problems = ['failed', 'different'].flatMap((status) => placed.filter(({ step }) => step.status === status));
  const between = byStep.get(undefined)?.map(({ text }) => text) ?? [];
  const update = linesOf({ ...result, differences: [] }).join('\n');
  const note = (heading: string, texts: string[]): Markup =>
    markup`<section class="step problem"><b class="failed">${heading}</b>${texts.map(differenceMarkup)}</section>`;
  const row = (each: PlacedStep): Markup =>
    markup`<li class="step">${each.step.status === 'passed' ? stepMarkup(each, []) : briefStep(each)}</li>\n`;
  return markup`<details class="flow" id="${id}"${isOpen && markup` open`}>
<summary><h2>${name}</h2> <span class="${statusOf(result)}">${verdict(result)}</span> <small>· ${duration(ms)}</small></summary>
${problems.map((each) => markup`<section class="step problem" id="${each.id}">${stepMarkup(each, byStep.get(each.number) ?? [])}</section>\n`)}
${between.length > 0 && note('Between steps', between)}${update !== '' && note('With --update', [update])}
${differences.length > 0 && markup`<h3>All steps</h3>`}
<ol>${placed.map(row)}</ol>
</details>\n`;
}

interface PlacedStep {
  step: PlayedStep;
  number: number;
  id: string;
}

const differenceMarkup = (text: string): Markup => markup`<p class="difference">${text}</p>`;

/** In the list of all steps: one that was not run, or that is shown above. */
function briefStep({ step: { status, text }, number, id }: PlacedStep): Markup {
  const isSkipped = status === 'skipped';
  const remark = isSkipped ? markup`<small>not run</small>` : markup`<a href="#${id}">see above</a>`;
  return markup`<p class="head ${status}"><b>${isSkipped ? '–' : '✗'} ${number}</b><code>${text}</code>${remark}</p>`;
}

function stepMarkup({ step, number, id }: PlacedStep, differences: Difference[]): Markup {
  const { status, text, ms, evidence } = step;
  const label = status === 'passed' ? `✓ ${number}` : `Step ${number} ${status === 'failed' ? 'failed' : 'differs'}`;
  return markup`<div><p class="head"><b class="${status}">${label}</b><code>${text}</code><small>${duration(ms)}</small></p>
${differences.map((each) => differenceMarkup(wordsOf(each)))}${evidence && evidenceMarkup(evidence, differences)}</div>${shot(step, number, id)}`;
}

/** A popover opens with no script and closes on Escape. It is its own button, so the picture is in the file once. */
function shot({ picture }: PlayedStep, number: number, id: string): Markup | undefined {
  if (picture === 'secret') return markup`<div class="shot"><p>No picture, since the page showed a secret</p></div>`;
  return (
    picture &&
    markup`<div class="shot"><button popover id="${id}-shot" popovertarget="${id}-shot" title="Enlarge or close"><img alt="The page after step ${number}" src="data:image/jpeg;base64,${picture.toBase64()}"></button></div>`
  );
}

function evidenceMarkup({ requests, effects }: Evidence, differences: Difference[]): (Markup | false)[] {
  const shown = SHOWN_LINES[differences.length > 0 ? 'problem' : 'passed'];
  const section = (heading: string, items: Markup[]): Markup | false => {
    const kept = items.length > shown + 1 ? shown : items.length;
    const rest = items.slice(kept);
    const folded = markup`<details><summary><small>${rest.length} more</small></summary><ul class="lines">${rest}</ul></details>`;
    return (
      items.length > 0 &&
      markup`<h4>${heading}</h4><ul class="lines">${items.slice(0, kept)}</ul>${rest.length > 0 && folded}`
    );
  };
  const { errors = [], changes = [] } = Object.groupBy(effects, ({ kind }) =>
    kind === 'error' ? 'errors' : 'changes',
  );
  const failedFirst = requests.toSorted((a, b) => Number(b.failed) - Number(a.failed));
  return [
    section('Errors', errors.map(effectMarkup)),
    section('Requests', failedFirst.map(requestMarkup)),
    section('Changes', changes.map(effectMarkup)),
  ];
}

function effectMarkup({ kind, text, sign }: Effect): Markup {
  const look = kind === 'error' ? 'failed' : (SIGNS[String(sign)] ?? '');
  return markup`<li class="${look}">${truncate(text, MAX_LINE)}</li>`;
}

function requestMarkup({ line, status, failed, ms, detail }: SeenRequest): Markup {
  return markup`<li class="request"><b class="${failed ? 'failed' : 'skipped'}">${status ?? (failed ? 'failed' : '…')}</b><span>${truncate(line, MAX_LINE)}</span><small>${ms !== undefined && duration(ms)}</small>${detail !== '' && markup`<p class="failed">${truncate(detail, MAX_LINE)}</p>`}</li>`;
}
