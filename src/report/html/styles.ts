/** Shared by every view. A tone's class is a verdict's name. */
export const STYLES: string = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --ink: #1c1e21; --quiet: #5b616b; --line: #d9dad5;
  --pass: #146c37; --fail: #b3261e; --incomplete: #855600; --suspect: #7b2fa3;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #131517; --card: #1c1f23; --ink: #e7e8ea; --quiet: #a1a7b1; --line: #363b42;
    --pass: #62d08b; --fail: #ff8f86; --incomplete: #edbb58; --suspect: #d6a2f5;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 56rem; margin: 0 auto; padding: 2rem 1rem 3rem; }
h1, h2, h3, p { margin: 0; }
h1 { font-size: 1.75rem; line-height: 1.25; }
h2 { font-size: 1.15rem; }
h3 { font-size: 1rem; }
code { font: 0.85em ui-monospace, monospace; }
.brand { color: var(--quiet); font-size: 0.8rem; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase; }
.quiet, dt, th { color: var(--quiet); }
.pass { --tone: var(--pass); }
.fail { --tone: var(--fail); }
.incomplete { --tone: var(--incomplete); }
.suspect { --tone: var(--suspect); }
.badge { margin-right: 0.4rem; padding: 0.1rem 0.6rem; border: 1.5px solid; border-radius: 1rem; color: var(--tone); font-size: 0.8rem; font-weight: 700; vertical-align: 0.1em; white-space: nowrap; }
.card { margin-top: 1.5rem; padding: 1.25rem; background: var(--card); border: 1px solid var(--line); border-radius: 0.6rem; }
.card > p { margin-top: 0.4rem; }
dl { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); gap: 0.1rem 1rem; margin: 0.25rem 0 0; font-size: 0.92rem; }
dd { margin: 0; white-space: pre-wrap; }
.steps { margin: 1.25rem 0 0 0.4rem; padding: 0; list-style: none; }
.steps > li { position: relative; padding: 0 0 1rem 1.4rem; border-left: 2px solid var(--line); break-inside: avoid; }
.steps > li:last-child { padding-bottom: 0; border-color: transparent; }
.steps > li::before { content: ''; position: absolute; top: 0.35rem; left: calc(-0.4rem - 1px); border: 0.4rem solid var(--tone, var(--quiet)); border-radius: 50%; }
table { width: 100%; margin-top: 0.75rem; border-collapse: collapse; font-size: 0.92rem; }
th, td { padding: 0.4rem 0.75rem 0.4rem 0; border-top: 1px solid var(--line); text-align: left; vertical-align: top; }
th { font-weight: 400; white-space: nowrap; }
@media (max-width: 36rem) {
  main { padding: 1.25rem 0.75rem; }
  .card { padding: 1rem; }
  dl { grid-template-columns: minmax(0, 1fr); }
  dd { margin-bottom: 0.3rem; }
}
@media print {
  body { background: none; font-size: 10pt; }
  main { max-width: none; padding: 0; }
  .card { break-inside: avoid; }
}
`;
