import { hash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import type { Verdict } from '../../core/verdict.js';
import { ifPresent, readText, writeAtomically } from '../../platform/files.js';
import { writeNewFile } from '../write.js';
import { STYLES } from './styles.js';
import { html, type Content, type Html } from './template.js';

/** A file that only quotes these lines is not a page of ours: it must begin with them. */
const OPENING =
  '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="countersign">';

/** One file that loads nothing and runs nothing. */
export function page({ title, subtitle, body }: { title: string; subtitle: Content; body: Content }): string {
  const policy = `default-src 'none'; style-src 'sha256-${hash('sha256', STYLES, 'base64')}'; base-uri 'none'; form-action 'none'`;
  const main = html`<main>
    <header>
      <p class="brand">Countersign</p>
      <h1>${title}</h1>
      <p class="quiet">${subtitle}</p>
    </header>
    ${body}
  </main>`;
  return [
    OPENING,
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    html`<title>${title} · Countersign</title>`.toString(),
    `<style>${STYLES}</style>`,
    main.toString(),
    '</html>\n',
  ].join('\n');
}

/** Replaces an earlier page, and no other file. */
export function writePage(file: string, text: string): void {
  const existing = ifPresent(() => statSync(file));
  const isEarlierPage = existing?.isFile() && readText(file).replaceAll('\r\n', '\n').startsWith(OPENING);
  if (isEarlierPage) writeAtomically(realpathSync(file), text, existing?.mode);
  else writeNewFile(file, text);
}

export function badge(tone: Verdict | undefined, label: string): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

/** Names and values. A row without a value is left out. */
export function facts(rows: readonly (readonly [name: string, value: Content])[]): Html {
  const given = rows.filter(([, value]) => value !== undefined && value !== null && value !== false);
  return html`<dl>
    ${given.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

export function code(text: string | null | undefined): Html | undefined {
  return text ? html`<code>${text}</code>` : undefined;
}

/** Messages mark commands with backticks. */
export function prose(text: string): Content {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? code(part) : part));
}

export function table(headings: readonly string[], rows: readonly Content[][]): Html {
  return html`<table>
    <thead>
      <tr>
        ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
      </tr>
    </thead>
    ${rows.map(
      (cells) =>
        html`<tr>
          ${cells.map((cell) => html`<td>${cell}</td>`)}
        </tr>`,
    )}
  </table>`;
}
