/** The first whole snapshot after a load: its time and its tokens. */
import { eachTool, knows, perform } from '../dialects.ts';
import { sample, tokens, type Row, type Suite } from '../harness.ts';

/** `has` is text from near the end, and a control, that a right snapshot must hold. */
const PAGES = [
  {
    name: 'stdtypes, 17,000 elements',
    path: '/python/library/stdtypes.html',
    has: ['subclasses', 'Report a Bug'],
    large: true,
    size: 0.5,
  },
  {
    name: 'functions, 6,500 elements',
    path: '/python/library/functions.html',
    has: ['newline conversion', 'Report a Bug'],
    large: true,
    size: 0.5,
  },
  {
    name: 'form',
    path: '/admin/pages/forms/general.html',
    has: ['All rights reserved', 'Sign in'],
    large: false,
    size: 0.6,
  },
  {
    name: 'tables',
    path: '/admin/pages/tables/data.html',
    has: ['All rights reserved', 'Previous'],
    large: false,
    size: 0.6,
  },
];
const RUNS = 5;

export const suite: Suite = async (bench) => {
  const figures = await eachTool(bench, async (tool, record) => {
    for (const { name, path, has } of PAGES) {
      for (const step of ['snapshot', 'controls'] as const) {
        if (!knows(tool, step)) continue;
        let output = '';
        const ms = await sample(RUNS, async () => {
          await bench.open(tool, `${bench.origin}/start`);
          await bench.open(tool, bench.origin + path);
          const timed = await perform(bench, tool, step);
          ({ output } = timed);
          return timed.ok && has.slice(step === 'controls' ? 1 : 0).every((text) => output.includes(text))
            ? timed.ms
            : undefined;
        });
        record(`${step} ${name}`, ms);
        if (step === 'snapshot') record(`tokens ${name}`, ms && tokens(output));
      }
    }
  });
  return PAGES.flatMap(({ name, large, size }): Row[] => [
    { name: `Snapshot: ${name}`, unit: 'ms', values: figures(`snapshot ${name}`), ratio: large ? 0.2 : 0.5 },
    { name: `Snapshot -i: ${name}`, unit: 'ms', values: figures(`controls ${name}`), ratio: large ? 0.2 : 0.5 },
    { name: `Snapshot: ${name}`, unit: 'tokens', values: figures(`tokens ${name}`), ratio: size },
  ]);
};
