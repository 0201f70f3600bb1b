import type { Finding } from '../../../core/finding.js';
import { counted, shorten } from '../../../core/text.js';
import { localTime } from '../../time.js';
import { MAX_LISTED } from '../gravity.js';
import { code, prose } from '../page.js';
import { html, type Content, type Html } from '../template.js';

/** How many entries of a list are open at first. */
export const SHOWN = 15;
const WHOLE_LOG = 'countersign log --all';
const MAX_TEXT = 4000;

export function section(id: string, title: string, lead: Content, body: Content): Html {
  return html`<section class="card" id="${id}">
    <h2>${title}</h2>
    ${lead && html`<p class="quiet">${lead}</p>`} ${body}
  </section>`;
}

export function when(at: string): Html {
  return html`<time>${localTime(at)}</time>`;
}

export function fold(summary: string, body: Content): Html {
  return html`<details>
    <summary>${summary}</summary>
    ${body}
  </details>`;
}

/** The first items, and the rest behind a fold. Put what matters most first: past the limit, items are only counted. */
export function folded<Item>(
  items: readonly Item[],
  view: (items: readonly Item[]) => Content,
  { shown = SHOWN, command = WHOLE_LOG }: { shown?: number; command?: string } = {},
): Content {
  const rest = items.slice(shown, MAX_LISTED);
  return [
    items.length > 0 && view(items.slice(0, shown)),
    rest.length > 0 && fold(`${rest.length} more`, view(rest)),
    leftOut(items.length - MAX_LISTED, command),
  ];
}

export function leftOut(count: number, command: string = WHOLE_LOG): Content {
  const entries = counted(count, 'further entry is', 'further entries are');
  return (
    count > 0 &&
    html`<p class="omitted">
      ${entries} counted on this page but not listed, and none is graver than those above. ${code(command)} has them
      all.
    </p>`
  );
}

export function output(text: string | undefined): Content {
  return text?.trim() && fold('Output', html`<pre>${shorten(text.trim(), MAX_TEXT)}</pre>`);
}

/** Without its remedy, which may be meant for the agent, or be the same as the last one. */
export function findingView({ rule, message, file, line, evidence }: Finding): Html {
  return html`<p>${prose(message)}</p>
    <p class="quiet">${code(file && (line === undefined ? file : `${file}:${line}`))} ${code(`[${rule}]`)}</p>
    ${evidence && html`<pre class="diff">${shorten(evidence.trimEnd(), MAX_TEXT).split('\n').map(diffLine)}</pre>`}`;
}

function diffLine(line: string): Html {
  if (line.startsWith('+')) return html`<ins>${line}</ins>`;
  return line.startsWith('-') ? html`<del>${line}</del>` : html`<span>${line}</span>`;
}
