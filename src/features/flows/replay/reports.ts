/** What a replay found, as JUnit XML and as a page. */
import { plural, printable } from '../../../base/text.ts';
import type { PlayedStep, Replayed } from './replay.ts';
import { hasPassed, linesOf, verdict } from './results.ts';

/** Fit for both HTML and XML, which has no way to write some characters. */
function escaped(text: string): string {
  return Bun.escapeHTML(
    printable(text)
      .toWellFormed()
      .replace(/[\ufffe\uffff]/g, ''),
  );
}

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

/** A test case for each flow. */
export function junitReport(results: Replayed[], ms: number): string {
  const cases = results.map((result) => {
    const { name, path, differences } = result;
    const head = `    <testcase name="${escaped(name)}" classname="flows" file="${escaped(path)}" time="${seconds(result.ms)}"`;
    const [first = { step: undefined, kind: 'error', text: result.newFailures?.[0] ?? '' }] = differences;
    if (hasPassed(result)) return `${head}/>`;
    const message = `${first.step === undefined ? '' : `step ${first.step}: `}${first.text.split('\n')[0]}`;
    const failure = `<failure type="${first.kind}" message="${escaped(message)}">${escaped(linesOf(result).join('\n'))}</failure>`;
    return `${head}>\n      ${failure}\n    </testcase>`;
  });
  const failures = results.filter((result) => !hasPassed(result)).length;
  const totals = `name="pagehand" tests="${results.length}" failures="${failures}" errors="0" time="${seconds(ms)}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals} skipped="0">`,
    ...cases,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

const STYLE = `
  :root { color-scheme: light dark; --good: light-dark(#16683a, #6fd49a); --bad: light-dark(#b3261e, #ff9a91) }
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
  summary { cursor: pointer; padding: .5rem 0; border-top: 1px solid #8885 }
  h2 { display: inline; font-size: 1.1rem }
  ol { list-style: none; padding: 0 }
  li { display: grid; grid-template-columns: 1fr 20rem; gap: 1rem; margin: .75rem 0; padding-left: .75rem; border-left: 4px solid }
  p, pre { margin: 0 0 .25rem; white-space: pre-wrap; overflow-wrap: anywhere }
  code, small { color: CanvasText }
  small { opacity: .7 }
  img { width: 100%; border: 1px solid #8885; cursor: zoom-in }
  li:has(img:focus) { grid-template-columns: 1fr }
  .passed { color: var(--good) }
  .different, .failed { color: var(--bad) }
  .skipped { color: GrayText }
  @media (width < 44rem) { li { grid-template-columns: 1fr } }`;

/** One file with no script in it, which asks for nothing. */
export function htmlReport(results: Replayed[]): string {
  const failed = results.filter((result) => !hasPassed(result)).length;
  const title =
    failed > 0 ? `${failed} of ${plural(results.length, 'flow')} failed` : `${plural(results.length, 'flow')} passed`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Pagehand: ${title}</title>
<style>${STYLE}</style>
<main>
<h1>${title}</h1>
${results.map((result) => flowHtml(result, failed === 0 || !hasPassed(result))).join('\n')}
</main>
</html>
`;
}

function flowHtml(result: Replayed, open: boolean): string {
  const { name, steps, differences, ms } = result;
  const of = (step?: number): string =>
    differences
      .flatMap((each) => (each.step === step ? `<pre class="failed">${escaped(each.text)}</pre>` : []))
      .join('');
  return `<details${open ? ' open' : ''}>
<summary><h2>${escaped(name)}</h2> <span class="${hasPassed(result) ? 'passed' : 'failed'}">${verdict(result)}</span> <small>${(ms / 1000).toFixed(1)} s</small></summary>
<ol>
${steps.map((step, index) => stepHtml(step, index + 1, of(index + 1))).join('\n')}
</ol>
${of(undefined) && `<h3>Between steps</h3>${of(undefined)}`}
</details>`;
}

function stepHtml({ text, status, ms, image }: PlayedStep, number: number, differences: string): string {
  const time = status === 'skipped' ? '' : ` <small>${Math.round(ms)} ms</small>`;
  const img = image
    ? `<img tabindex="0" alt="The page after step ${number}" src="data:image/jpeg;base64,${image.toBase64()}">`
    : '';
  return `<li class="${status}"><div><p><b>Step ${number} ${status}</b>${time}</p><p><code>${escaped(text)}</code></p>${differences}</div>${img}</li>`;
}
