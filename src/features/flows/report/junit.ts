/** What a replay found, as JUnit XML. */
import type { Replayed } from '../replay/replay.ts';
import { hasPassed, linesOf } from '../replay/results.ts';
import { escaped } from './markup.ts';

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
