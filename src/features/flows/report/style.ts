import { markup } from './markup.ts';

export const STYLE = markup`
:root {
  color-scheme: light dark;
  --page: light-dark(#fff, #0f1216); --panel: light-dark(#f6f8fa, #181d24); --line: light-dark(#d5dbe1, #333b45);
  --text: light-dark(#1f2328, #e6ebf1); --dim: light-dark(#59636e, #9ba6b2); --link: light-dark(#0757ba, #79b8ff);
  --good: light-dark(#16683a, #6fd49a); --bad: light-dark(#b3261e, #ff9a91); --wash: light-dark(#fff0ee, #35191a);
}
* { box-sizing: border-box }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page); max-width: 76rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; margin: 0 0 1rem }
h2 { display: inline; font-size: 1.2rem; margin-right: .5rem }
h3 { font-size: 1rem; margin: 1.5rem 0 .5rem }
h4 { font-size: .75rem; letter-spacing: .04em; text-transform: uppercase; color: var(--dim); margin: .75rem 0 .15rem }
p, ul, ol { margin: 0; padding: 0; list-style: none }
a { color: var(--link) }
small, summary { color: var(--dim) }
summary { cursor: pointer }
code, .lines, .difference { font: 13px/1.55 ui-monospace, monospace; white-space: pre-wrap }
.passed, .added { color: var(--good) }
.different, .failed, .removed { color: var(--bad) }
.skipped { color: var(--dim) }
nav li { display: grid; grid-template-columns: 1rem minmax(6rem, 14rem) 1fr; gap: .5rem; padding: .35rem 0; border-top: 1px solid var(--line) }
.flow { margin-top: 1.5rem }
.flow > summary { color: inherit; padding: .5rem 0; border-bottom: 2px solid var(--line) }
.step { display: grid; grid-template-columns: minmax(0, 1fr) 16rem; gap: 1.25rem; padding: .75rem 0; border-top: 1px solid var(--line) }
.problem { grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); margin-top: 1rem; padding: 1rem; border: 1px solid var(--line); border-left: 4px solid var(--bad); border-radius: 6px; background: var(--panel) }
.step:not(:has(.shot)) { display: block }
li.step:not(:has(.shot)) { padding: .3rem 0 }
.head { display: grid; grid-template-columns: auto 1fr auto; gap: .6rem; align-items: baseline }
.head:not(.skipped) code { font-weight: 600 }
.problem .head code { grid-area: 2 / 1 / 2 / -1 }
.problem .head { row-gap: .1rem }
.difference { margin-top: .5rem; padding: .4rem .6rem; border-radius: 4px; color: var(--bad); background: var(--wash) }
.lines li { padding-left: 2ch; text-indent: -2ch }
.lines .request { display: grid; grid-template-columns: 6ch minmax(0, 1fr) auto; gap: 0 1ch; padding: 0; text-indent: 0 }
.request span { word-break: break-all }
.request p { grid-column: 2 / -1 }
.shot { --tallest: 14rem; align-self: start; min-width: 0 }
.problem .shot { --tallest: 32rem }
.shot:has(p, :popover-open) { aspect-ratio: 2 }
.shot p { display: grid; place-content: center; height: 100%; padding: 1rem; text-align: center; color: var(--dim); border: 1px dashed var(--line); border-radius: 4px }
.shot button { display: block; position: static; width: 100%; height: 100%; padding: 0; overflow: hidden; border: 1px solid var(--line); border-radius: 4px; background: var(--panel); cursor: zoom-in }
.shot img { display: block; width: 100%; height: 100%; max-height: var(--tallest); object-fit: contain }
.shot :popover-open { --tallest: none; position: fixed; padding: 1rem; border: 0; border-radius: 0; background: #000d; cursor: zoom-out }
@media (width < 48rem) { .step { grid-template-columns: minmax(0, 1fr) } nav li { grid-template-columns: 1rem 1fr } nav li > :last-child { grid-column: 2 } }
`;
