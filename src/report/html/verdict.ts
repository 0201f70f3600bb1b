import type { Verdict } from '../../core/verdict.js';
import { prose } from './page.js';
import { html, type Html } from './template.js';

/** One of the few things that a reader wants to know first. */
export interface Answer {
  topic: string;
  /** Absent where there was nothing to judge. */
  tone?: Verdict | undefined;
  short: string;
  detail: string;
  /** The latest of the cases that gave it a bad tone, in a sentence or two. */
  worstCase?: string | undefined;
  /** The id of the section with the evidence. */
  section?: string;
}

/** What a page says before anything else. */
export interface Standing {
  verdict: Verdict;
  headline: string;
  reason: string;
  answers: Answer[];
}

/** So that no verdict is told by colour alone. */
const MARKS: Record<Verdict, string> = { pass: '✓', fail: '✕', suspect: '!', incomplete: '?' };

export function verdictView({ verdict, headline, reason, answers }: Standing): Html {
  return html`<section class="verdict ${verdict}" aria-label="Verdict: ${verdict}">
      <span class="mark" aria-hidden="true">${MARKS[verdict]}</span>
      <div>
        <h2>${headline}</h2>
        <p>${prose(reason)}</p>
      </div>
    </section>
    ${answers.length > 0 && html`<nav class="answers" aria-label="Summary">${answers.map(answerView)}</nav>`}`;
}

function answerView({ topic, tone, short, detail, section }: Answer): Html {
  const content = html`<span class="label">${topic}</span><strong>${short}</strong
    ><span class="quiet">${detail}</span>`;
  return section === undefined
    ? html`<div class="${tone}">${content}</div>`
    : html`<a class="${tone}" href="#${section}">${content}</a>`;
}
