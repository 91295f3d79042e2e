/** Other tools' spellings, and the default subcommands: leading words, and what they are rewritten to. */
export type Rewriter = (words: string[]) => string[];
type Rewrite = string | Rewriter;

export const ALIASES: Record<string, Rewrite> = {
  navigate: 'open',
  goto: 'open',
  launch: 'open --url-optional',
  start: 'open --url-optional',
  stop: 'close',
  session: 'session list',
  observe: 'snapshot',
  waitfor: 'wait',
  'wait-element': 'wait element',
  waitdownload: 'wait download',
  waitforloadstate: (rest) => {
    const words = rest.map((word) => (/^\d+$/.test(word) ? `${word}ms` : word));
    return /^(load|networkidle)$/.test(words[0] ?? '') ? ['wait', ...words] : ['wait', 'load', ...words];
  },
  tab: 'tab list',
  tabs: 'tab list',
  'new-tab': 'tab new',
  'switch-tab': 'tab switch',
  'close-tab': 'tab close',
  dialog: 'dialog info',
  network: 'network list',
  console: 'console list',
  lighthouse: 'audit',
  viewport: 'set viewport',
  cookies: 'cookies list',
  'cloud-start': 'cloud start',
  'cloud-stop': 'cloud stop',
  'cloud-profiles': 'cloud profiles',
};

const interactive: Rewriter = (words) => (words.length === 1 ? ['interactive'] : words);

/** Commands that are spelt as a flag. */
export const FLAG_ALIASES: Record<string, Rewriter> = {
  '--interactive': interactive,
  '--pipe': interactive,
  '--from-stdin': (words) => ['run', ...words],
};
