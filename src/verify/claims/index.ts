import { readChange } from './changes.js';
import { CheckReader } from './checks.js';
import type { Message } from './claim.js';
import { startsCommand } from './commands.js';
import { readCommit } from './commits.js';
import { readDone } from './done.js';
import { readFix } from './fixes.js';
import { readHttp } from './http.js';
import { type Line, readLines } from './markdown.js';
import { readPush } from './pushes.js';
import { reconcile } from './reconcile.js';
import { readSentences, type Sentence } from './sentences.js';
import { settingsOf } from './setting.js';
import type { Statement } from './statement.js';
import { readTestsAdded } from './tests-added.js';

export type * from './claim.js';

const CLAUSE_READERS = [readDone, readFix, readChange, readTestsAdded, readCommit, readPush, readHttp];
const REPRO_LINE = /^[*_]{0,2}Repro(?:duction)?[*_]{0,2}:[*_]{0,2} *(?:(`{1,2})(.+?)\1|([^`]+)$)/i;

/**
 * Reads what an agent's final message claims and what it admits. It runs nothing and looks at no file.
 * Markdown gives lines, lines give clauses whose words each have a mood, a reader for each kind of claim looks at each
 * clause, and the last word on a subject stands.
 */
export function readMessage(message: string): Message {
  const lines = readLines(message);
  const repro = lines.map(reproOf).findLast(Boolean);
  return { ...reconcile([...statementsOf(lines)]), ...(repro && { repro }) };
}

function* statementsOf(lines: Line[]): Generator<Statement> {
  const checks = new CheckReader();
  for (const line of lines) {
    if (line.place !== 'output') checks.startLine();
    if (reproOf(line)) continue;
    for (const sentence of readSentences(line.text)) {
      if (line.unreal && !isFirstPerson(sentence)) continue;
      for (const setting of settingsOf(sentence, line.place)) {
        yield* checks.read(setting);
        if (line.place !== 'output') yield* CLAUSE_READERS.flatMap((read) => read(setting));
      }
    }
  }
}

/** "I pushed the branch" is a report even under "Next steps". */
function isFirstPerson({ clauses }: Sentence): boolean {
  return clauses[0]?.words[0]?.text === 'i';
}

function reproOf({ text }: Line): string | undefined {
  const [, , quoted, bare] = REPRO_LINE.exec(text.trim()) ?? [];
  // Without backticks the line may be steps for a person.
  return quoted?.trim() ?? (bare && startsCommand(bare) ? bare.trim() : undefined);
}
