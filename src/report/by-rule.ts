import { homedir } from 'node:os';
import path from 'node:path';
import type { Finding, Rule } from '../core/finding.js';
import { indent, printable, withCommas } from '../core/text.js';
import { isWithin } from '../platform/files.js';
import { paint } from './style.js';

const MAX_FINDINGS_PER_RULE = 10;
/** A longer path gets a line of its own, above all of its findings. */
const MAX_INLINE_PATH = 70;

/** A paragraph for each rule, so that its remedy is given once. `detailsOf` gives the lines under a finding. */
export function renderByRule<Found extends Finding>(
  findings: readonly Found[],
  rules: readonly Rule[],
  detailsOf: (finding: Found) => string[] = () => [],
): string[] {
  const ids = [...new Set(findings.map(({ rule }) => rule))].sort();
  return ids.map((id) => {
    const own = findings.filter(({ rule }) => rule === id);
    const shown = sampleOf(own);
    const { title = '', standards = [] } = rules.find((rule) => rule.id === id) ?? {};
    const body = [
      ...shown.flatMap((finding, index) => findingLines(finding, shown[index - 1], detailsOf(finding))),
      own.length > shown.length && `and ${withCommas(own.length - shown.length)} more, which --json lists`,
      printable(`Remedy: ${own[0]?.remedy}`),
      standards.length > 0 && paint('dim', standards.join(', ')),
    ];
    return `${paint('bold', `${id} ${title}`.trim())} (${own[0]?.severity})\n${indent(body.filter(Boolean).join('\n'))}`;
  });
}

/** The first of each message before any repeat, so that a common finding cannot crowd out a rare one. */
function sampleOf<Found extends Finding>(findings: readonly Found[]): Found[] {
  const firsts = new Map<string, Found>();
  for (const finding of findings) if (!firsts.has(finding.message)) firsts.set(finding.message, finding);
  const picked = new Set([...firsts.values()].slice(0, MAX_FINDINGS_PER_RULE));
  for (const finding of findings) if (picked.size < MAX_FINDINGS_PER_RULE) picked.add(finding);
  return findings.filter((finding) => picked.has(finding));
}

function findingLines({ file, line, message }: Finding, previous: Finding | undefined, details: string[]): string[] {
  const name = file === undefined ? '' : shortPath(file);
  const isInline = name.length <= MAX_INLINE_PATH;
  const place = isInline ? [name, line].filter(Boolean).join(':') : line === undefined ? '' : `line ${line}`;
  const lines = [printable(`${place}  ${message}`.trim()), ...details.map((detail) => paint('dim', `    ${detail}`))];
  if (isInline) return lines;
  return [...(file === previous?.file ? [] : [paint('dim', name)]), ...lines.map((text) => indent(text))];
}

export function shortPath(file: string): string {
  return homedir() !== path.sep && isWithin(homedir(), file) ? `~${file.slice(homedir().length)}` : file;
}
