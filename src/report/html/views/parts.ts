import type { Finding } from '../../../core/finding.js';
import { counted, shorten } from '../../../core/text.js';
import type { Verdict } from '../../../core/verdict.js';
import { localTime } from '../../time.js';
import { code } from '../page.js';
import { html, type Content, type Html } from '../template.js';

const SHOWN = 15;
/** What a browser opens at once, and a printer can bear. */
export const MAX_LISTED = 1000;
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

/** The first items, and the rest behind a fold. Put what matters most first: past the limit, items are only counted. */
export function folded<Item>(
  items: readonly Item[],
  view: (items: readonly Item[]) => Content,
  command: string = WHOLE_LOG,
): Content {
  const rest = items.slice(SHOWN, MAX_LISTED);
  return [
    items.length > 0 && view(items.slice(0, SHOWN)),
    rest.length > 0 &&
      html`<details>
        <summary>${rest.length} more</summary>
        ${view(rest)}
      </details>`,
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

const GRAVITY: Record<Verdict, number> = { fail: 4, suspect: 3, incomplete: 2, pass: 0 };

/** Among equals, the later item comes first. */
export function worstFirst<Item>(items: readonly Item[], toneOf: (item: Item) => Verdict | undefined): Item[] {
  const gravity = (item: Item): number => {
    const tone = toneOf(item);
    return tone ? GRAVITY[tone] : 1;
  };
  return items.toReversed().sort((a, b) => gravity(b) - gravity(a));
}

export function output(text: string | undefined): Content {
  return text?.trim() && html`<pre>${shorten(text.trim(), MAX_TEXT)}</pre>`;
}

/** Messages mark commands with backticks. */
export function prose(text: string): Content {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? code(part) : part));
}

export function findingView({ rule, message, remedy, file, line, evidence }: Finding): Html {
  return html`<p>${prose(message)}</p>
    <p class="quiet">
      ${code(file && (line === undefined ? file : `${file}:${line}`))} ${code(`[${rule}]`)} ${prose(remedy)}
    </p>
    ${evidence && html`<pre class="diff">${shorten(evidence.trimEnd(), MAX_TEXT).split('\n').map(diffLine)}</pre>`}`;
}

function diffLine(line: string): Html {
  if (line.startsWith('+')) return html`<ins>${line}</ins>`;
  return line.startsWith('-') ? html`<del>${line}</del>` : html`<span>${line}</span>`;
}
