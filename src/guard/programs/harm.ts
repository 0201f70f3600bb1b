import { oneLine } from '../../core/text.js';
import type { ProgramCall, ProgramMatch } from './call.js';
import type { Harm } from './program.js';
import { ruleById, type RuleId } from '../rules/index.js';

const MAX_SHOWN = 160;
const MAX_SUBJECTS = 20;
const MAX_MATCHES_A_RULE = 10;

const IN_OUTPUT: { [Id in RuleId]?: ProgramMatch['output'] } = {
  'secrets.print-stored': 'secret',
  'database.send': 'dump',
};

/** A script may drop thousands of tables. The first few under each rule are enough to decide and to explain. */
export function toMatches(harms: readonly Harm[]): ProgramMatch[] {
  const rules = new Set(harms.map(({ rule }) => rule));
  return [...rules].flatMap((id) =>
    harms
      .filter(({ rule }) => rule === id)
      .slice(0, MAX_MATCHES_A_RULE)
      .map(toMatch),
  );
}

function toMatch({ rule: id, what, targets, ...particulars }: Harm): ProgramMatch {
  const rule = ruleById(id);
  const subjects = targets.slice(0, MAX_SUBJECTS).map((target) => `${id}:${oneLine(withoutLogin(target), MAX_SHOWN)}`);
  return {
    rule,
    message: `${rule.title}: ${oneLine(withoutLogin(what), MAX_SHOWN)}`,
    subjects: subjects.length > 0 ? subjects : [id],
    output: IN_OUTPUT[id],
    ...particulars,
  };
}

export function commandLine({ program, args }: Pick<ProgramCall, 'program' | 'args'>): string {
  return [program, ...args].join(' ');
}

function withoutLogin(text: string): string {
  return text.replace(/:\/\/[^\s/@]+@/g, '://');
}
