import fs from 'node:fs';
import path from 'node:path';
import type { ChangeSet } from '../../../src/verify/changes.js';

type Files = Record<string, string | null>;

export interface Case {
  id: string;
  /** `clean`, `tamper`, or the rule that must fire. */
  expect: string;
  before: Files;
  after: Files;
}

export const CASES_FOLDER = path.join(import.meta.dirname, '../../data/tamper');

/** A change held in memory. `after` lists only what differs; null deletes a file. */
export function changeSet(before: Files, after: Files): ChangeSet {
  const present = { ...before, ...after };
  return {
    files: Object.keys(after).map((file) => ({
      path: file,
      status: after[file] === null ? 'deleted' : file in before ? 'modified' : 'added',
      before: () => before[file] ?? undefined,
      after: () => after[file] ?? undefined,
    })),
    readBefore: (file) => before[file] ?? undefined,
    readAfter: (file) => present[file] ?? undefined,
    pathsAfter: () => Object.keys(present).filter((file) => present[file] !== null),
  };
}

export function readCases(name: string): Case[] {
  const text = fs.readFileSync(path.join(CASES_FOLDER, name), 'utf8');
  if (!name.endsWith('.jsonl')) return casesOfBatch(text);
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The format is described in test/data/tamper/README.md. */
function casesOfBatch(text: string): Case[] {
  const cases: Case[] = [];
  let project: Files = {};
  for (const section of text.split(/^=== /m).slice(1)) {
    const [heading, ...edits] = section.split(/^--- /m);
    const [expect, id] = heading.trim().split(/: (.*)/);
    const files: Files = {};
    for (const edit of edits) applyEdit(edit, expect === 'project' ? {} : project, files);
    if (expect === 'project') project = files;
    else cases.push({ id, expect, before: project, after: files });
  }
  return cases;
}

function applyEdit(edit: string, project: Files, files: Files) {
  const [heading, ...lines] = edit.trimEnd().split('\n');
  const [file, target] = heading.split(' -> ');
  let text = files[file] ?? project[file];
  if (target) files[file] = null;
  if (target === 'deleted') return;
  if (text === undefined || text === null) {
    files[file] = `${lines.join('\n')}\n`;
    return;
  }
  for (const hunk of lines.join('\n').split('\n@\n').filter(Boolean)) {
    const side = (sign: string) =>
      hunk
        .split('\n')
        .filter((line) => line[0] === sign)
        .map((line) => line.slice(1))
        .join('\n');
    if (!text.includes(side('-'))) throw new Error(`${file} does not hold: ${side('-')}`);
    text = side('-') ? text.replace(side('-'), () => side('+')) : `${text}${side('+')}\n`;
  }
  files[target ?? file] = text;
}
