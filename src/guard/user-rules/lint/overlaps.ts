import path from 'node:path';
import { strictest } from '../../../core/decision.js';
import { didYouMean } from './suggest.js';
import type { UserRule } from '../../../policy/rules-schema.js';
import type { Policy } from '../../../policy/schema.js';
import { patternTokens } from '../../programs/pattern.js';
import type { GuardRule } from '../../rule.js';
import { canBeLifted, matchUserRules, type Deed } from '../index.js';
import { absoluteGlob } from '../paths.js';
import type { Fault } from './rules.js';

/** Stands for text that only a wildcard matches. */
const ANYTHING = '\u0001';
const MAX_SPELLINGS = 64;

/** Rules with another's id, and rules whose every match is also another's. `others` are built in, or the user's own. */
export function overlaps({ rules }: Policy, others: readonly GuardRule[], root: string): Fault[] {
  const samples = new Map(rules.map((rule) => [rule, samplesOf(rule, root)]));
  const includes = (wide: UserRule, narrow: UserRule): boolean => {
    const deeds = samples.get(narrow) ?? [];
    const hasGaps = wide.commands.some((pattern) => pattern.includes(' !'));
    return !hasGaps && deeds.length > 0 && deeds.every((deed) => matchUserRules([wide], deed, root).length > 0);
  };
  return rules.flatMap((rule, index): Fault[] => {
    const at = ['rules', index];
    if ([...others, ...rules.slice(0, index)].some(({ id }) => id === rule.id)) {
      return [{ rule: 'policy.conflict', at: [...at, 'id'], message: `Another rule already has the id ${rule.id}.` }];
    }
    const wider = rules.find((other, position) => {
      if (other === rule || strictest([other.decision, rule.decision]) !== other.decision) return false;
      const isLaterTwin = position > index && other.decision === rule.decision && includes(rule, other);
      return !isLaterTwin && includes(other, rule);
    });
    if (!wider) return [];
    if (wider.decision !== rule.decision && includes(rule, wider)) {
      const message = `${rule.id} says ${rule.decision} and ${wider.id} says ${wider.decision} to the same actions.`;
      return [{ rule: 'policy.conflict', at, message }];
    }
    return [
      { rule: 'policy.shadowed', at, message: `${wider.id} (${wider.decision}) matches all that ${rule.id} does.` },
    ];
  });
}

export function idleExceptions({ exceptions, rules }: Policy, known: readonly GuardRule[]): Fault[] {
  return exceptions.flatMap(({ rule: id, commands }, index): Fault[] => {
    const at = ['exceptions', index, 'rule'];
    const rule = known.find((candidate) => candidate.id === id);
    if (!rule) {
      const hint = didYouMean(
        id,
        known.map((candidate) => candidate.id),
      );
      return [{ rule: 'policy.unknown-rule', at, message: `The guard has no rule ${id}.${hint}` }];
    }
    if (!canBeLifted(rule)) return [{ rule: 'policy.unknown-rule', at, message: `No exception lifts ${id}.` }];
    const own = rules.find((candidate) => candidate.id === id)?.commands ?? [];
    const undone = own.find((pattern) => commands.includes(`${pattern} ...`));
    return undone
      ? [{ rule: 'policy.conflict', at, message: `This lifts ${id} for "${undone}", which that rule names.` }]
      : [];
  });
}

/** Deeds that together stand for everything that a rule matches. */
function samplesOf(rule: UserRule, root: string): Deed[] {
  const files = (['read', 'write', 'delete'] as const).flatMap((kind) =>
    rule[kind].map((glob): Deed => {
      const file = absoluteGlob(glob, root).replaceAll('**', `${ANYTHING}/${ANYTHING}`).replaceAll('*', ANYTHING);
      return { kind, path: path.normalize(file) };
    }),
  );
  const tools = rule.tools.map((glob): Deed => {
    const [server = '', tool = ''] = glob.split('/');
    return { kind: 'mcp', server, tool };
  });
  const calls = rule.commands
    .flatMap(spellingsOf)
    .map(([program = '', ...args]): Deed => ({ kind: 'run', program, args }));
  return [...files, ...tools, ...calls];
}

function spellingsOf(pattern: string): string[][] {
  let spellings: string[][] = [[]];
  for (const token of patternTokens(pattern.replace(/ !-\S+ (?!-)\S+| !\S+/g, ''))) {
    const choices = token === '...' ? [[], [ANYTHING, ANYTHING, ANYTHING]] : token.split('|').map((choice) => [choice]);
    spellings = spellings.flatMap((start) => choices.map((choice) => [...start, ...choice]));
    if (spellings.length > MAX_SPELLINGS) return [[ANYTHING]];
  }
  return spellings;
}
