/** Shared by every view. A tone's class is a verdict's name. */
export const STYLES: string = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --ink: #1c1e21; --quiet: #5b616b; --line: #dedfda;
  --pass: #146c37; --fail: #b3261e; --incomplete: #855600; --suspect: #7b2fa3;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #131517; --card: #1c1f23; --ink: #e7e8ea; --quiet: #a1a7b1; --line: #363b42;
    --pass: #62d08b; --fail: #ff8f86; --incomplete: #edbb58; --suspect: #d6a2f5;
  }
}
* { box-sizing: border-box; --tone: initial; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 62rem; margin: 0 auto; padding: 2rem 1.25rem 3rem; }
h1, h2, h3, p { margin: 0; }
h1 { font-size: 1.6rem; line-height: 1.25; }
h2 { font-size: 1.15rem; }
h3 { font-size: 1rem; font-weight: 600; }
code, pre { font: 0.82rem/1.5 ui-monospace, monospace; white-space: pre-wrap; }
time { color: var(--quiet); font-size: 0.82rem; font-weight: 400; font-variant-numeric: tabular-nums; white-space: nowrap; }
:focus-visible { outline: 3px solid var(--ink); outline-offset: 2px; }
.brand, .label { color: var(--quiet); font-size: 0.72rem; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase; }
.quiet, .omitted, dt, th, summary { color: var(--quiet); font-size: 0.88rem; }
.omitted { margin-top: 0.75rem; font-style: italic; }

.pass { --tone: var(--pass); }
.fail { --tone: var(--fail); }
.incomplete { --tone: var(--incomplete); }
.suspect { --tone: var(--suspect); }
/* What an unverified record says of itself gets no colour of success. */
.unverified { --pass: var(--quiet); }
.badge { margin-right: 0.3rem; padding: 0.1rem 0.55rem; border: 1px solid; border-radius: 1rem; color: var(--tone, var(--quiet)); background: color-mix(in srgb, currentColor 7%, transparent); font-size: 0.76rem; font-weight: 600; vertical-align: 0.08em; white-space: nowrap; }

.verdict { display: flex; gap: 1.1rem; align-items: center; margin-top: 1.25rem; padding: 1.25rem; border: 2px solid; border-radius: 0.75rem; color: var(--tone); background: color-mix(in srgb, var(--tone) 8%, var(--card)); }
.verdict h2 { font-size: 1.5rem; line-height: 1.25; }
.verdict code { font-size: 0.9em; }
h3 code { font-weight: inherit; }
dd time { color: inherit; font-size: inherit; }
.verdict p { white-space: pre-line; margin-top: 0.2rem; color: var(--ink); }
.mark { flex: none; width: 3rem; height: 3rem; border: 3px solid; border-radius: 50%; font-size: 1.6rem; font-weight: 700; line-height: 2.65rem; text-align: center; }
.answers { display: flex; flex-wrap: wrap; gap: 0.6rem; margin-top: 0.6rem; }
.answers > * { flex: 1 1 8.25rem; display: flex; flex-direction: column; padding: 0.7rem 0.85rem; background: var(--card); border: 1px solid var(--line); border-top: 3px solid var(--tone, var(--line)); border-radius: 0.5rem; color: var(--tone, var(--ink)); text-decoration: none; }
.answers:has(> :nth-child(7)) > * { min-width: 22%; }
.answers strong { font-size: 1.05rem; }
.answers a:hover strong { text-decoration: underline; }

.card { margin-top: 1.25rem; padding: 1.25rem; background: var(--card); border: 1px solid var(--line); border-radius: 0.75rem; }
.card > p { margin-top: 0.2rem; }
article { margin-top: 1rem; padding-top: 1rem; border-top: 1px solid var(--line); }
h3 time { margin-left: 0.3rem; }
article > h3 + p { margin-top: 0.5rem; }
details { margin-top: 0.25rem; }
.card > details { margin-top: 0.75rem; }
summary { width: fit-content; cursor: pointer; }
pre { margin: 0.5rem 0 0; padding: 0.6rem 0.75rem; background: var(--page); border: 1px solid var(--line); border-radius: 0.4rem; }
.diff > * { display: block; min-height: 1.5em; text-decoration: none; }
.diff del { color: var(--fail); }
.diff ins { color: var(--suspect); }
.paste pre { user-select: all; }
dl { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); gap: 0.1rem 1rem; margin: 0.25rem 0 0; font-size: 0.92rem; }
dd { margin: 0; white-space: pre-wrap; }

.day { margin-top: 0.75rem; color: var(--quiet); font-size: 0.82rem; }
.answer { margin-top: 0.2rem; }
.receipt .quiet { display: inline-block; }
.timeline { margin: 0.25rem 0 0; padding: 0; list-style: none; }
.timeline > li { display: grid; grid-template-columns: 4rem 6.25rem minmax(0, 1fr); gap: 0 0.5rem; align-items: baseline; padding: 0.5rem 0; border-top: 1px solid var(--line); }
.steps { margin: 0.75rem 0 0 0.4rem; padding: 0; list-style: none; }
.steps > li { position: relative; padding: 0 0 0.75rem 1.25rem; border-left: 2px solid var(--line); }
.steps > li:last-child { padding-bottom: 0; border-color: transparent; }
.steps > li::before { content: ''; position: absolute; top: 0.35rem; left: calc(-0.35rem - 1px); border: 0.35rem solid var(--tone, var(--quiet)); border-radius: 50%; }
.word { display: inline-block; margin-right: 0.3rem; font-weight: 600; }
.word::first-letter { text-transform: uppercase; }

table { width: 100%; margin-top: 0.75rem; border-collapse: collapse; font-size: 0.88rem; }
th, td { padding: 0.45rem 1rem 0.45rem 0; text-align: left; vertical-align: top; }
td { border-top: 1px solid var(--line); }
th { font-weight: 400; overflow-wrap: normal; }
.bar { display: block; width: 100%; height: 0.5rem; margin: 0.35rem 0 0.2rem; background: var(--page); border-radius: 0.25rem; }
.bar rect { fill: var(--tone, var(--quiet)); }
.bar .faint { fill: var(--line); }

@media (max-width: 36rem) {
  main { padding: 1.25rem 0.75rem; }
  .card, .verdict { padding: 1rem; }
  .verdict { gap: 0.75rem; align-items: start; }
  .verdict h2 { font-size: 1.2rem; }
  .timeline > li { grid-template-columns: 4rem minmax(0, 1fr); }
  .timeline > li > div { grid-column: 1 / -1; margin-top: 0.2rem; }
  th, td { padding-right: 0.5rem; }
  dl { grid-template-columns: minmax(0, 1fr); }
  dd { margin-bottom: 0.3rem; }
}
@page { margin: 15mm; }
@media print {
  body { background: none; font-size: 10pt; }
  main { max-width: none; padding: 0; }
  .card { padding: 0; border: 0; }
  h2, h3, .card > p { break-after: avoid; }
  li, tr, .verdict, .answers { break-inside: avoid; }
  summary { display: none; }
  details::details-content { display: block; content-visibility: visible; }
}
`;
